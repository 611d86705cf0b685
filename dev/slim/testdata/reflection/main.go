// The program's own reflection calls accessors by name.
package main

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	"github.com/lazyk8s/lazyk8s/dev/slim/testdata/library"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		deployment, err := appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{Spec: appsv1.DeploymentSpecArgs{}})
		value := reflect.ValueOf(deployment.Spec)
		for _, name := range []string{"Template", "Spec", "SecurityContext"} {
			value = value.MethodByName(name).Call(nil)[0]
		}
		library.ExportType(ctx, "type", value.Interface())
		return err
	})
}
