// A resource whose type the program never names passes through Pulumi's untyped functions.
//
// want: is a resource and an input
package main

import (
	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/unnamed"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["passing"] = func(ctx *pulumi.Context) {
		server := must(compute.NewServer(ctx, "server", &compute.ServerArgs{Extra: unnamed.Resource(ctx, "cloud:compute:Image")}))
		show(ctx, "passed", server.Extra.ApplyT(func(v any) pulumi.ArrayOutput {
			switch v := v.(type) {
			case interface {
				pulumi.CustomResource
				pulumi.Input
			}:
				ctx.Export("secret", pulumi.ToSecret(v))
				ctx.Export("map", pulumi.ToMap(map[string]any{"v": v}))
				secret := pulumi.ToSecret([]any{v}).(pulumi.ArrayOutput)
				return pulumi.All("is a resource and an input", v, pulumi.Any(v), pulumi.Map{"v": v}, pulumi.NewResourceOutput(v), secret, v.ID())
			}
			return pulumi.All()
		}))
	}
}
