// Package native deploys and reads the Go types of k8s.io/api, of controller-runtime
// projects, and any others that have Kubernetes' JSON form. It imports none of
// them, so a program links only those that it uses.
package native

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// NewResource registers an object, which it does not modify. The result is typed
// as that of [kubernetes.NewResource] is.
//
// An object whose TypeMeta is empty gets it from scheme, such as client-go's
// scheme.Scheme. Otherwise scheme may be nil.
func NewResource(ctx *pulumi.Context, name string, object runtime.Object, scheme runtime.ObjectTyper, opts ...pulumi.ResourceOption) (pulumi.CustomResource, error) {
	if impl.IsUnset(object) {
		return nil, fmt.Errorf("resource %q: the object is nil", name)
	}
	gvk, err := kindOf(object, scheme)
	if err != nil {
		return nil, fmt.Errorf("resource %q: %w", name, err)
	}
	tree, err := treeOf(object)
	if err != nil {
		return nil, fmt.Errorf("resource %q: %w", name, err)
	}
	fields, ok := tree.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("resource %q: the JSON form of a %T is not an object", name, object)
	}
	if status, ok := fields["status"].(map[string]any); ok && len(status) == 0 {
		delete(fields, "status")
	}
	fields["apiVersion"], fields["kind"] = gvk.ToAPIVersionAndKind()

	// The kind may be newer than the SDK, so the token is not checked against its index.
	r := untyped.Request{Fields: fields, Options: opts, Resource: new(kubernetes.GenericResource), LikeTyped: true}
	r.APIVersion, r.Kind = gvk.ToAPIVersionAndKind()
	r.Token = untyped.Token(r.APIVersion, r.Kind)
	if err = r.Prepare(); err == nil {
		stall.Watch(ctx, r.Token, name)
		err = ctx.RegisterResource(r.Token, name, kubernetes.UntypedArgs(r.Fields), r.Resource, r.Options...)
	}
	resource, err := r.Finish(err)
	if err != nil {
		return nil, fmt.Errorf("resource %q: %w", name, err)
	}
	return resource, nil
}

func kindOf(object runtime.Object, scheme runtime.ObjectTyper) (schema.GroupVersionKind, error) {
	gvk := object.GetObjectKind().GroupVersionKind()
	if gvk.Version != "" && gvk.Kind != "" {
		return gvk, nil
	}
	if impl.IsUnset(scheme) {
		return gvk, fmt.Errorf("the %T has no apiVersion or no kind: set its TypeMeta, or pass a scheme", object)
	}
	known, _, err := scheme.ObjectKinds(object)
	if err == nil && len(known) != 1 {
		err = fmt.Errorf("the scheme has %d kinds for it", len(known))
	}
	if err != nil {
		return gvk, fmt.Errorf("cannot tell the kind of the %T, so set its TypeMeta: %w", object, err)
	}
	return known[0], nil
}

// Input returns a value as the output O, for use as the input of a typed field:
//
//	Spec: native.Input[corev1.PodSpecOutput](podSpec)
//
// The value may itself be an output, and then stays secret if it is. A field that O's
// type lacks fails the output, rather than going missing.
func Input[O pulumi.Output](value any) O {
	var result O
	input(value, &result)
	return result
}

// input is not generic, so that callers do not compile it again.
//
//go:noinline
func input(value, result any) {
	out := reflect.ValueOf(result).Elem()
	like, isConcrete := out.Interface().(pulumi.Output)
	convert := func(value any) (any, error) {
		if !isConcrete {
			return nil, errors.New("native.Input needs a concrete output type, such as corev1.PodSpecOutput")
		}
		tree, err := treeOf(value)
		if err != nil {
			return nil, err
		}
		plain := reflect.New(like.ElementType())
		if err := untyped.Decode(plain.Interface(), tree, true); err != nil {
			return nil, fmt.Errorf("a %T does not fit %s: %w", value, like.ElementType(), err)
		}
		return plain.Elem().Interface(), nil
	}
	var converted pulumi.Output
	if output, ok := value.(pulumi.Output); ok {
		converted = output.ApplyT(convert)
	} else {
		// Converting now lets the caller go on to modify the value.
		plain, err := convert(value)
		converted = pulumi.ToOutput(true).ApplyT(func(bool) (any, error) { return plain, err })
	}
	if !isConcrete {
		out.Set(reflect.ValueOf(converted))
		return
	}
	out.Field(0).Set(reflect.ValueOf(impl.Convert(context.Background(), converted, like)))
}
