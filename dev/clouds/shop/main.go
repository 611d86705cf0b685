// This program is a web shop. It uses many services, and little of each.
package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		ctx.Export("account", aws.GetCallerIdentityOutput(ctx, aws.GetCallerIdentityOutputArgs{}).AccountId())
		data := newData(ctx)
		newOrders(ctx, data)
		newSite(ctx, newService(ctx, data))
		return nil
	})
}

func must[T any](resource T, err error) T {
	if err != nil {
		panic(err)
	}
	return resource
}
