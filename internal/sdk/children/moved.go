package children

import (
	"context"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// MovedFrom returns the option that lets a component that the plugin expands take over the state of
// one that the program expanded. The old component had one of oldTypes and the given resource prefix.
// newModule is the start of the new component's type, such as "kubernetes:yaml/v2:".
//
// The plugin registers the component and its children, so only a transform, which the engine applies, can reach them.
func MovedFrom(newModule, prefix string, oldTypes ...string) pulumi.ResourceOption {
	m := move{newModule, prefix, oldTypes}
	return pulumi.Transforms([]pulumi.ResourceTransform{func(ctx context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		aliases := m.aliases(ctx, args)
		if aliases == nil {
			return nil
		}
		opts := args.Opts
		opts.Aliases = slices.Concat(opts.Aliases, aliases)
		return &pulumi.ResourceTransformResult{Props: args.Props, Opts: opts}
	}})
}

type move struct {
	newModule, prefix string
	oldTypes          []string
}

// formerTypes returns the old component types, starting with the one that has the new type's name.
func (m move) formerTypes(newType string) []string {
	i := slices.IndexFunc(m.oldTypes, func(old string) bool { return strings.HasSuffix(old, strings.TrimPrefix(newType, m.newModule)) })
	return slices.Concat(m.oldTypes[max(i, 0):], m.oldTypes[:max(i, 0)])
}

// aliases returns nil for a resource that is neither the component nor one of its children.
func (m move) aliases(ctx context.Context, args *pulumi.ResourceTransformArgs) (aliases []pulumi.Alias) {
	if strings.HasPrefix(args.Type, m.newModule) {
		for _, oldType := range m.formerTypes(args.Type) {
			aliases = append(aliases, pulumi.Alias{Type: pulumi.String(oldType)})
		}
		return aliases
	}
	if args.Opts.Parent == nil || !strings.HasPrefix(args.Type, "kubernetes:") {
		return nil
	}
	_, parent, err := urnOf(ctx, args.Opts.Parent)
	if err != nil || !strings.HasPrefix(string(parent.Type()), m.newModule) {
		return nil
	}
	metadata := impl.Settled(args.Props["metadata"])
	namespace, name := object.Text(impl.Settled(object.At(metadata, "namespace"))), object.Text(impl.Settled(object.At(metadata, "name")))
	builtin, _ := kinds.Builtin(args.Type)
	ancestors := strings.TrimSuffix(string(parent.QualifiedType()), string(parent.Type()))
	for _, oldType := range m.formerTypes(string(parent.Type())) {
		for _, oldName := range formerNames(namespace, name) {
			for _, token := range append([]string{args.Type}, builtin.Aliases...) {
				old := urn.New(parent.Stack(), parent.Project(), tokens.Type(ancestors+oldType), tokens.Type(token), prefixed(m.prefix, oldName))
				aliases = append(aliases, pulumi.Alias{URN: pulumi.URN(old)})
			}
		}
	}
	return aliases
}

// formerNames returns every name that [child.names] could have given an object, the likeliest first,
// because the engine takes the first that it finds. The plugin has filled in the namespace by now,
// so there is no telling whether the manifest had one.
func formerNames(namespace, name string) []string {
	names := []string{name, "/" + name, nullNamespace + "/" + name}
	if namespace != "" {
		return slices.Insert(names, 0, namespace+"/"+name)
	}
	return names
}
