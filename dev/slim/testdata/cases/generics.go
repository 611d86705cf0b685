// The generic variant of an SDK, and generic functions on the ordinary one.
//
// want: "minutes":30
// want: "tok":"generic:compute:getImage"
// want: untyped is compute.DiskPtrOutput
// want: is a generic input: true
package main

import (
	fmt "fmt"
	reflect "reflect"

	"example.com/infra/sdks/cloud/compute"
	genericcompute "example.com/infra/sdks/generic/compute"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"
)

func init() {
	cases["generics"] = func(ctx *pulumi.Context) {
		server := must(genericcompute.NewServer(ctx, "server", &genericcompute.ServerArgs{
			Backup: pulumix.Val(&genericcompute.ScheduleArgs{Window: pulumix.Val(&genericcompute.WindowArgs{Minutes: pulumix.Ptr(30)})}),
			Disk:   pulumix.Val(&genericcompute.DiskArgs{Gigabytes: pulumix.Val(10)}),
		}))
		show(ctx, "key", server.Disk.Elem().Encryption().Elem().Key())
		show(ctx, "port", server.Ports.Index(pulumix.Val(0)).Rules())
		show(ctx, "result", genericcompute.LookupImageOutput(ctx, genericcompute.LookupImageOutputArgs{Family: pulumix.Ptr("a")}).Window())
		show(ctx, "untyped", pulumix.Val(&compute.Disk{}).Untyped())
		ordinary := must(compute.NewServer(ctx, "ordinary", nil))
		_, isGeneric := pulumix.InputElementType(reflect.TypeOf(ordinary.Backup))
		show(ctx, "by name", pulumi.String(fmt.Sprint("is a generic input: ", isGeneric)))
	}
}
