// This program imports every API group and package yaml, and makes one resource.
package main

import (
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	_ "github.com/lazyk8s/lazyk8s/kubernetes/all"
	_ "github.com/lazyk8s/lazyk8s/yaml"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		_, err := corev1.NewNamespace(ctx, "EDIT", nil)
		return err
	})
}
