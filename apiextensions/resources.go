package apiextensions

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// NewCustomResource registers a [CustomResource]. It modifies neither args nor opts.
func NewCustomResource(ctx *pulumi.Context, name string, args *CustomResourceArgs, opts ...pulumi.ResourceOption) (*CustomResource, error) {
	resource := new(CustomResource)
	r, err := prepare(ctx, name, "", args, opts)
	if err == nil {
		stall.Watch(ctx, r.Token, name)
		err = ctx.RegisterResource(r.Token, name, kubernetes.UntypedArgs(r.Fields), resource, r.Options...)
	}
	if err != nil {
		return nil, fmt.Errorf("CustomResource %q: %w", name, err)
	}
	return resource, nil
}

// NewCustomResourcePatch registers a [CustomResourcePatch]. It modifies neither args nor opts.
func NewCustomResourcePatch(ctx *pulumi.Context, name string, args *CustomResourcePatchArgs, opts ...pulumi.ResourceOption) (*CustomResourcePatch, error) {
	resource := new(CustomResourcePatch)
	r, err := prepare(ctx, name, "Patch", (*CustomResourceArgs)(args), opts)
	if err == nil {
		stall.Watch(ctx, r.Token, name)
		err = ctx.RegisterResource(r.Token, name, kubernetes.UntypedArgs(r.Fields), resource, r.Options...)
	}
	if err != nil {
		return nil, fmt.Errorf("CustomResourcePatch %q: %w", name, err)
	}
	return resource, nil
}

// GetCustomResource reads an existing object without managing it. The id is
// "namespace/name", or the name alone where there is no namespace.
func GetCustomResource(ctx *pulumi.Context, name string, id pulumi.IDInput, state *CustomResourceState, opts ...pulumi.ResourceOption) (*CustomResource, error) {
	state = cmp.Or(state, new(CustomResourceState))
	resource := new(CustomResource)
	apiVersion, kind, err := typeOf(ctx, state.ApiVersion, state.Kind)
	r := untyped.Request{Token: untyped.LiteralToken(apiVersion, kind), APIVersion: apiVersion, Kind: kind, Options: opts, KeepGeneric: true}
	if err == nil {
		err = r.Prepare()
	}
	if err == nil {
		err = ctx.ReadResource(r.Token, name, id, state, resource, r.Options...)
	}
	if err != nil {
		return nil, fmt.Errorf("CustomResource %q: %w", name, err)
	}
	return resource, nil
}

func prepare(ctx *pulumi.Context, name, suffix string, args *CustomResourceArgs, opts []pulumi.ResourceOption) (*untyped.Request, error) {
	args = cmp.Or(args, new(CustomResourceArgs))
	apiVersion, kind, err := typeOf(ctx, args.ApiVersion, args.Kind)
	if err != nil {
		return nil, err
	}
	fields := kubernetes.UntypedArgs{}
	maps.Copy(fields, args.OtherFields)
	if fields["metadata"] != nil {
		// Sending it would rename, and so replace, an object that the official SDK made.
		_ = ctx.Log.Warn(fmt.Sprintf("%s %q: the metadata in OtherFields is ignored; set the Metadata argument instead", kind, name), nil)
	}
	fields["apiVersion"], fields["kind"], fields["metadata"] = args.ApiVersion, args.Kind, args.Metadata
	r := &untyped.Request{Token: untyped.LiteralToken(apiVersion, kind+suffix), APIVersion: apiVersion, Kind: kind, Fields: fields, Options: opts, KeepGeneric: true}
	return r, r.Prepare()
}

func typeOf(ctx *pulumi.Context, apiVersionInput, kindInput pulumi.Input) (apiVersion, kind string, err error) {
	apiVersion, versionErr := await(ctx, "ApiVersion", apiVersionInput)
	kind, kindErr := await(ctx, "Kind", kindInput)
	if err = errors.Join(versionErr, kindErr); err == nil {
		_, _, err = kinds.Parse(untyped.LiteralToken(apiVersion, kind))
	}
	return apiVersion, kind, err
}

// await blocks, since a resource cannot be registered before its token is known.
func await(ctx *pulumi.Context, field string, input pulumi.Input) (string, error) {
	if impl.IsUnset(input) {
		return "", fmt.Errorf("missing required input %s", field)
	}
	output := pulumi.StringOutput{OutputState: impl.Convert(ctx.Context(), input, pulumi.StringOutput{})}
	result, err := internals.UnsafeAwaitOutput(ctx.Context(), output)
	text, _ := result.Value.(string)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w", field, err)
	case !result.Known:
		return "", fmt.Errorf("%s must be known in a preview too, so it cannot come from a resource that does not exist yet", field)
	case text == "":
		return "", fmt.Errorf("missing required input %s", field)
	}
	return text, nil
}
