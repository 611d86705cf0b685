// The engine's resource references become typed resources, of a kind that is named and of one that is not.
package main

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

const manifest = `
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
---
{apiVersion: v1, kind: Service, metadata: {name: b}}`

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		group, err := yamlv2.NewConfigGroup(ctx, "group", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String(manifest)})
		if err != nil {
			return err
		}
		ctx.Export("types", group.Resources.ApplyT(func(children []any) string { return fmt.Sprintf("%T %T", children...) }))
		ctx.Export("name", group.Resources.ApplyT(func(children []any) pulumi.StringPtrOutput {
			return children[1].(*corev1.Service).Metadata.Name()
		}))
		return nil
	})
}
