// This program has a mistake in each place that an object can come from.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	helm "github.com/lazyk8s/lazyk8s/helm/v4"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
	yamlv1 "github.com/lazyk8s/lazyk8s/yaml"
	yaml "github.com/lazyk8s/lazyk8s/yaml/v2"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		if _, err := helm.NewChart(ctx, "cache", &helm.ChartArgs{Chart: pulumi.String("./chart")}); err != nil {
			return err
		}
		if _, err := yaml.NewConfigFile(ctx, "settings", &yaml.ConfigFileArgs{File: pulumi.String("settings.yaml")}); err != nil {
			return err
		}
		account, err := corev1.NewServiceAccount(ctx, "web", &corev1.ServiceAccountArgs{})
		if err != nil {
			return err
		}
		_, err = corev1.NewPod(ctx, "web", &corev1.PodArgs{
			Metadata: metav1.ObjectMetaArgs{
				Labels: pulumi.StringMap{
					"token": pulumi.ToSecret(pulumi.String("hunter2!")).(pulumi.StringOutput),
					"owner": account.Metadata.Uid().Elem(),
				},
			},
			Spec: corev1.PodSpecArgs{
				Containers: corev1.ContainerArray{corev1.ContainerArgs{
					Image: pulumi.String("web"),
					Name:  pulumi.String("Web"),
				}},
			},
		})
		if err != nil {
			return err
		}
		_, err = yamlv1.NewConfigFile(ctx, "limits", &yamlv1.ConfigFileArgs{File: "limits.yaml"})
		return err
	})
}
