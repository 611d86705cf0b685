// This program does something outside Pulumi, but only in an update.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/compare/testdata/migrating/database"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		var server struct{ pulumi.CustomResourceState }
		err := ctx.RegisterResource("cloud:index:Database", "database", nil, &server)
		ctx.Export("migrated", server.ID().ApplyT(func(id pulumi.ID) (bool, error) {
			print(id)
			return database.Migrate(ctx)
		}))
		return err
	})
}
