// A package that does not import Pulumi looks into a manifest's children.
//
// want: has a spec: true
package main

import (
	fmt "fmt"

	"example.com/infra/reflecting"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["inspected"] = func(ctx *pulumi.Context) {
		file := must(yaml.NewConfigFile(ctx, "file", &yaml.ConfigFileArgs{File: "manifest.yaml"}))
		show(ctx, "has", pulumi.String(fmt.Sprint("has a spec: ", reflecting.Has(file.GetResource("apps/v1/Deployment", "web", ""), "Spec"))))
	}
}
