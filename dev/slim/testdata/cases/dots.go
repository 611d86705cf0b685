// Dot imports name types and functions with no qualifier.
//
// want: lease is network.LeasePtrOutput
// want: lifted is network.LeasePtrOutput
package main

import (
	. "example.com/infra/sdks/cloud/network"
	. "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["dots"] = func(ctx *Context) {
		main := must(NewNetwork(ctx, "main", &NetworkArgs{Subnets: SubnetArray{SubnetArgs{Range: String("10.0.0.0/8")}}}))
		show(ctx, "lease", main.Subnets.Index(Int(0)).Lease())
		show(ctx, "lifted", ToOutput(Subnet{}.Lease))
	}
}
