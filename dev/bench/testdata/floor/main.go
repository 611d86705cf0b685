// The floor is Pulumi alone, with one untyped resource.
package main

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

func main() { pulumi.Run(deploy) }

func deploy(ctx *pulumi.Context) error {
	var resource pulumi.CustomResourceState
	return ctx.RegisterResource("kubernetes:core/v1:ConfigMap", "settings", pulumi.Map{
		"apiVersion": pulumi.String("v1"), "kind": pulumi.String("ConfigMap"),
	}, &resource)
}
