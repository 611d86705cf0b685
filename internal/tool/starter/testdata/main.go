package main

import (
	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func main() { pulumi.Run(deploy) }

// deploy declares what the stack holds. Its settings come from Pulumi.STACK.yaml.
func deploy(ctx *pulumi.Context) error {
	labels := pulumi.StringMap{"app": pulumi.String("web")}
	web, err := appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{
		Spec: appsv1.DeploymentSpecArgs{
			Replicas: pulumi.Int(config.RequireInt(ctx, "replicas")),
			Selector: metav1.LabelSelectorArgs{MatchLabels: labels},
			Template: corev1.PodTemplateSpecArgs{
				Metadata: metav1.ObjectMetaArgs{Labels: labels},
				Spec: corev1.PodSpecArgs{Containers: corev1.ContainerArray{
					corev1.ContainerArgs{Name: pulumi.String("web"), Image: pulumi.String("nginx:1.27")},
				}},
			},
		},
	})
	if err != nil {
		return err
	}
	ctx.Export("name", web.Metadata.Name())
	return nil
}
