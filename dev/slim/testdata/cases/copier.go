// A copier fills arguments with whatever fits them, and takes values out of others.
//
// want: copied: [Admin Backup Class Disk Extra Grid Ports Raid Script Size]
// want: taken is cloud.LoginPtrOutput
package main

import (
	fmt "fmt"

	"example.com/infra/reflecting"
	"example.com/infra/sdks/cloud/compute"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["copier"] = func(ctx *pulumi.Context) {
		var args compute.ServerArgs
		show(ctx, "copied", pulumi.String(fmt.Sprint("copied: ", reflecting.Copy(&args, must(compute.NewServer(ctx, "first", nil))))))
		must(compute.NewServer(ctx, "second", &args))
		show(ctx, "taken", pulumi.ToMap(reflecting.Fields(compute.Key{}))["Owner"])
	}
}
