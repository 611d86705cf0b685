package main

import (
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	helmv3 "github.com/lazyk8s/lazyk8s/helm/v3"
	helmv4 "github.com/lazyk8s/lazyk8s/helm/v4"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kustomize"
	kustomizev2 "github.com/lazyk8s/lazyk8s/kustomize/v2"
	"github.com/lazyk8s/lazyk8s/yaml"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

var movingChart, kustomization = pulumi.String("testdata/moving"), pulumi.String("testdata/kustomization")

// inline deploys the manifest in the setting "yaml".
func inline(ctx *pulumi.Context) error {
	group, err := yaml.NewConfigGroup(ctx, "inline", &yaml.ConfigGroupArgs{YAML: []string{config.Require(ctx, "yaml")}})
	if err == nil {
		ctx.Export("found", pulumi.Bool(group.GetResource("v1/ConfigMap", "blank", "") != nil))
	}
	return err
}

const movingManifest = `
{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: blank, namespace: null}}`

// beforeMove has the components that the program expands, and an object that depends on two of them.
func beforeMove(ctx *pulumi.Context) error {
	namespace := pulumi.String(config.Require(ctx, "kubernetes:namespace"))
	chart, chartErr := helmv3.NewChart(ctx, "chart", helmv3.ChartArgs{Path: movingChart, Namespace: namespace, ResourcePrefix: "eu"})
	directory, directoryErr := kustomize.NewDirectory(ctx, "directory", kustomize.DirectoryArgs{Directory: kustomization})
	_, groupErr := yaml.NewConfigGroup(ctx, "group", &yaml.ConfigGroupArgs{YAML: []string{movingManifest}})
	if err := errors.Join(chartErr, directoryErr, groupErr); err != nil {
		return err
	}
	return dependent(ctx, chart, directory)
}

// afterMove has the same objects as beforeMove, in the components that the plugin expands.
func afterMove(ctx *pulumi.Context) error {
	namespace := pulumi.String(config.Require(ctx, "kubernetes:namespace"))
	chart, chartErr := helmv4.NewChart(ctx, "chart", &helmv4.ChartArgs{Chart: movingChart, Namespace: namespace, Name: pulumi.String("eu-chart")},
		helmv4.MovedFromV3("eu"))
	directory, directoryErr := kustomizev2.NewDirectory(ctx, "directory", &kustomizev2.DirectoryArgs{Directory: kustomization}, kustomizev2.MovedFromV1(""))
	_, groupErr := yamlv2.NewConfigGroup(ctx, "group", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String(movingManifest)},
		yamlv2.MovedFromV1(""), pulumi.Protect(true))
	if err := errors.Join(chartErr, directoryErr, groupErr); err != nil {
		return err
	}
	return dependent(ctx, chart, directory)
}

func dependent(ctx *pulumi.Context, on ...pulumi.Resource) error {
	fields := kubernetes.UntypedArgs{"metadata": map[string]any{"name": "dependent"}}
	_, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:ConfigMap", "dependent", fields, pulumi.DependsOn(on))
	return err
}

func nullValues(ctx *pulumi.Context) error {
	namespace := pulumi.String(config.Require(ctx, "kubernetes:namespace"))
	values := pulumi.Map{"data": pulumi.Map{"removed": helmv4.Null(), "kept": nil}}
	_, v3Err := helmv3.NewChart(ctx, "v3", helmv3.ChartArgs{Path: movingChart, Namespace: namespace, Values: pulumi.Map{"data": pulumi.Map{"removed": helmv3.Null()}}})
	_, v4Err := helmv4.NewChart(ctx, "v4", &helmv4.ChartArgs{Chart: movingChart, Namespace: namespace, Values: values})
	secret := pulumi.ToSecret(values).(pulumi.MapOutput)
	_, secretErr := helmv4.NewChart(ctx, "secret", &helmv4.ChartArgs{Chart: movingChart, Namespace: namespace, Values: secret})
	_, releaseErr := helmv3.NewRelease(ctx, "release", &helmv3.ReleaseArgs{Name: pulumi.String("release"), Chart: movingChart, Namespace: namespace, Values: secret})
	return errors.Join(v3Err, v4Err, secretErr, releaseErr)
}

// ambientKubeconfig makes a provider that takes its kubeconfig from the environment, and stores it unless "forget" is set.
func ambientKubeconfig(ctx *pulumi.Context) error {
	args := &kubernetes.ProviderArgs{Namespace: pulumi.String(config.Require(ctx, "kubernetes:namespace"))}
	if config.GetBool(ctx, "forget") {
		args.Kubeconfig = pulumi.String("")
	}
	provider, err := kubernetes.NewProvider(ctx, "cluster", args)
	if err == nil {
		_, err = kubernetes.NewResource(ctx, "kubernetes:core/v1:ConfigMap", "settings", nil, pulumi.Provider(provider))
	}
	return err
}
