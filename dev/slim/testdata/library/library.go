// Package library stands for one in another module that knows Pulumi and nothing of Kubernetes.
package library

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// ExportType exports the name of a value's type.
func ExportType(ctx *pulumi.Context, name string, value any) {
	ctx.Export(name, pulumi.String(fmt.Sprintf("%T", value)))
}

// Map applies a function, and then uses the result in a way that panics unless its Output type is registered.
func Map[A, B any](o pulumi.Output, f func(A) B) pulumi.Output {
	return o.ApplyT(f).ApplyT(func(b B) B { return b })
}

// NameOf finds a method by an assertion, which the compiler cannot check.
func NameOf(o any) pulumi.StringPtrOutput {
	return o.(interface{ Name() pulumi.StringPtrOutput }).Name()
}
