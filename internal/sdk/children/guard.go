package children

import (
	"context"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// Guard adds to the request for a component that the plugin expands what the plugin would let go wrong in silence.
// It drops the component's aliases, so that a new name deletes every object, and it drops fields that it does not know.
// check, which may be nil, gets the component's inputs once they and its dependencies are ready.
//
// The plugin registers the component again, and then its children, so only a transform can reach them.
func Guard(r *impl.Request, name string, check func(ctx context.Context, inputs pulumi.Map) error) error {
	given, err := pulumi.NewResourceOptions(r.Options...)
	if err != nil {
		return err
	}
	token, drops := r.Token, kinds.PluginDrops(impl.VersionOf(r.Options))
	guard := func(ctx context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		if args.Type != token || args.Name != name {
			if found := newerFields(args.Props); drops && found != nil {
				return refuse(args, fmt.Errorf("%s %q: %w", args.Type, args.Name, found[0]))
			}
			return nil
		}
		if check != nil {
			if err := check(ctx, args.Props); err != nil {
				return refuse(args, fmt.Errorf("%s %q: %w", token, name, err))
			}
		}
		if len(given.Aliases) == 0 {
			return nil
		}
		// The engine derives the children's aliases from these.
		opts := args.Opts
		opts.Aliases = slices.Concat(opts.Aliases, given.Aliases)
		return &pulumi.ResourceTransformResult{Props: args.Props, Opts: opts}
	}
	r.Options = append(r.Options, pulumi.Transforms([]pulumi.ResourceTransform{guard}))
	return nil
}

func newerFields(fields pulumi.Map) []kinds.NewerField {
	return kinds.NewerFields(object.Text(impl.Settled(fields["apiVersion"])), object.Text(impl.Settled(fields["kind"])), fields, impl.Settled)
}

// refuse fails a registration. A transform has no result for an error, but an input can hold one.
func refuse(args *pulumi.ResourceTransformArgs, err error) *pulumi.ResourceTransformResult {
	failed := pulumi.ToOutput(true).ApplyT(func(any) (any, error) { return nil, err })
	return &pulumi.ResourceTransformResult{Props: pulumi.Map{"checks": failed}, Opts: args.Opts}
}

// FormerName returns a name that one of the aliases in opts gives a resource, if it is not the present one, or else "".
func FormerName(name string, opts []pulumi.ResourceOption) string {
	given, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return ""
	}
	for _, alias := range given.Aliases {
		former := object.Text(impl.Settled(alias.Name))
		if old := urn.URN(object.Text(impl.Settled(alias.URN))); old.IsValid() {
			former = old.Name()
		}
		if former != "" && former != name {
			return former
		}
	}
	return ""
}
