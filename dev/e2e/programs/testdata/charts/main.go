package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	helmv3 "github.com/lazyk8s/lazyk8s/helm/v3"
	helmv4 "github.com/lazyk8s/lazyk8s/helm/v4"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kustomize"
	kustomizev2 "github.com/lazyk8s/lazyk8s/kustomize/v2"
	"github.com/lazyk8s/lazyk8s/yaml"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	namespace, other := pulumi.String(config.Require(ctx, "kubernetes:namespace")), pulumi.String(config.Require(ctx, "other"))
	shop, yes := pulumi.String("shop"), pulumi.Bool(true)
	values := pulumi.Map{"password": config.RequireSecret(ctx, "password"), "cache": pulumi.Map{"size": pulumi.Int(25000000)}}
	withNull := pulumi.Map{"password": values["password"], "limits": pulumi.Map{"memory": helmv4.Null()}}
	files := pulumi.AssetOrArchiveArray{pulumi.NewFileAsset("prod.yaml")}
	provider, err := kubernetes.NewProvider(ctx, "other", &kubernetes.ProviderArgs{Namespace: other})

	errs := []error{err}
	// export records the order of a component's children.
	export := func(name string) func(kubernetes.Component, error) {
		return func(component kubernetes.Component, err error) {
			if errs = append(errs, err); err == nil {
				ctx.Export(name, pulumi.Unsecret(component.Children().ApplyT(func(all []kubernetes.Child) string { return fmt.Sprint(all) })))
			}
		}
	}
	label := func(state map[string]any, _ ...pulumi.ResourceOption) {
		state["metadata"].(map[string]any)["labels"] = map[string]any{"transformed": "true"}
	}
	annotate := pulumi.Transforms([]pulumi.ResourceTransform{func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		if args.Type == "kubernetes:core/v1:ServiceAccount" {
			args.Props["automountServiceAccountToken"] = pulumi.Bool(false)
		}
		return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
	}})

	// Only this chart has the CRDs, since two resources cannot own them.
	export("v4")(helmv4.NewChart(ctx, "v4", &helmv4.ChartArgs{
		Chart: shop, Values: pulumi.Map{"widget": yes, "password": values["password"]}, ValueYamlFiles: files, SkipAwait: yes,
	}, annotate))
	export("v4-provider")(helmv4.NewChart(ctx, "v4-provider", &helmv4.ChartArgs{
		Chart: shop, Name: pulumi.String("named"), Values: withNull, SkipCrds: yes, SkipAwait: yes, ResourcePrefix: pulumi.String("prefix"),
		PostRenderer: helmv4.PostRendererArgs{Command: pulumi.String("sed"), Args: pulumi.ToStringArray([]string{"s/nginx/httpd/"})},
	}, pulumi.Provider(provider)))
	export("v3")(helmv3.NewChart(ctx, "v3", helmv3.ChartArgs{Path: shop, Values: withNull, SkipCRDRendering: yes, SkipAwait: yes}))
	export("v3-options")(helmv3.NewChart(ctx, "v3-options", helmv3.ChartArgs{
		Path: shop, Namespace: other, Values: values, SkipCRDRendering: yes, SkipAwait: yes, IncludeTestHookResources: yes, ResourcePrefix: "prefix",
		KubeVersion: pulumi.String("1.28.1"), APIVersions: pulumi.ToStringArray([]string{"example.com/v1"}), Transformations: []yaml.Transformation{label},
	}))

	export("directory")(kustomize.NewDirectory(ctx, "directory", kustomize.DirectoryArgs{
		Directory: pulumi.String("overlay"), ResourcePrefix: "prefix", Transformations: []yaml.Transformation{label},
	}))
	export("directory-v2")(kustomizev2.NewDirectory(ctx, "directory-v2", &kustomizev2.DirectoryArgs{Directory: pulumi.String("overlay"), Namespace: other}, annotate))

	release, err := helmv3.NewRelease(ctx, "release", &helmv3.ReleaseArgs{
		Chart: shop, Name: pulumi.String("release"), Namespace: namespace, Values: values, SkipCrds: yes, SkipAwait: yes,
	})
	if err == nil {
		s := release.Status
		ctx.Export("release", pulumi.Sprintf("%s %s %s %s %s", s.Name().Elem(), s.Namespace().Elem(), s.Chart().Elem(), s.Version().Elem(), s.AppVersion().Elem()))
	}
	return errors.Join(append(errs, err)...)
}
