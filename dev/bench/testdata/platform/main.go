// The platform program uses eight API groups, a Patch and a Helm chart.
package main

import (
	"errors"

	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	autoscalingv2 "github.com/lazyk8s/lazyk8s/autoscaling/v2"
	batchv1 "github.com/lazyk8s/lazyk8s/batch/v1"
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	corev1patch "github.com/lazyk8s/lazyk8s/core/v1/patch"
	helm "github.com/lazyk8s/lazyk8s/helm/v3"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
	metav1patch "github.com/lazyk8s/lazyk8s/meta/v1/patch"
	networkingv1 "github.com/lazyk8s/lazyk8s/networking/v1"
	policyv1 "github.com/lazyk8s/lazyk8s/policy/v1"
	rbacv1 "github.com/lazyk8s/lazyk8s/rbac/v1"
	storagev1 "github.com/lazyk8s/lazyk8s/storage/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		var errs []error
		made := func(_ pulumi.Resource, err error) { errs = append(errs, err) }
		labels := pulumi.StringMap{"app": pulumi.String("web")}
		selector := &metav1.LabelSelectorArgs{MatchLabels: labels}
		pod := &corev1.PodTemplateSpecArgs{
			Metadata: &metav1.ObjectMetaArgs{Labels: labels},
			Spec: &corev1.PodSpecArgs{Containers: corev1.ContainerArray{
				&corev1.ContainerArgs{Name: pulumi.String("web"), Image: pulumi.String("nginx")},
			}},
		}

		made(corev1.NewNamespace(ctx, "web", nil))
		made(appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{
			Spec: &appsv1.DeploymentSpecArgs{Selector: selector, Template: pod},
		}))
		made(autoscalingv2.NewHorizontalPodAutoscaler(ctx, "web", &autoscalingv2.HorizontalPodAutoscalerArgs{
			Spec: &autoscalingv2.HorizontalPodAutoscalerSpecArgs{
				MaxReplicas:    pulumi.Int(5),
				ScaleTargetRef: &autoscalingv2.CrossVersionObjectReferenceArgs{Kind: pulumi.String("Deployment"), Name: pulumi.String("web")},
			},
		}))
		made(batchv1.NewJob(ctx, "migrate", &batchv1.JobArgs{Spec: &batchv1.JobSpecArgs{Template: pod}}))
		made(networkingv1.NewNetworkPolicy(ctx, "web", &networkingv1.NetworkPolicyArgs{
			Spec: &networkingv1.NetworkPolicySpecArgs{PodSelector: selector},
		}))
		made(policyv1.NewPodDisruptionBudget(ctx, "web", &policyv1.PodDisruptionBudgetArgs{
			Spec: &policyv1.PodDisruptionBudgetSpecArgs{Selector: selector, MinAvailable: pulumi.Int(1)},
		}))
		made(rbacv1.NewRole(ctx, "reader", &rbacv1.RoleArgs{
			Rules: rbacv1.PolicyRuleArray{&rbacv1.PolicyRuleArgs{Verbs: pulumi.StringArray{pulumi.String("get")}}},
		}))
		made(storagev1.NewStorageClass(ctx, "fast", &storagev1.StorageClassArgs{Provisioner: pulumi.String("example.com/ssd")}))
		made(corev1patch.NewConfigMapPatch(ctx, "coredns", &corev1patch.ConfigMapPatchArgs{
			Metadata: &metav1patch.ObjectMetaPatchArgs{Name: pulumi.String("coredns")},
			Data:     pulumi.StringMap{"owner": pulumi.String("platform")},
		}))
		made(helm.NewChart(ctx, "ingress", helm.ChartArgs{Path: pulumi.String("chart")}))
		return errors.Join(errs...)
	})
}
