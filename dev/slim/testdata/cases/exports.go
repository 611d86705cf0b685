// Outputs that the program only passes on keep every field, and stay secret through a field that it never names.
//
// want: "label":"sample-label"
// want: "user":"sample-user"
// want: ReadResource
// want: "secret result":{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270"
// want: "tok":"cloud:compute:getImage"
// want: "region":"sample-result"
package main

import (
	"example.com/infra/sdks/cloud"
	"example.com/infra/sdks/cloud/compute"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["exports"] = func(ctx *pulumi.Context) {
		server := must(compute.NewServer(ctx, "server", nil))
		show(ctx, "disk", server.Disk)
		show(ctx, "all", pulumi.All(server.Ports, server.Raid, server.Backup))
		show(ctx, "read", must(compute.GetServer(ctx, "read", pulumi.ID("id"), nil)).Disk)
		show(ctx, "result", compute.LookupImageOutput(ctx, compute.LookupImageOutputArgs{Family: server.Address}))
		show(ctx, "plain result", pulumi.Any(must(compute.LookupImage(ctx, &compute.LookupImageArgs{}))))
		show(ctx, "secret result", compute.LookupImageOutput(ctx, compute.LookupImageOutputArgs{Family: pulumi.String("secret")}))
		show(ctx, "region", cloud.GetRegionOutput(ctx, cloud.GetRegionOutputArgs{}))
	}
}
