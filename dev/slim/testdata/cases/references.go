// A reference becomes a typed resource, which sends a request for each reference inside it.
//
// want: ::cloud:network:Network::made-up
// want: ::pulumi:providers:cloud::made-up
// want: any holds *compute.Image
// want: image is *compute.Image
// want: "tok":"cloud:platform:Cluster/getLogin"
package main

import (
	fmt "fmt"

	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/sdks/cloud/network"
	"example.com/infra/sdks/cloud/platform"
	"example.com/infra/unnamed"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["references"] = func(ctx *pulumi.Context) {
		cluster := must(platform.NewCluster(ctx, "cluster", &platform.ClusterArgs{PlainLimits: &platform.LimitsArgs{}}))
		show(ctx, "nodes", cluster.Nodes.Index(pulumi.Int(0)))
		show(ctx, "login", must(cluster.GetLogin(ctx, &platform.ClusterGetLoginArgs{})))
		show(ctx, "image", must(cluster.GetImage(ctx)))
		show(ctx, "gateway", network.LookupGatewayOutput(ctx))
		server := must(compute.NewServer(ctx, "server", &compute.ServerArgs{Extra: unnamed.Resource(ctx, "cloud:compute:Image")}))
		show(ctx, "any", server.Extra.ApplyT(func(v any) string { return fmt.Sprintf("any holds %T", v) }))
	}
}
