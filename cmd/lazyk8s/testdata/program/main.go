package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	helm "github.com/lazyk8s/lazyk8s/helm/v3"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/yaml"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		first, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:Service", "first", nil)
		if err != nil {
			return err
		}
		switch config.Get(ctx, "scenario") {
		case "manifests":
			_, v1 := yaml.NewConfigGroup(ctx, "v1", &yaml.ConfigGroupArgs{YAML: []string{"{apiVersion: v1, kind: Namespace, metadata: {name: from-v1}}"}})
			_, v2 := yamlv2.NewConfigGroup(ctx, "v2", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String("{apiVersion: v1, kind: ConfigMap, metadata: {name: from-v2}, data: {a: 'yes'}}")})
			return errors.Join(v1, v2)
		case "live":
			uid := first.(*kubernetes.GenericResource).Metadata.Uid()
			_, err = kubernetes.NewResource(ctx, "kubernetes:core/v1:ConfigMap", "second", pulumi.Map{"data": pulumi.Map{"uid": uid}})
		case "chart":
			_, err = helm.NewChart(ctx, "proxy", helm.ChartArgs{Repo: pulumi.String("https://example.com")})
		case "require":
			config.New(ctx, "").Require("size")
		case "derived":
			err = derived(ctx, first.(*kubernetes.GenericResource))
		case "supplied":
			err = supplied(ctx)
		case "skipped":
			err = skipped(ctx)
		case "harmless":
			err = harmless(ctx)
		case "waiting":
			err = waiting(ctx)
		case "unmarked":
			err = unmarked(ctx)
		case "quoted":
			err = ctx.RegisterRemoteComponentResource("eks:index:Cluster", config.Require(ctx, "login"), nil, new(struct{ pulumi.ResourceState }))
		case "fail":
			err = errors.New("the program's own error")
		case "hang":
			fmt.Println("hanging as", os.Getpid())
			time.Sleep(time.Hour)
		}
		return err
	})
}
