// Package scenario holds what the test programs share. It links no API group.
package scenario

import (
	"errors"
	"fmt"
	"slices"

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

// Run runs the program that the setting "scenario" names.
func Run(scenarios map[string]pulumi.RunFunc) {
	pulumi.Run(func(ctx *pulumi.Context) error { return scenarios[config.Require(ctx, "scenario")](ctx) })
}

// Components deploys one component of each kind, and exports their children with their Go types.
func Components(ctx *pulumi.Context) (map[string]kubernetes.Component, error) {
	namespace := pulumi.String(config.Require(ctx, "kubernetes:namespace"))
	chart, directory := pulumi.String("testdata/chart"), pulumi.String("testdata/kustomization")
	files := pulumi.AssetOrArchiveArray{pulumi.NewFileAsset("testdata/values.yaml")}
	inline := pulumi.Map{"greeting": pulumi.String("inline")}

	components := map[string]kubernetes.Component{}
	var errs []error
	add := func(name string) func(kubernetes.Component, error) {
		return func(c kubernetes.Component, err error) { components[name], errs = c, append(errs, err) }
	}
	add("file")(yaml.NewConfigFile(ctx, "file", &yaml.ConfigFileArgs{File: "testdata/bundle.yaml"}))
	add("group")(yaml.NewConfigGroup(ctx, "group", &yaml.ConfigGroupArgs{YAML: []string{"{apiVersion: v1, kind: ConfigMap, metadata: {name: group}}"}}))
	add("file-v2")(yamlv2.NewConfigFile(ctx, "file-v2", &yamlv2.ConfigFileArgs{File: pulumi.String("testdata/plain.yaml")}))
	add("group-v2")(yamlv2.NewConfigGroup(ctx, "group-v2", &yamlv2.ConfigGroupArgs{
		Yaml: pulumi.String("{apiVersion: v1, kind: ConfigMap, metadata: {name: group-v2}, data: {greeting: v2}}"), ResourcePrefix: pulumi.String("prefix"),
	}))
	add("chart-v3")(helmv3.NewChart(ctx, "chart-v3", helmv3.ChartArgs{
		Path: chart, Namespace: namespace, Values: pulumi.Map{"greeting": config.RequireSecret(ctx, "password")},
	}))
	add("chart-v4")(helmv4.NewChart(ctx, "chart-v4", &helmv4.ChartArgs{Chart: chart, Namespace: namespace, ValueYamlFiles: files, Values: inline}))
	add("directory")(kustomize.NewDirectory(ctx, "directory", kustomize.DirectoryArgs{
		Directory: directory,
		Transformations: []yaml.Transformation{func(state map[string]any, _ ...pulumi.ResourceOption) {
			state["metadata"].(map[string]any)["name"] = "transformed"
		}},
	}))
	add("directory-v2")(kustomizev2.NewDirectory(ctx, "directory-v2", &kustomizev2.DirectoryArgs{Directory: directory}))
	_, err := helmv3.NewRelease(ctx, "release", &helmv3.ReleaseArgs{
		Name: pulumi.String("release"), Chart: chart, Namespace: namespace, ValueYamlFiles: files, Values: inline,
	})
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, err
	}

	for name, component := range components {
		ctx.Export(name, pulumi.Unsecret(component.Children().ApplyT(func(children []kubernetes.Child) string {
			var all []string
			for _, child := range children {
				all = append(all, fmt.Sprintf("%s:%T", child.Name, child.Resource))
			}
			return fmt.Sprint(slices.Sorted(slices.Values(all)))
		})))
	}
	return components, nil
}
