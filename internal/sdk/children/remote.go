package children

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// Adopt gives this SDK's types to the children of a component that the plugin expanded.
// Without it, a child whose group is not linked would have no outputs, and in a program
// that also links the official SDK a child would have that SDK's type.
func Adopt(ctx *pulumi.Context, name string, prefix pulumi.StringPtrInput, references pulumi.ArrayOutput) (pulumi.ArrayOutput, List) {
	if impl.IsUnset(prefix) {
		prefix = pulumi.String(name)
	}
	set := references.ApplyT(func(references []any) any {
		return prefix.ToStringPtrOutput().ApplyT(func(prefix *string) (any, error) {
			if prefix == nil {
				prefix = &name
			}
			set := &Set{}
			for _, reference := range references {
				child, err := adopt(ctx, *prefix, reference)
				if err != nil {
					return nil, err
				}
				set.Children = append(set.Children, child)
			}
			return set, nil
		})
	})
	resources := set.ApplyT(func(set any) []any {
		resources := []any{}
		for _, child := range set.(*Set).Children {
			resources = append(resources, child.Resource)
		}
		return resources
	})
	return resources.(pulumi.ArrayOutput), listOf(set)
}

// adopt reads a child's identity from its URN, which is known even when its outputs are not.
func adopt(ctx *pulumi.Context, prefix string, reference any) (kubernetes.Child, error) {
	resource, id, err := urnOf(ctx.Context(), reference)
	if err != nil {
		return kubernetes.Child{}, err
	}
	token := string(id.Type())
	module, kind, err := kinds.Parse(token)
	if err != nil {
		return kubernetes.Child{}, err
	}
	own, err := untyped.Empty(token, new(kubernetes.GenericResource))
	if err != nil {
		return kubernetes.Child{}, err
	}
	if reflect.TypeOf(own) != reflect.TypeOf(resource) {
		resource, err = own, ctx.RegisterResource(token, id.Name(), nil, own, pulumi.URN_(string(id)))
	}

	if err == nil {
		untyped.Repair(resource, func(_ string, output pulumi.Output) bool { return untyped.Failed(output) })
	}

	child := kubernetes.Child{APIVersion: kinds.APIVersion(module), Kind: kind, Name: id.Name(), Resource: resource}
	if prefix != "" {
		child.Name = strings.TrimPrefix(child.Name, prefix+":")
	}
	if namespace, name, ok := strings.Cut(child.Name, "/"); ok {
		child.Namespace, child.Name = namespace, name
	}
	return child, err
}

func urnOf(ctx context.Context, reference any) (pulumi.Resource, urn.URN, error) {
	resource, ok := reference.(pulumi.Resource)
	if !ok {
		return nil, "", fmt.Errorf("the plugin returned a %T among a component's resources", reference)
	}
	result, err := internals.UnsafeAwaitOutput(ctx, resource.URN())
	if err != nil {
		return nil, "", err
	}
	text, _ := result.Value.(pulumi.URN)
	id, err := urn.Parse(string(text))
	return resource, id, err
}
