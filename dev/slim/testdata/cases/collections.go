// ToMap and ToArray lift each item, as ToOutput does.
//
// want: items are compute.ImageOutput compute.ImageOutput
package main

import (
	fmt "fmt"

	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/unnamed"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["collections"] = func(ctx *pulumi.Context) {
		server := must(compute.NewServer(ctx, "server", &compute.ServerArgs{Extra: unnamed.Resource(ctx, "cloud:compute:Image")}))
		show(ctx, "items", server.Extra.ApplyT(func(v any) pulumi.ArrayOutput {
			entries, items := pulumi.ToMap(map[string]any{"image": v}), pulumi.ToArray([]any{v})
			return pulumi.All(fmt.Sprintf("items are %T %T", entries["image"], items[0]), entries, items)
		}))
	}
}
