// A library's generic function gets types by inference, and its assertion finds a method that this file does not call.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	"github.com/lazyk8s/lazyk8s/dev/slim/testdata/library"
)

func constant[T any](o pulumi.Output, value T) pulumi.Output {
	return library.Map(o, func(string) T { return value })
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		deployment, err := appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{Spec: appsv1.DeploymentSpecArgs{}})
		if err != nil {
			return err
		}
		var spec appsv1.DeploymentSpec
		library.ExportType(ctx, "template", constant(deployment.Kind, spec.Template))
		if pod := spec.Template.Spec; pod == nil {
			library.ExportType(ctx, "containers", constant(deployment.Kind, zero(pod).Containers))
		}
		ctx.Export("name", library.NameOf(deployment.Metadata))
		return nil
	})
}

func zero[T any](*T) (value T) { return value }
