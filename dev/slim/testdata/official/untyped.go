// Untyped arguments hold typed ones, and the engine's references become resources of kinds that are not named.
//
// want: children are *v1.
// want: "containerPort":80
package main

import (
	fmt "fmt"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	yamlv2 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["untyped"] = func(ctx *pulumi.Context) {
		widget := must(apiextensions.NewCustomResource(ctx, "widget", &apiextensions.CustomResourceArgs{
			ApiVersion: pulumi.String("example.com/v1"), Kind: pulumi.String("Widget"),
			OtherFields: kubernetes.UntypedArgs{"ports": []any{corev1.ContainerPortArgs{ContainerPort: pulumi.Int(80)}}},
		}))
		show(ctx, "widget", pulumi.All(widget.Metadata, widget.OtherFields))
		group := must(yamlv2.NewConfigGroup(ctx, "group", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String("{apiVersion: v1, kind: Secret, metadata: {name: a}}")}))
		show(ctx, "children", group.Resources.ApplyT(func(children []any) string { return fmt.Sprintf("children are %T", children[0]) }))
	}
}
