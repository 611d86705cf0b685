// The web program makes a Deployment and a Service, and reads two outputs.
package main

import (
	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		labels := pulumi.StringMap{"app": pulumi.String("web")}
		deployment, err := appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{
			Spec: &appsv1.DeploymentSpecArgs{
				Replicas: pulumi.Int(2),
				Selector: &metav1.LabelSelectorArgs{MatchLabels: labels},
				Template: &corev1.PodTemplateSpecArgs{
					Metadata: &metav1.ObjectMetaArgs{Labels: labels},
					Spec: &corev1.PodSpecArgs{Containers: corev1.ContainerArray{
						&corev1.ContainerArgs{Name: pulumi.String("web"), Image: pulumi.String("nginx")},
					}},
				},
			},
		})
		if err != nil {
			return err
		}
		service, err := corev1.NewService(ctx, "web", &corev1.ServiceArgs{
			Spec: &corev1.ServiceSpecArgs{
				Selector: labels,
				Ports:    corev1.ServicePortArray{&corev1.ServicePortArgs{Port: pulumi.Int(80)}},
			},
		})
		if err != nil {
			return err
		}
		ctx.Export("name", deployment.Metadata.Name())
		ctx.Export("ip", service.Spec.ClusterIP())
		return nil
	})
}
