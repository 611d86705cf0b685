// This program deploys objects that are written with the types of k8s.io/api. It is
// in the nested module because the SDK itself does not depend on those.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8scorev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	k8smetav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/kubernetes/native"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	scheme := runtime.NewScheme()
	if err := k8scorev1.AddToScheme(scheme); err != nil {
		return err
	}
	_, err := native.NewResource(ctx, "login", &k8scorev1.Secret{
		ObjectMeta: k8smetav1.ObjectMeta{Name: "login"},
		Data:       map[string][]byte{"user": []byte("admin")},
	}, scheme)
	if err != nil {
		return err
	}

	spec := k8scorev1.PodSpec{
		Containers: []k8scorev1.Container{{
			Name: "worker", Image: "busybox",
			Resources: k8scorev1.ResourceRequirements{Limits: k8scorev1.ResourceList{"memory": resource.MustParse("64Mi")}},
		}},
		Volumes: []k8scorev1.Volume{{Name: "scratch", VolumeSource: k8scorev1.VolumeSource{EmptyDir: &k8scorev1.EmptyDirVolumeSource{}}}},
	}
	pod, err := corev1.NewPod(ctx, "worker", &corev1.PodArgs{Spec: native.Input[corev1.PodSpecOutput](spec)})
	if err != nil {
		return err
	}
	ctx.Export("memoryBytes", native.DecodeOutput[k8scorev1.PodSpec](pod.Spec).ApplyT(func(live k8scorev1.PodSpec) int {
		return int(live.Containers[0].Resources.Limits.Memory().Value())
	}))
	return nil
}
