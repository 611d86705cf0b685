// Go reaches types and methods in ways that do not spell them out.
//
// want: embedded is compute.EncryptionPtrOutput
// want: method value is compute.SnapshotArrayOutput
// want: method expression is compute.WindowPtrOutput
// want: asserted is compute.RuleMapOutput
// want: inferred is cloud.TokenArrayOutput
// want: constrained is compute.TierPtrOutput
package main

import (
	"example.com/infra/sdks/cloud/compute"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["language"] = func(ctx *pulumi.Context) {
		server := must(compute.NewServer(ctx, "server", nil))
		embedding := struct{ *compute.Server }{server}
		show(ctx, "embedded", struct{ compute.DiskOutput }{embedding.Disk}.Encryption())
		snapshots := server.Disk.Snapshots
		show(ctx, "method value", snapshots())
		show(ctx, "method expression", compute.SchedulePtrOutput.Window(server.Backup))
		show(ctx, "asserted", rulesOf(server.Ports.Index(pulumi.Int(0)), zeroOf(compute.PortOutput{}.Rules)))
		show(ctx, "inferred", applied(pointee(pointee(compute.Encryption{}.Key).Owner).Spares))
		show(ctx, "constrained", tierOf(server.Disk))
	}
}

func rulesOf[T any](value any, _ T) T { return value.(interface{ Rules() T }).Rules() }

func tierOf[T any](value interface{ Tier() T }) T { return value.Tier() }

func zeroOf[T any](func() T) (zero T) { return zero }

func pointee[T any](*T) (zero T) { return zero }

func applied[T any](value T) pulumi.Output {
	return pulumi.Int(0).ToIntOutput().ApplyT(func(int) T { return value })
}
