package sdktest

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/apiextensions"
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/yaml"
)

func TestAFieldNewerThanThePluginIsRefused(t *testing.T) {
	type constructor func(*pulumi.Context, ...pulumi.ResourceOption) error
	typed := func(spec corev1.PodSpecPtrInput) constructor {
		return func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) error {
			_, err := corev1.NewPod(ctx, "pod", &corev1.PodArgs{Spec: spec}, opts...)
			return err
		}
	}
	isolated, no := "Isolated", false
	spec := kubernetes.UntypedArgs{"spec": map[string]string{"podNetwork": isolated}}
	forms := map[string]constructor{
		"args: spec.podNetwork":   typed(corev1.PodSpecArgs{PodNetwork: pulumi.String(isolated)}),
		"secret: spec.podNetwork": typed(&corev1.PodSpecArgs{PodNetwork: pulumi.ToSecret(isolated).(pulumi.StringOutput)}),
		"output: spec.containers[1].hostCgroupNamespace": typed(corev1.PodSpecArgs{
			Containers: pulumi.ToOutput([]corev1.Container{{Name: "a"}, {Name: "b", HostCgroupNamespace: &no}}).(corev1.ContainerArrayOutput),
		}),
		"token: spec.podNetwork": func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) error {
			_, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:PodPatch", "pod", spec, opts...)
			return err
		},
		"custom: spec.podNetwork": func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) error {
			args := &apiextensions.CustomResourceArgs{ApiVersion: pulumi.String("v1"), Kind: pulumi.String("Pod"), OtherFields: spec}
			_, err := apiextensions.NewCustomResource(ctx, "pod", args, opts...)
			return err
		},
		"manifest: spec.scheduling": func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) error {
			args := &yaml.ConfigGroupArgs{YAML: []string{"{apiVersion: apps/v1, kind: Deployment, metadata: {name: pod}, spec: {scheduling: {}}}"}}
			_, err := yaml.NewConfigGroup(ctx, "group", args, opts...)
			return err
		},
	}
	for form, create := range forms {
		_, field, _ := strings.Cut(form, ": ")
		for _, c := range []struct {
			version, providerVersion string
			inherited, sent          bool
		}{
			{}, {version: "4.34.9"}, {version: "4.35.0", sent: true},
			{providerVersion: "4.35.0", sent: true}, {providerVersion: "v5.0.0", inherited: true, sent: true},
			{version: "4.35.0", providerVersion: "4.34.2"},
		} {
			recorder := new(mocks.Recorder)
			err := recorder.Run(func(ctx *pulumi.Context) error {
				var opts []pulumi.ResourceOption
				if c.providerVersion != "" {
					provider, err := kubernetes.NewProvider(ctx, "cluster", nil, pulumi.Version(c.providerVersion))
					if opts = append(opts, pulumi.Provider(provider)); err != nil {
						return err
					}
				}
				if c.inherited {
					parent := new(pulumi.ResourceState)
					if err := ctx.RegisterComponentResource("a:b:C", "parent", parent, opts...); err != nil {
						return err
					}
					opts = []pulumi.ResourceOption{pulumi.Parent(parent)}
				}
				if c.version != "" {
					opts = append(opts, pulumi.Version(c.version))
				}
				return create(ctx, opts...)
			})
			sent := strings.Contains(strings.Join(recorder.Names(), " "), "pod")
			if sent != c.sent || sent != (err == nil) || !sent && !strings.Contains(err.Error(), field+" is new in Kubernetes 1.38") {
				t.Errorf("%s with %+v: sent is %t, and the error is %v", form, c, sent, err)
			}
		}
	}
	unset := corev1.PodSpecArgs{PodNetwork: pulumi.ToOutput((*string)(nil)).(pulumi.StringPtrOutput), NodeSelector: pulumi.StringMap{"podNetwork": pulumi.String("a")}}
	mocks.Run(t, func(ctx *pulumi.Context) error { return typed(unset)(ctx) })
}
