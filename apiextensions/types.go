package apiextensions

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
)

// A CustomResource is an object of any kind. It is also the type of a manifest's
// children whose kind has no linked Go type.
type CustomResource = kubernetes.GenericResource

// A CustomResourcePatch changes some fields of an existing object, by server-side
// apply. Deleting it takes its changes back and leaves the object.
type CustomResourcePatch kubernetes.GenericResource

// CustomResourceArgs holds the arguments of [NewCustomResource].
type CustomResourceArgs struct {
	// ApiVersion and Kind are required. They make up the type token, so a preview must know them too.
	ApiVersion pulumi.StringInput
	Kind       pulumi.StringInput
	Metadata   metav1.ObjectMetaPtrInput
	// OtherFields holds the remaining top-level fields, such as spec.
	OtherFields kubernetes.UntypedArgs
}

// CustomResourcePatchArgs holds the arguments of [NewCustomResourcePatch]. Its Metadata names the object.
type CustomResourcePatchArgs CustomResourceArgs

// CustomResourceState tells [GetCustomResource] the kind to read.
type CustomResourceState struct {
	ApiVersion pulumi.StringPtrInput
	Kind       pulumi.StringPtrInput
	Metadata   metav1.ObjectMetaPtrInput
}

type plainArgs struct {
	ApiVersion  string             `pulumi:"apiVersion"`
	Kind        string             `pulumi:"kind"`
	Metadata    *metav1.ObjectMeta `pulumi:"metadata"`
	OtherFields map[string]any     `pulumi:""`
}

type plainState struct {
	ApiVersion *string            `pulumi:"apiVersion"`
	Kind       *string            `pulumi:"kind"`
	Metadata   *metav1.ObjectMeta `pulumi:"metadata"`
}

// ElementType implements pulumi.Input.
func (CustomResourceArgs) ElementType() reflect.Type { return impl.ElemOf((*plainArgs)(nil)) }

// ElementType implements pulumi.Input.
func (CustomResourcePatchArgs) ElementType() reflect.Type { return impl.ElemOf((*plainArgs)(nil)) }

// ElementType implements pulumi.Input.
func (CustomResourceState) ElementType() reflect.Type { return impl.ElemOf((*plainState)(nil)) }
