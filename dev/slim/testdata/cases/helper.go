// A package that does not import Pulumi looks into a resource whose type the program never names.
//
// want: has an encryption: true
package main

import (
	fmt "fmt"

	"example.com/infra/reflecting"
	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/unnamed"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["helper"] = func(ctx *pulumi.Context) {
		server := must(compute.NewServer(ctx, "server", &compute.ServerArgs{Extra: unnamed.Resource(ctx, "cloud:compute:Image")}))
		show(ctx, "has", server.Extra.ApplyT(func(v any) string {
			return fmt.Sprint("has an encryption: ", v != nil && reflecting.Has(v, "Encryption"))
		}))
	}
}
