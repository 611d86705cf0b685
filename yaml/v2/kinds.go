package v2

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// IsListKind reports whether a kind is v1 List or the list of a built-in kind.
func IsListKind(apiVersion, kind string) bool {
	builtin, _ := kinds.Builtin(kinds.Token(apiVersion, kind))
	return builtin.List && builtin.APIVersion == apiVersion || apiVersion == "v1" && kind == "List"
}

// RegisterResource registers one object, and marks a Secret's data secret. The result
// is typed if the kind's package is linked, and a [*kubernetes.GenericResource] if not.
// Unlike [kubernetes.NewResource], it fills in no field and pins no plugin version.
func RegisterResource(ctx *pulumi.Context, apiVersion, kind, name string, props pulumi.Input, opts ...pulumi.ResourceOption) (pulumi.CustomResource, error) {
	token := untyped.Token(apiVersion, kind)
	resource, err := untyped.Empty(token, new(kubernetes.GenericResource))
	if err != nil {
		return nil, err
	}
	fields, err := impl.Fields(props)
	if err != nil {
		return nil, fmt.Errorf("%s %q: %w", token, name, err)
	}
	opts = impl.AppendOptions(slices.Clip(opts), untyped.MarkSecrets(token, fields))
	if err := ctx.RegisterResource(token, name, kubernetes.UntypedArgs(fields), resource, opts...); err != nil {
		return nil, err
	}
	return resource, nil
}
