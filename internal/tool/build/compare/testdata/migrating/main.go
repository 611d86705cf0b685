// This program does something outside Pulumi, but only in an update.
package main

import (
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		var database struct{ pulumi.CustomResourceState }
		err := ctx.RegisterResource("cloud:index:Database", "database", nil, &database)
		ctx.Export("migrated", database.ID().ApplyT(func(id pulumi.ID) (bool, error) {
			if print(id); ctx.DryRun() {
				return false, nil
			}
			return true, os.WriteFile(os.Getenv("MARKER"), nil, 0o600)
		}))
		return err
	})
}
