// The manifest program deploys one file.
package main

import (
	"github.com/lazyk8s/lazyk8s/yaml"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		_, err := yaml.NewConfigFile(ctx, "web", &yaml.ConfigFileArgs{File: "app.yaml"})
		return err
	})
}
