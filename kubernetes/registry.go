package kubernetes

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// Loaded returns the sorted names of the modules that have been initialised,
// such as "apps/v1" and "storage.k8s.io/v1".
func Loaded() []string { return impl.Loaded() }

// Preload initialises the named modules now, in parallel, or all that are linked
// if none is named. A module whose package is not imported is an error.
func Preload(modules ...string) error { return impl.Preload(modules...) }

// NewResource registers a Kubernetes object by its type token, such as
// "kubernetes:apps/v1:Deployment". Props is a map, such as [UntypedArgs], or an
// Args struct. It is not modified, and needs no apiVersion or kind.
//
// The result is the typed resource if its package is linked, and a
// [*GenericResource] if not. The engine gets the same request either way.
func NewResource(ctx *pulumi.Context, token, name string, props pulumi.Input, opts ...pulumi.ResourceOption) (pulumi.CustomResource, error) {
	apiVersion, kind, err := typeOf(token)
	if err != nil {
		return nil, err
	}
	fields, err := impl.Fields(props)
	if err != nil {
		return nil, fmt.Errorf("%s %q: %w", token, name, err)
	}
	// A custom kind may itself end in Patch, and then only the caller knows.
	if _, builtin := kinds.Builtin(token); builtin || fields["kind"] == nil {
		fields["kind"] = kind
	}
	fields["apiVersion"] = apiVersion

	r := untyped.Request{Token: token, APIVersion: apiVersion, Kind: kind, Fields: fields, Options: opts, Resource: new(GenericResource), LikeTyped: true}
	if err = r.Prepare(); err == nil {
		stall.Watch(ctx, r.Token, name)
		err = ctx.RegisterResource(r.Token, name, UntypedArgs(r.Fields), r.Resource, r.Options...)
	}
	return r.Finish(err)
}

func typeOf(token string) (apiVersion, kind string, err error) {
	if err := kinds.CheckKnown(token); err != nil {
		return "", "", err
	}
	if builtin, ok := kinds.Builtin(token); ok {
		return builtin.APIVersion, builtin.Name, nil
	}
	module, name, err := kinds.Parse(token)
	// A custom resource's group has a dot, and helm.sh is the plugin's own.
	if group, version, _ := strings.Cut(module, "/"); !strings.Contains(group, ".") || version == "" || group == "helm.sh" {
		return "", "", fmt.Errorf("unknown type token %q: %s is not a built-in API version, and a custom resource needs GROUP/VERSION with a dot in its group", token, module)
	}
	if kind = strings.TrimSuffix(name, "Patch"); kind == "" {
		kind = name
	}
	return module, kind, err
}
