// The generic variant of an SDK, and generic functions on the ordinary one.
//
// want: "size":"small"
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
		server := must(genericcompute.NewServer(ctx, "server", &genericcompute.ServerArgs{Class: pulumix.Ptr("large")}))
		show(ctx, "key", server.Disk.Elem().Encryption().Elem().Key())
		show(ctx, "port", server.Ports.Index(pulumix.Val(0)).Rules())
		show(ctx, "result", genericcompute.LookupImageOutput(ctx, genericcompute.LookupImageOutputArgs{Family: pulumix.Ptr("a")}).Window())
		show(ctx, "untyped", pulumix.Val(&compute.Disk{}).Untyped())
		_, isGeneric := pulumix.InputElementType(reflect.TypeOf(server.Disk.Elem()))
		show(ctx, "by name", pulumi.String(fmt.Sprint("is a generic input: ", isGeneric)))
	}
}
