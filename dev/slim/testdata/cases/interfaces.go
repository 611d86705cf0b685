// An interface asks for a resource's methods that the program never calls, and a type switch's variable has a package's name.
//
// want: has the methods: true
// want: is no gateway
package main

import (
	"fmt"

	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/sdks/cloud/network"
	"example.com/infra/sdks/cloud/platform"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["interfaces"] = func(ctx *pulumi.Context) {
		var cluster any = must(platform.NewCluster(ctx, "cluster", nil))
		_, has := cluster.(interface {
			GetImage(*pulumi.Context) (*compute.Image, error)
		})
		show(ctx, "has", pulumi.String(fmt.Sprint("has the methods: ", has)))
		switch network := cluster.(type) {
		case *network.GatewayArgs:
			show(ctx, "gateway", network)
		default:
			show(ctx, "other", pulumi.String("is no gateway"))
		}
	}
}
