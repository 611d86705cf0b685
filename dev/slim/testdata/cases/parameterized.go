// An SDK from "pulumi package add" is a module in the user's tree, and registers its parameter.
//
// want: RegisterPackage {"downloadUrl"
// want: "packageRef":"terraform-provider@1.0.0"
package main

import (
	nativecompute "example.com/added/native/compute"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["parameterized"] = func(ctx *pulumi.Context) {
		show(ctx, "disk", must(nativecompute.NewServer(ctx, "server", &nativecompute.ServerArgs{Backup: nativecompute.ScheduleArgs{}})).Disk)
		show(ctx, "image", nativecompute.LookupImageOutput(ctx, nativecompute.LookupImageOutputArgs{}).Disk())
	}
}
