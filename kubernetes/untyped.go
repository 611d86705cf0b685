package kubernetes

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
)

// UntypedArgs holds an object's fields by their names on the wire. Its values may
// be plain, inputs or outputs, at any depth.
type UntypedArgs map[string]any

// ElementType returns the type map[string]any.
func (UntypedArgs) ElementType() reflect.Type { return impl.TypeOf(map[string]any(nil)) }

// AnyOutput is an output of a value that Kubernetes leaves untyped, such as a port
// that is a number or a name. It is accepted wherever a pulumi.Input is, and has
// the common As...Output conversions.
//
// It stands in for pulumi.AnyOutput, which adds seconds to the build of every
// package that can see it. Call pulumi.Any to get one of those.
type AnyOutput = impl.AnyOutput

// A GenericResource is an object whose kind has no linked Go type.
type GenericResource struct {
	pulumi.CustomResourceState

	ApiVersion pulumi.StringOutput        `pulumi:"apiVersion"` //nolint:staticcheck // The official SDK's spelling.
	Kind       pulumi.StringOutput        `pulumi:"kind"`
	Metadata   metav1.ObjectMetaPtrOutput `pulumi:"metadata"`
	// OtherFields holds the remaining top-level fields, such as spec and status.
	OtherFields pulumi.MapOutput `pulumi:""`
}
