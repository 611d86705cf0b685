package yaml

import (
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

type childList = children.List

// A ConfigFile deploys the objects of one file or URL.
type ConfigFile struct {
	pulumi.ResourceState

	// Resources holds the children by "APIVERSION/KIND::[PREFIX-][NAMESPACE/]NAME".
	Resources map[string]pulumi.Resource

	childList
}

// ConfigFileArgs holds the arguments of [NewConfigFile].
type ConfigFileArgs struct {
	// File is a path, or an http or https URL.
	File string
	// Transformations run in order on each object, and on each list before its items.
	Transformations []Transformation
	// ResourcePrefix goes before the children's resource names. It does not rename the objects.
	ResourcePrefix string
	// SkipAwait tells the provider not to wait for the objects to become ready.
	SkipAwait bool
	// SkipNonObjects skips documents that are not Kubernetes objects, which are otherwise an error.
	SkipNonObjects bool
	// AllowEmpty accepts a file with no objects, and a pattern that matches nothing. They are otherwise
	// errors, because Pulumi would delete the objects that they used to give.
	AllowEmpty bool
}

// NewConfigFile reads a manifest and registers its objects.
func NewConfigFile(ctx *pulumi.Context, name string, args *ConfigFileArgs, opts ...pulumi.ResourceOption) (*ConfigFile, error) {
	var group ConfigGroupArgs
	if args != nil {
		group = ConfigGroupArgs{
			Files: []string{args.File}, Transformations: args.Transformations,
			ResourcePrefix: args.ResourcePrefix, SkipAwait: args.SkipAwait, SkipNonObjects: args.SkipNonObjects, AllowEmpty: args.AllowEmpty,
		}
	}
	file := new(ConfigFile)
	label := fmt.Sprintf("ConfigFile %q", name)
	gate, err := children.NewGate(ctx, file, opts)
	if err == nil {
		err = ctx.RegisterComponentResource("kubernetes:yaml:ConfigFile", name, file, opts...)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	set, err := deploy(ctx, label, file, gate, &group, opts)
	gate.Open(set, nil) // The caller gets the error, and may go on without the component.
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	file.Resources, file.childList = set.ByKey, set.List(ctx)
	return file, nil
}

// GetResource returns a child, or nil. The gvk is like "apps/v1/Deployment".
// kubernetes.Lookup is the typed way, and needs no resource prefix.
func (f *ConfigFile) GetResource(gvk, name, namespace string) pulumi.Resource {
	return children.Find(f.Resources, gvk, name, namespace)
}

// A ConfigGroup deploys the objects of several sources.
type ConfigGroup struct {
	pulumi.ResourceState

	// Resources holds the children by "APIVERSION/KIND::[PREFIX-][NAMESPACE/]NAME".
	Resources map[string]pulumi.Resource

	childList
}

// ConfigGroupArgs holds the arguments of [NewConfigGroup].
type ConfigGroupArgs struct {
	// Files holds paths, patterns as in filepath.Glob, and http or https URLs.
	Files []string
	// YAML holds manifests as text.
	YAML []string
	// Objs holds objects as maps. They are copied, and never modified.
	Objs []map[string]any
	// The other fields are as in [ConfigFileArgs].
	Transformations []Transformation
	ResourcePrefix  string
	SkipAwait       bool
	SkipNonObjects  bool
	AllowEmpty      bool
}

// NewConfigGroup reads manifests and registers their objects.
func NewConfigGroup(ctx *pulumi.Context, name string, args *ConfigGroupArgs, opts ...pulumi.ResourceOption) (*ConfigGroup, error) {
	if args == nil {
		args = new(ConfigGroupArgs)
	}
	group := new(ConfigGroup)
	label := fmt.Sprintf("ConfigGroup %q", name)
	gate, err := children.NewGate(ctx, group, opts)
	if err == nil {
		err = ctx.RegisterComponentResource("kubernetes:yaml:ConfigGroup", name, group, opts...)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	set, err := deploy(ctx, label, group, gate, args, opts)
	gate.Open(set, nil) // The caller gets the error, and may go on without the component.
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	group.Resources, group.childList = set.ByKey, set.List(ctx)
	return group, nil
}

// GetResource is as [ConfigFile.GetResource].
func (g *ConfigGroup) GetResource(gvk, name, namespace string) pulumi.Resource {
	return children.Find(g.Resources, gvk, name, namespace)
}

// deploy reads and registers the children. The constructors register the component themselves,
// because Pulumi takes its source position from a fixed depth of the stack.
func deploy(ctx *pulumi.Context, label string, component pulumi.Resource, gate *children.Gate, args *ConfigGroupArgs,
	opts []pulumi.ResourceOption,
) (set children.Set, err error) {
	settings := children.Settings{
		Component: component, Gate: gate, Label: label,
		Transformations: args.Transformations, SkipAwait: args.SkipAwait, Prefix: args.ResourcePrefix,
	}
	if settings.Options, err = children.Options(component, opts); err != nil {
		return set, err
	}
	objects, err := children.Objects("Objs", args.Objs)
	if err != nil {
		return set, err
	}
	_, isGroup := component.(*ConfigGroup)
	sources := manifest.Sources{Inline: args.YAML, Files: args.Files, Glob: isGroup}
	empty := manifest.RefuseEmpty
	if args.AllowEmpty {
		empty = manifest.AllowEmpty
	}
	read, err := manifest.Read(ctx.Context(), sources, manifest.Options{
		SkipNonObjects: args.SkipNonObjects,
		Empty:          empty,
		Warn: func(message string) {
			_ = ctx.Log.Warn(message, &pulumi.LogArgs{Resource: component}) // If the engine is gone, the next request fails too.
		},
	})
	if errors.Is(err, manifest.ErrEmpty) {
		return set, fmt.Errorf("%w. If you mean that, set AllowEmpty", err)
	} else if err != nil {
		return set, err
	}
	if set, err = children.Register(ctx, append(objects, read...), settings); err != nil {
		return set, err
	}
	return set, ctx.RegisterResourceOutputs(component, pulumi.Map{})
}
