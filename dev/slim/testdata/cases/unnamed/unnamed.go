// Package unnamed makes resources as the engine hands them to a program that never names their Go types.
package unnamed

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// Resource returns a reference, which comes back typed from any output that repeats it.
func Resource(ctx *pulumi.Context, token string) pulumi.Input {
	var resource struct{ pulumi.CustomResourceState }
	if err := ctx.RegisterResource(token, "unnamed", nil, &resource); err != nil {
		panic(err)
	}
	return pulumi.NewResourceInput(&resource)
}
