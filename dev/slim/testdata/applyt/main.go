// The types of ApplyT's results come from Pulumi's tables.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/dev/slim/testdata/library"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		port := pulumi.Int(80).ToIntOutput()
		ports := port.ApplyT(func(port int) []corev1.ContainerPort { return []corev1.ContainerPort{{ContainerPort: port}} })
		library.ExportType(ctx, "plain", ports)
		library.ExportType(ctx, "args", port.ApplyT(func(int) corev1.TolerationArgs { return corev1.TolerationArgs{} }))
		library.ExportType(ctx, "input", port.ApplyT(func(int) corev1.TolerationInput { return nil }))
		library.ExportType(ctx, "pointer", port.ApplyT(func(int) *corev1.Affinity { return nil }))
		_, err := corev1.NewPod(ctx, "pod", &corev1.PodArgs{Spec: corev1.PodSpecArgs{
			Containers: corev1.ContainerArray{corev1.ContainerArgs{Ports: ports.(corev1.ContainerPortArrayInput)}},
		}})
		return err
	})
}
