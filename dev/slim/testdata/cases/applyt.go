// ApplyT picks the type of its result from Pulumi's tables.
//
// want: slice is compute.SnapshotArrayOutput
// want: args is compute.WindowOutput
// want: input is compute.RuleOutput
// want: unregistered is pulumi.AnyOutput
// want: resource is network.GatewayOutput
// want: enum is compute.TierPtrOutput
// want: clash is compute.DiskArrayOutput
package main

import (
	nativecompute "example.com/added/native/compute"
	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/sdks/cloud/network"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["applyt"] = func(ctx *pulumi.Context) {
		one := pulumi.Int(1).ToIntOutput()
		show(ctx, "slice", one.ApplyT(func(int) []compute.Snapshot { return []compute.Snapshot{{}} }))
		show(ctx, "map", one.ApplyT(func(int) map[string]compute.Rule { return nil }))
		show(ctx, "args", one.ApplyT(func(int) compute.WindowArgs { return compute.WindowArgs{Minutes: one} }))
		show(ctx, "input", one.ApplyT(func(int) compute.RuleInput { return nil }))
		show(ctx, "unregistered", one.ApplyT(func(int) nativecompute.RuleInput { return nil }))
		show(ctx, "resource", one.ApplyT(func(int) *network.Gateway { return nil }))
		show(ctx, "enum", one.ApplyT(func(int) *compute.Tier { return nil }))
		show(ctx, "clash", one.ApplyT(func(int) compute.DiskArray { return compute.DiskArray{} }))
	}
}
