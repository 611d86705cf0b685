package kubernetes

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// A Component makes Kubernetes objects from manifests: a ConfigFile, a
// ConfigGroup, a Chart or a Directory, of any version.
type Component interface {
	pulumi.Resource

	// Children returns the component's objects. It is unknown in a preview that cannot list them.
	Children() ChildArrayOutput
}

// A Child is one of a component's objects.
type Child struct {
	// Namespace and Name are as the manifest gives them, with no resource prefix.
	APIVersion, Kind, Namespace, Name string
	// Resource is typed if its package is linked, and a [*GenericResource] if not.
	Resource pulumi.Resource
}

// String returns text such as "apps/v1 Deployment shop/web".
func (c Child) String() string {
	return c.APIVersion + " " + c.id().String()
}

func (c Child) id() object.ID {
	return object.ID{APIVersion: c.APIVersion, Kind: c.Kind, Namespace: c.Namespace, Name: c.Name}
}

// ChildArrayOutput is an output of []Child.
type ChildArrayOutput struct{ *pulumi.OutputState }

// ElementType returns the type []Child.
func (ChildArrayOutput) ElementType() reflect.Type { return impl.TypeOf([]Child(nil)) }

func init() { pulumi.RegisterOutputType(ChildArrayOutput{}) }

// Lookup returns the child of a component that has the given namespace and name,
// and the kind of the resource output O:
//
//	web := kubernetes.Lookup[appsv1.DeploymentOutput](chart, "shop", "web")
//
// The namespaces "" and "default" are the same. If there is no such child, the
// output fails with an error that lists the children.
func Lookup[O pulumi.Output](component Component, namespace, name string) O {
	var result O
	lookup(component, namespace, name, &result)
	return result
}

// lookup is not generic, so that callers do not compile it again.
//
//go:noinline
func lookup(component Component, namespace, name string, result any) {
	out := reflect.ValueOf(result).Elem()
	like, _ := out.Interface().(pulumi.Output)
	var token string
	if out.Kind() == reflect.Struct && like.ElementType().Kind() == reflect.Pointer {
		token, _ = impl.TokenOf(like.ElementType())
	}
	found := component.Children().ApplyT(func(children []Child) (any, error) {
		if token == "" {
			return nil, fmt.Errorf("cannot look up a %s: name the output of a kind, such as appsv1.DeploymentOutput", out.Type())
		}
		i := slices.IndexFunc(children, func(c Child) bool {
			return reflect.TypeOf(c.Resource) == like.ElementType() && c.id().Is(namespace, name)
		})
		if i < 0 {
			return nil, fmt.Errorf("there is no %s %q; %s", token, object.ID{Namespace: namespace, Name: name}.Path(), describe(children))
		}
		return children[i].Resource, nil
	})
	if out.Kind() == reflect.Interface {
		out.Set(reflect.ValueOf(found))
		return
	}
	out.Field(0).Set(reflect.ValueOf(impl.Convert(context.Background(), found, like)))
}

func describe(children []Child) string {
	if len(children) == 0 {
		return "the component has no children"
	}
	names := make([]string, len(children))
	for i, child := range children {
		names[i] = child.String()
	}
	slices.Sort(names)
	return "the component has:\n  " + strings.Join(names, "\n  ")
}
