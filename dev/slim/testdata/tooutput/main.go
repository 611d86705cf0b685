// pulumi.ToOutput picks an Output type by a value's own, and calls methods by name on the Args inside it.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/dev/slim/testdata/library"
	"github.com/lazyk8s/lazyk8s/kubernetes"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		spec := pulumi.ToOutput(corev1.PodSpecArgs{SecurityContext: corev1.PodSecurityContextArgs{RunAsUser: pulumi.Int(7)}})
		ctx.Export("spec", spec)
		library.ExportType(ctx, "args", spec)
		library.ExportType(ctx, "field", pulumi.ToOutput(corev1.Container{}.LivenessProbe))
		secret, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:Secret", "secret", nil)
		library.ExportType(ctx, "resource", pulumi.ToOutput(secret))
		return err
	})
}
