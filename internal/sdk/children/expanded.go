package children

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	"google.golang.org/grpc/status"

	"github.com/lazyk8s/lazyk8s/internal/sdk/conceal"
)

// An Expansion asks one of the plugin's functions for a component's objects.
type Expansion struct {
	Function string
	Args     pulumi.Map
	Settings
}

// Expand registers the children of a component whose objects the plugin expands.
// Once args is known, plan turns its value into the call to make. The first result
// is an output of map[string]pulumi.Resource, as in the official SDK.
func Expand(ctx *pulumi.Context, gate *Gate, label string, args pulumi.Output, opts []pulumi.ResourceOption,
	plan func(args any) (Expansion, error),
) (pulumi.Output, List, error) {
	component := gate.component
	options, err := Options(component, opts)
	if err != nil {
		gate.Open(Set{}, err)
		return nil, List{}, err
	}
	set := args.ApplyT(func(args any) (any, error) {
		r, err := plan(args)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", label, err)
		}
		if gate.detached {
			// A sibling would wait for a child that it sees now, and that child for this component, which waits for its siblings.
			if _, _, err := urnOf(ctx.Context(), component); err != nil {
				return nil, err
			}
		}
		r.Component, r.Gate, r.Label, r.Options = component, gate, label, options
		set, err := r.register(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", label, err)
		}
		return set, nil
	})
	set = settle(ctx, gate, label, set)
	resources := set.ApplyT(func(set any) map[string]pulumi.Resource { return set.(*Set).ByKey })
	return resources, listOf(set), ctx.RegisterResourceOutputs(component, pulumi.Map{"resources": resources})
}

// register returns a *Set, or an unknown output.
func (r Expansion) register(ctx *pulumi.Context) (any, error) {
	options, err := InvokeOptions(r.Options)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Result []map[string]any `pulumi:"result"`
		// Only the simulated provider sets this. It finds what depends on a secret more exactly than a search can.
		Traced bool `pulumi:"traced"`
		// Only the simulated provider says which template each object came from.
		Sources []string `pulumi:"sources"`
	}
	// Invoke would drop a reply that it cannot read, and with it every object.
	secret, err := ctx.InvokePackageRaw(r.Function, r.Args, &reply, "", options...)
	switch {
	case err != nil:
		// Helm's message may quote a value.
		return nil, errors.New(r.Secrets.Redact(status.Convert(err).Message()))
	case reply.Result == nil && ctx.DryRun():
		// The engine answers so for a provider whose configuration is not known yet.
		return pulumi.UnsafeUnknownOutput(nil), nil
	case reply.Result == nil:
		return nil, fmt.Errorf("the reply to %s has no result; if it comes from a mock, return an empty list for no objects", r.Function)
	}
	objects, err := Objects("result", reply.Result)
	if err != nil {
		return nil, err
	}
	for i, source := range reply.Sources[:min(len(reply.Sources), len(objects))] {
		objects[i].Position.Source = cmp.Or(source, objects[i].Position.Source)
	}
	if secret {
		r.Secrets = conceal.Everything()
	} else if reply.Traced {
		r.Secrets = conceal.Secrets{}
	}
	set, err := Register(ctx, objects, r.Settings)
	return &set, err
}

// settle opens the gate, and warns if set is unknown. It returns an output like set, which waits for both.
func settle(ctx *pulumi.Context, gate *Gate, label string, set pulumi.Output) pulumi.Output {
	warned, resolve, reject := ctx.NewOutput()
	go func() {
		result, err := internals.UnsafeAwaitOutput(ctx.Context(), set)
		var listed Set
		if set, ok := result.Value.(*Set); ok && err == nil {
			listed = *set
		}
		gate.Open(listed, err)
		if err == nil && !result.Known {
			err = ctx.Log.Warn(label+": its objects cannot be listed, because its arguments or its provider are not known yet. "+
				"This preview leaves them out or shows them as deleted, but the update will deploy them as usual.", &pulumi.LogArgs{Resource: gate.component})
		}
		if err != nil {
			reject(err)
			return
		}
		resolve(true)
	}()
	return warned.ApplyT(func(any) any { return set })
}
