package main

import (
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	helmv3 "github.com/lazyk8s/lazyk8s/helm/v3"
	helmv4 "github.com/lazyk8s/lazyk8s/helm/v4"
	kustomizev2 "github.com/lazyk8s/lazyk8s/kustomize/v2"
	"github.com/lazyk8s/lazyk8s/yaml"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

// fromFiles deploys the folders "classic" and "plugin", and a chart with a subchart. The setting "allow" lets them go missing.
func fromFiles(ctx *pulumi.Context) error {
	allow := config.GetBool(ctx, "allow")
	var opts []pulumi.ResourceOption
	if allow {
		opts = append(opts, yamlv2.AllowEmpty())
	}
	_, classicErr := yaml.NewConfigGroup(ctx, "classic", &yaml.ConfigGroupArgs{Files: []string{"classic/*.yaml"}, AllowEmpty: allow})
	_, pluginErr := yamlv2.NewConfigGroup(ctx, "plugin", &yamlv2.ConfigGroupArgs{Files: pulumi.ToStringArray([]string{"plugin/*.yaml"})}, opts...)
	_, chartErr := helmv3.NewChart(ctx, "chart", helmv3.ChartArgs{Path: pulumi.String("testdata/umbrella"), AllowMissingDependencies: allow})
	return errors.Join(classicErr, pluginErr, chartErr)
}

// renamed has each component that the plugin expands. The setting "step" renames them, and then gives them a parent too.
func renamed(ctx *pulumi.Context) error {
	step, name := config.Get(ctx, "step"), "old"
	chart := &helmv4.ChartArgs{Chart: pulumi.String("testdata/umbrella")}
	var opts []pulumi.ResourceOption
	switch step {
	case "renamed", "release-renamed":
		name, opts = "new", []pulumi.ResourceOption{pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String("old")}})}
	case "moved":
		parent := new(pulumi.ResourceState)
		if err := ctx.RegisterComponentResource("e2e:index:App", "app", parent); err != nil {
			return err
		}
		name, opts = "moved", []pulumi.ResourceOption{pulumi.Parent(parent), pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String("new"), NoParent: pulumi.Bool(true)}})}
	}
	if step == "renamed" || step == "moved" {
		chart.Name = pulumi.String("old")
	}
	_, chartErr := helmv4.NewChart(ctx, name, chart, opts...)
	_, directoryErr := kustomizev2.NewDirectory(ctx, name, &kustomizev2.DirectoryArgs{Directory: kustomization}, opts...)
	_, fileErr := yamlv2.NewConfigFile(ctx, name, &yamlv2.ConfigFileArgs{File: pulumi.String("testdata/plain.yaml")}, opts...)
	_, groupErr := yamlv2.NewConfigGroup(ctx, name, &yamlv2.ConfigGroupArgs{Yaml: pulumi.String("{apiVersion: v1, kind: ConfigMap, metadata: {name: group}}")}, opts...)
	return errors.Join(chartErr, directoryErr, fileErr, groupErr)
}
