package v2

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

type childList = children.List

func (c *ConfigFile) adoptChildren(ctx *pulumi.Context, name string, args *ConfigFileArgs) {
	c.Resources, c.childList = children.Adopt(ctx, name, args.ResourcePrefix, c.Resources)
}

func (c *ConfigGroup) adoptChildren(ctx *pulumi.Context, name string, args *ConfigGroupArgs) {
	c.Resources, c.childList = children.Adopt(ctx, name, args.ResourcePrefix, c.Resources)
}

// AllowEmpty is the option for a [ConfigFile] or [ConfigGroup] that accepts a pattern that matches nothing and a file
// with no objects. Without it they are errors, because Pulumi would delete the objects that they used to give.
// Pass it to the constructor directly, and not inside pulumi.Composite.
func AllowEmpty() pulumi.ResourceOption { return allowEmpty{pulumi.Composite()} }

type allowEmpty struct{ pulumi.ResourceOption }

func (*ConfigFileArgs) guard(r *impl.Request, name string) error  { return guardFiles(r, name) }
func (*ConfigGroupArgs) guard(r *impl.Request, name string) error { return guardFiles(r, name) }

func guardFiles(r *impl.Request, name string) error {
	if slices.ContainsFunc(r.Options, func(option pulumi.ResourceOption) bool { _, ok := option.(allowEmpty); return ok }) {
		return children.Guard(r, name, nil)
	}
	return children.Guard(r, name, func(ctx context.Context, inputs pulumi.Map) error {
		files, isGroup := object.AsSlice(impl.Settled(inputs["files"]))
		sources := manifest.Sources{Glob: isGroup}
		for _, file := range append(files, inputs["file"]) {
			if path := object.Text(impl.Settled(file)); path != "" {
				sources.Files = append(sources.Files, path)
			}
		}
		err := manifest.CheckPresent(ctx, sources)
		if errors.Is(err, manifest.ErrEmpty) {
			return fmt.Errorf("%w. If you mean that, pass the option AllowEmpty()", err)
		}
		return err
	})
}

// MovedFromV1 is the option for a [ConfigFile] or [ConfigGroup] that replaces one of package yaml with the
// same parent. It keeps the deployed objects, which Pulumi would otherwise create again and then delete.
// resourcePrefix is the old component's ResourcePrefix, or "". The option can go once every stack is updated.
func MovedFromV1(resourcePrefix string) pulumi.ResourceOption {
	return children.MovedFrom("kubernetes:yaml/v2:", resourcePrefix, "kubernetes:yaml:ConfigFile", "kubernetes:yaml:ConfigGroup")
}
