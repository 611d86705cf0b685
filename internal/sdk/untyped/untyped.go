// Package untyped serves objects that come as maps. For their requests it takes
// its facts from the index of built-in kinds, never from what is linked, so that
// adding an import cannot change a deployment.
//
// The public functions call RegisterResource themselves, for the reason that [impl.Request] gives.
package untyped

import (
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// Token returns the token of an object in a manifest. Like the official SDK, it
// files only the known kinds of "v1" under core/v1.
func Token(apiVersion, kind string) string {
	token := kinds.Token(apiVersion, kind)
	if builtin, ok := kinds.Builtin(token); ok && !builtin.Patch {
		return token
	}
	return LiteralToken(apiVersion, kind)
}

// LiteralToken returns the token of a custom resource, which spells out its apiVersion.
func LiteralToken(apiVersion, kind string) string { return "kubernetes:" + apiVersion + ":" + kind }

// Empty returns a new resource of the token's type if that is linked, or else generic.
func Empty(token string, generic pulumi.CustomResource) (pulumi.CustomResource, error) {
	t, err := impl.TypeFor(token)
	if t == nil {
		return generic, err
	}
	resource, ok := reflect.New(t).Interface().(pulumi.CustomResource)
	if !ok {
		return nil, fmt.Errorf("%s is a component, not a Kubernetes object", token)
	}
	return resource, nil
}

// LikeTyped marks the secret fields, and returns the options that a typed constructor would send.
func LikeTyped(token string, fields map[string]any, opts []pulumi.ResourceOption) []pulumi.ResourceOption {
	options := append([]pulumi.ResourceOption{pulumi.Version(impl.PluginVersion)}, opts...)
	return impl.AppendOptions(options, Aliases(token), MarkSecrets(token, fields))
}

// Aliases returns the option that aliases a built-in kind to its other versions, or nil.
func Aliases(token string) pulumi.ResourceOption {
	kind, _ := kinds.Builtin(token)
	return impl.Aliases(kind.Aliases)
}

// MarkSecrets replaces the fields that the token's kind keeps secret with secret
// outputs. It returns the option that keeps them so in the state, or nil.
func MarkSecrets(token string, fields map[string]any) pulumi.ResourceOption {
	kind, _ := kinds.Builtin(token)
	for _, name := range kind.Secret {
		if value := fields[name]; value != nil {
			fields[name] = pulumi.ToSecret(value)
		}
	}
	return impl.SecretOutputs(kind.Secret)
}
