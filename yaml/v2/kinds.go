package v2

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// IsListKind reports whether a kind is v1 List or the list of a built-in kind.
func IsListKind(apiVersion, kind string) bool {
	return object.IsListKind(apiVersion, kind)
}

// RegisterResource registers one object, and marks a Secret's data secret. The result
// is typed if the kind's package is linked, and a [*kubernetes.GenericResource] if not.
// Unlike [kubernetes.NewResource], it fills in no field and pins no plugin version.
func RegisterResource(ctx *pulumi.Context, apiVersion, kind, name string, props pulumi.Input, opts ...pulumi.ResourceOption) (pulumi.CustomResource, error) {
	r := untyped.Request{
		Token: untyped.Token(apiVersion, kind), APIVersion: apiVersion, Kind: kind,
		Options: opts, Resource: new(kubernetes.GenericResource),
	}
	var err error
	if r.Fields, err = impl.Fields(props); err != nil {
		return nil, fmt.Errorf("%s %q: %w", r.Token, name, err)
	}
	if err = r.Prepare(); err == nil {
		stall.Watch(ctx, r.Token, name)
		err = ctx.RegisterResource(r.Token, name, kubernetes.UntypedArgs(r.Fields), r.Resource, r.Options...)
	}
	return r.Finish(err)
}
