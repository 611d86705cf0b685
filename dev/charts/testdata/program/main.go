package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	helmv3 "github.com/lazyk8s/lazyk8s/helm/v3"
	helmv4 "github.com/lazyk8s/lazyk8s/helm/v4"
	"github.com/lazyk8s/lazyk8s/kustomize"
	kustomizev2 "github.com/lazyk8s/lazyk8s/kustomize/v2"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) (err error) {
		chart, name, namespace := pulumi.String(config.Get(ctx, "chart")), pulumi.String("web"), pulumi.String("shop")
		var given map[string]any
		if err := config.GetObject(ctx, "values", &given); err != nil {
			return err
		}
		values, repo := pulumi.ToMap(given), pulumi.String(config.Get(ctx, "repo"))
		if password, err := config.TrySecret(ctx, "password"); err == nil {
			values["password"] = password
		}
		switch config.Get(ctx, "component") {
		case "v3":
			_, err = helmv3.NewChart(ctx, "web", helmv3.ChartArgs{Path: chart, Namespace: namespace, Values: values})
		case "v4":
			_, err = helmv4.NewChart(ctx, "web", &helmv4.ChartArgs{
				Chart: chart, Namespace: namespace, Values: values, RepositoryOpts: helmv4.RepositoryOptsArgs{Repo: repo},
			})
		case "moved":
			_, err = helmv4.NewChart(ctx, "web", &helmv4.ChartArgs{Chart: chart, Namespace: namespace, Values: values}, helmv4.MovedFromV3(""))
		case "release":
			_, err = helmv3.NewRelease(ctx, "web", &helmv3.ReleaseArgs{Chart: chart, Name: name, Namespace: namespace, Values: values})
		case "directory":
			_, err = kustomize.NewDirectory(ctx, "web", kustomize.DirectoryArgs{Directory: chart})
		case "directory-v2":
			_, err = kustomizev2.NewDirectory(ctx, "web", &kustomizev2.DirectoryArgs{Directory: chart})
		case "unknown":
			_, err = helmv3.NewChart(ctx, "web", helmv3.ChartArgs{Path: chart, Values: pulumi.Map{"host": pulumi.UnsafeUnknownOutput(nil)}})
		}
		return err
	})
}
