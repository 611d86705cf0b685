// This program deploys a manifest. It imports no API group, and so builds in seconds.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/yaml"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		_, err := yaml.NewConfigFile(ctx, "shop", &yaml.ConfigFileArgs{
			File:            "app.yaml",
			Transformations: []yaml.Transformation{forProduction},
		})
		return err
	})
}

func forProduction(state map[string]any, _ ...pulumi.ResourceOption) {
	metadata, _ := state["metadata"].(map[string]any)
	switch {
	case metadata["name"] == "debugging":
		yaml.Omit(state)
	case state["kind"] == "Namespace":
		yaml.SetOptions(state, pulumi.Protect(true))
	}
}
