// This program links the API groups and the CRD types that it uses.
package main

import (
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	appsv1patch "github.com/lazyk8s/lazyk8s/apps/v1/patch"
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/dev/e2e/programs/scenario"
	stablev1 "github.com/lazyk8s/lazyk8s/examples/crds/types/stable.example.com/v1"
	stablev1patch "github.com/lazyk8s/lazyk8s/examples/crds/types/stable.example.com/v1/patch"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
	metav1patch "github.com/lazyk8s/lazyk8s/meta/v1/patch"
	"github.com/lazyk8s/lazyk8s/yaml"
)

func main() {
	scenario.Run(map[string]pulumi.RunFunc{"get-and-patch": getAndPatch, "components": components, "typed-crontabs": typedCronTabs})
}

func id(ctx *pulumi.Context, name string) pulumi.ID {
	return pulumi.ID(config.Require(ctx, "kubernetes:namespace") + "/" + name)
}

func getAndPatch(ctx *pulumi.Context) error {
	service, serviceErr := corev1.GetService(ctx, "frontend", id(ctx, "frontend"), nil)
	secret, secretErr := corev1.GetSecret(ctx, "secret", id(ctx, "guestbook-secret"), nil)
	patch, patchErr := appsv1patch.NewDeploymentPatch(ctx, "frontend", &appsv1patch.DeploymentPatchArgs{
		Metadata: metav1patch.ObjectMetaPatchArgs{
			Name:        pulumi.String("frontend"),
			Annotations: pulumi.ToStringMap(map[string]string{"patched-by": "e2e", "pulumi.com/skipAwait": "true"}),
		},
		Spec: appsv1patch.DeploymentSpecPatchArgs{MinReadySeconds: pulumi.Int(7)},
	})
	if err := errors.Join(serviceErr, secretErr, patchErr); err != nil {
		return err
	}
	ctx.Export("clusterIP", service.Spec.ClusterIP())
	ctx.Export("secretData", secret.Data)
	ctx.Export("patchedReplicas", patch.Spec.Replicas())
	return nil
}

func components(ctx *pulumi.Context) error {
	all, err := scenario.Components(ctx)
	if err != nil {
		return err
	}
	if !config.GetBool(ctx, "lookUp") {
		return nil
	}
	namespace := config.Require(ctx, "kubernetes:namespace")
	for _, name := range []string{"group-v2", "chart-v3", "chart-v4"} {
		ctx.Export(name+"-greeting", kubernetes.Lookup[corev1.ConfigMapOutput](all[name], namespace, name).Data().MapIndex(pulumi.String("greeting")))
	}
	ctx.Export("account-uid", kubernetes.Lookup[corev1.ServiceAccountOutput](all["directory-v2"], namespace, "kustomized-account").Metadata().Uid())
	return nil
}

// typedCronTabs runs beside examples/crds, which has the CRD and the CronTab "backup".
func typedCronTabs(ctx *pulumi.Context) error {
	backup, getErr := stablev1.GetCronTab(ctx, "backup", id(ctx, "backup"), nil)
	created, newErr := stablev1.NewCronTab(ctx, "created", &stablev1.CronTabArgs{
		Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("created")},
		Spec:     stablev1.CronTabSpecArgs{Schedule: pulumi.String("@hourly"), Port: pulumi.Int(8080)},
	})
	_, patchErr := stablev1patch.NewCronTabPatch(ctx, "patch", &stablev1patch.CronTabPatchArgs{
		Metadata: metav1patch.ObjectMetaPatchArgs{Name: pulumi.String("backup")},
		Spec:     stablev1patch.CronTabSpecPatchArgs{Port: pulumi.String("metrics")},
	})
	group, groupErr := yaml.NewConfigGroup(ctx, "group", &yaml.ConfigGroupArgs{
		YAML: []string{"{apiVersion: stable.example.com/v1, kind: CronTab, metadata: {name: child}, spec: {schedule: '@daily'}}"},
	})
	if err := errors.Join(getErr, newErr, patchErr, groupErr); err != nil {
		return err
	}
	ctx.Export("lastRun", backup.Status.LastRun())
	ctx.Export("defaultedReplicas", created.Spec.Replicas())
	ctx.Export("port", created.Spec.Port().AsIntOutput())
	ctx.Export("childSchedule", kubernetes.Lookup[stablev1.CronTabOutput](group, "", "child").Spec().Schedule())
	return nil
}
