// A manifest's children get their types from the packages that are linked, named or not.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	_ "github.com/lazyk8s/lazyk8s/apps/v1"
	"github.com/lazyk8s/lazyk8s/dev/slim/testdata/library"
	"github.com/lazyk8s/lazyk8s/yaml"
)

const manifest = `
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: b}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: c}}`

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		group, err := yaml.NewConfigGroup(ctx, "group", &yaml.ConfigGroupArgs{YAML: []string{manifest}})
		if err != nil {
			return err
		}
		for key, child := range group.Resources {
			library.ExportType(ctx, key, child)
			ctx.Export(key+" secret", pulumi.ToSecret(child))
			ctx.Export(key+" among others", pulumi.All(child, pulumi.Any(child)))
			if input, ok := child.(pulumi.Input); ok {
				ctx.Export(key+" itself", input)
			}
		}
		return nil
	})
}
