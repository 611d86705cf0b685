// Each value of the setting "case" makes one mistake that only a program can make. dev/e2e deploys it too, and then sets "edited".
package main

import (
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	corev1patch "github.com/lazyk8s/lazyk8s/core/v1/patch"
	helmv3 "github.com/lazyk8s/lazyk8s/helm/v3"
	helmv4 "github.com/lazyk8s/lazyk8s/helm/v4"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
)

var (
	labels    = pulumi.StringMap{"app": pulumi.String("web")}
	skipAwait = pulumi.StringMap{"pulumi.com/skipAwait": pulumi.String("true")}
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) (err error) {
	named := metav1.ObjectMetaArgs{Name: pulumi.String("site")}
	var data pulumi.StringMap
	var address pulumi.StringPtrInput
	if config.GetBool(ctx, "edited") {
		data, address = labels, pulumi.String("None")
	}
	switch name := config.Require(ctx, "case"); name {
	case "dev":
		return deploy(ctx, pulumi.String("a"), 1)
	case "prod":
		return deploy(ctx, pulumi.String("a"), -1)
	case "broken":
		return errors.New("this stack is broken")
	case "output", "autonamed", "constant":
		if name == "autonamed" {
			named.Name = nil
		}
		site, err := corev1.NewConfigMap(ctx, "site", &corev1.ConfigMapArgs{Metadata: named, Data: data})
		if err != nil {
			return err
		} else if name == "constant" {
			return deploy(ctx, named.Name, 1, pulumi.DependsOn([]pulumi.Resource{site}))
		}
		return deploy(ctx, site.Metadata.Name(), 1)
	case "wait", "skip-await", "named-service", "address", "apply":
		metadata := metav1.ObjectMetaArgs{}
		if name == "named-service" {
			metadata = named
		}
		if metadata.Annotations = skipAwait; name == "wait" {
			metadata.Annotations = pulumi.StringMap{"pulumi.com/timeoutSeconds": pulumi.String("2")}
		}
		service, err := corev1.NewService(ctx, "site", &corev1.ServiceArgs{Metadata: metadata, Spec: corev1.ServiceSpecArgs{
			ClusterIP: address, Selector: labels, Ports: corev1.ServicePortArray{corev1.ServicePortArgs{Port: pulumi.Int(80)}},
		}})
		switch {
		case err != nil:
			return err
		case name == "address":
			return deploy(ctx, service.Spec.ClusterIP(), 1)
		case name == "apply":
			_, err = helmv3.NewChart(ctx, "late", helmv3.ChartArgs{Path: pulumi.String("twice"), Values: pulumi.Map{"a": service.Status}})
			return err
		}
		return deploy(ctx, service.Metadata.Name(), 1)
	case "repeated":
		return deploy(ctx, nil, 1)
	case "patch":
		_, err = corev1patch.NewConfigMapPatch(ctx, "site", &corev1patch.ConfigMapPatchArgs{Data: labels})
	case "list":
		_, err = corev1.NewConfigMapList(ctx, "site", &corev1.ConfigMapListArgs{Items: corev1.ConfigMapTypeArray{corev1.ConfigMapTypeArgs{Metadata: named}}})
	case "log":
		err = ctx.Log.Warn("take care", nil)
	case "twice-v3":
		_, err = helmv3.NewChart(ctx, "a", helmv3.ChartArgs{Path: pulumi.String("twice")})
	case "twice-v4":
		_, err = helmv4.NewChart(ctx, "a", &helmv4.ChartArgs{Chart: pulumi.String("./twice"), Namespace: pulumi.String("shop")})
	case "hook":
		hook := pulumi.Map{"annotations": pulumi.Map{"helm.sh/hook": pulumi.String("pre-install")}}
		_, err = helmv4.NewChart(ctx, "a", &helmv4.ChartArgs{Chart: pulumi.String("./twice"), Values: hook})
	}
	return err
}

// deploy repeats its environment variable if that has no value.
func deploy(ctx *pulumi.Context, site pulumi.StringPtrInput, replicas int, opts ...pulumi.ResourceOption) error {
	env := corev1.EnvVarArray{corev1.EnvVarArgs{Name: pulumi.String("SITE"), Value: site}}
	if site == nil {
		env = append(env, env...)
	}
	_, err := appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{Metadata: metav1.ObjectMetaArgs{Annotations: skipAwait}, Spec: appsv1.DeploymentSpecArgs{
		Replicas: pulumi.Int(replicas),
		Selector: metav1.LabelSelectorArgs{MatchLabels: labels},
		Template: corev1.PodTemplateSpecArgs{Metadata: metav1.ObjectMetaArgs{Labels: labels}, Spec: corev1.PodSpecArgs{
			Containers: corev1.ContainerArray{corev1.ContainerArgs{Name: pulumi.String("web"), Image: pulumi.String("web"), Env: env}},
		}},
	}}, opts...)
	return err
}
