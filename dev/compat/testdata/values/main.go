// This program needs a value from each section of a values file.
package main

import (
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type database struct {
	pulumi.CustomResourceState
	Address pulumi.StringOutput `pulumi:"address"`
}

type service struct {
	pulumi.CustomResourceState
	Spec pulumi.MapOutput `pulumi:"spec"`
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		network, err := pulumi.NewStackReference(ctx, "acme/network/prod", nil)
		if err != nil {
			return err
		}
		var db database
		if err := ctx.RegisterResource("aws:rds/instance:Instance", "db", nil, &db); err != nil {
			return err
		}
		var region struct {
			Name string `pulumi:"name"`
		}
		if err := ctx.Invoke("aws:index/getRegion:getRegion", nil, &region); err != nil {
			return err
		}
		var proxy service
		if err := ctx.ReadResource("kubernetes:core/v1:Service", "proxy", pulumi.ID("edge/proxy"), nil, &proxy); err != nil {
			return err
		}
		_, err = kubernetes.NewResource(ctx, "kubernetes:core/v1:ConfigMap", "settings", pulumi.Map{"data": pulumi.Map{
			"vpc": network.GetOutput(pulumi.String("vpcId")), "password": network.GetOutput(pulumi.String("dbPassword")),
			"database": db.Address, "region": pulumi.String(region.Name), "proxy": proxy.Spec.MapIndex(pulumi.String("clusterIP")),
		}})
		return err
	})
}
