// Package untyped registers and decodes objects that come as maps. A request takes its
// facts from the index of built-in kinds, never from the packages that are linked, so that
// adding an import cannot change a deployment.
package untyped

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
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

// Empty returns a new resource of the token's Go type if its package is linked, or else generic.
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

// A Request registers one object. Every function that takes an object as a map uses it like this:
//
//	r := untyped.Request{...}
//	err := r.Prepare()
//	if err == nil {
//		err = ctx.RegisterResource(r.Token, name, kubernetes.UntypedArgs(r.Fields), r.Resource, r.Options...)
//	}
//	return r.Finish(err)
//
// The public function must call Pulumi itself, because Pulumi takes a resource's source
// position from a fixed depth of the stack.
type Request struct {
	Token string
	// APIVersion and Kind decide which fields are secret. For a patch, Kind is the kind that it patches.
	APIVersion, Kind string
	// Fields belongs to the request, which modifies it.
	Fields  map[string]any
	Options []pulumi.ResourceOption
	// Resource is the generic resource to fill. Prepare replaces it if the token's package is linked.
	Resource pulumi.CustomResource
	// KeepGeneric is for callers that fill a generic resource of their own. They need neither Resource nor Finish.
	KeepGeneric bool
	// LikeTyped adds what a typed constructor sends: the plugin's version, and aliases to the kind's other versions.
	LikeTyped bool
}

// Prepare chooses the resource's Go type, refuses what the plugin would drop, marks the secret fields and completes the options.
func (r *Request) Prepare() (err error) {
	if !r.KeepGeneric {
		if r.Resource, err = Empty(r.Token, r.Resource); err != nil {
			return err
		}
	}
	r.Options = slices.Clip(r.Options)
	if r.LikeTyped {
		builtin, _ := kinds.Builtin(r.Token)
		// The version goes first, so that one among the caller's options wins.
		r.Options = append([]pulumi.ResourceOption{pulumi.Version(impl.PluginVersion)}, r.Options...)
		r.Options = impl.AppendOptions(r.Options, impl.Aliases(builtin.Aliases))
	}
	if kinds.HasNewerFields(r.APIVersion, r.Kind) {
		label := strings.TrimSpace(r.Kind + " " + object.Text(r.Fields, "metadata", "name"))
		// The check may outlast this call, and so gets a map that nothing modifies.
		check, err := impl.RefuseNewer(func() string { return label }, r.APIVersion, r.Kind, maps.Clone(r.Fields), r.Options)
		if err != nil {
			return fmt.Errorf("%s: %w", label, err)
		}
		r.Options = impl.AppendOptions(r.Options, check)
	}
	secret := object.SecretFields(object.GroupKind{Group: kinds.Group(r.APIVersion), Kind: r.Kind})
	for _, name := range secret {
		if value := r.Fields[name]; value != nil {
			r.Fields[name] = pulumi.ToSecret(value)
		}
	}
	r.Options = impl.AppendOptions(r.Options, impl.SecretOutputs(secret))
	return nil
}

// Finish takes the error of preparing or registering, and returns the resource if there was none.
func (r *Request) Finish(err error) (pulumi.CustomResource, error) {
	if err != nil {
		return nil, err
	}
	Repair(r.Resource, func(wire string, output pulumi.Output) bool { return !fits(output.ElementType(), r.Fields[wire]) })
	return r.Resource, nil
}
