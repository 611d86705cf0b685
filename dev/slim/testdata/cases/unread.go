// Pulumi decodes the outputs that a program never reads, and asks for the resources that they refer to.
//
// want: ::cloud:network:Network::made-up
package main

import (
	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/sdks/cloud/network"
	"example.com/infra/unnamed"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["unread"] = func(ctx *pulumi.Context) {
		_ = network.NetworkArgs{}
		must(compute.NewServer(ctx, "server", &compute.ServerArgs{Extra: unnamed.Resource(ctx, "cloud:network:Gateway")}))
	}
}
