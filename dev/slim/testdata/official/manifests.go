// The hand-written readers of manifests name every kind, and make each by its token.
//
// want: apps/v1/Deployment::web is *v1.Deployment
// want: "publishNotReadyAddresses":true
// want: "type":"kubernetes:example.com/v1:Widget"
// want: "type":"kubernetes:batch/v1:Job"
// want: "type":"kubernetes:policy/v1:PodDisruptionBudget"
package main

import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v3"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/kustomize"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["manifests"] = func(ctx *pulumi.Context) {
		file := must(yaml.NewConfigFile(ctx, "file", &yaml.ConfigFileArgs{
			File: "manifest.yaml", Transformations: []yaml.Transformation{func(state map[string]any, _ ...pulumi.ResourceOption) { state["a"] = 1 }},
		}))
		for key, child := range file.Resources {
			show(ctx, key, child)
		}
		show(ctx, "spec", file.GetResource("v1/Service", "web", "").(*corev1.Service).Spec)
		show(ctx, "chart", must(helm.NewChart(ctx, "chart", helm.ChartArgs{Path: pulumi.String("chart")})).Resources)
		show(ctx, "directory", pulumi.Any(must(kustomize.NewDirectory(ctx, "directory", kustomize.DirectoryArgs{Directory: pulumi.String(".")})).Resources))
	}
}
