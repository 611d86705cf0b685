package sdktest

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	corev1patch "github.com/lazyk8s/lazyk8s/core/v1/patch"
	cronbeta "github.com/lazyk8s/lazyk8s/examples/crds/types/stable.example.com/v1beta1"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
)

func second[T any](_ T, err error) error { return err }

func TestMissingRequiredInputIsNamed(t *testing.T) {
	for _, args := range []*appsv1.ControllerRevisionArgs{nil, {}, {Data: (*pulumi.Int)(nil)}} {
		recorder := new(mocks.Recorder)
		err := recorder.Run(func(ctx *pulumi.Context) error { return second(appsv1.NewControllerRevision(ctx, "old", args)) })
		if err == nil || !strings.Contains(err.Error(), `"old": missing required input Data`) || len(recorder.Resources) != 0 {
			t.Errorf("args %#v: %v", args, err)
		}
	}
}

func TestUnsetZeroAndEmptyStayDistinct(t *testing.T) {
	recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
		return second(appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{
			Metadata: (*metav1.ObjectMetaArgs)(nil),
			Spec: appsv1.DeploymentSpecArgs{
				Replicas: pulumi.Int(0),
				Template: corev1.PodTemplateSpecArgs{Spec: corev1.PodSpecArgs{
					Tolerations:  corev1.TolerationArray{},
					NodeSelector: pulumi.StringMap(nil),
					Volumes:      corev1.VolumeArray{corev1.VolumeArgs{EmptyDir: corev1.EmptyDirVolumeSourceArgs{}}},
				}},
			},
		}))
	})
	type m = map[string]any
	want := resource.NewPropertyMapFromMap(m{"apiVersion": "apps/v1", "kind": "Deployment", "spec": m{
		"replicas": 0,
		"template": m{"spec": m{"tolerations": []any{}, "volumes": []any{m{"emptyDir": m{}}}}},
	}})
	if got := recorder.Resources[0].Inputs; got.Diff(want) != nil || !reflect.DeepEqual(got.Mappable(), want.Mappable()) {
		t.Errorf("sent %v, want %v", got, want)
	}
}

func TestSecretsAreMarkedAndArgumentsKept(t *testing.T) {
	data := pulumi.StringMap{"password": pulumi.String("hunter2")}
	args := &corev1.SecretArgs{StringData: data, Kind: pulumi.String("Wrong")}
	opts := append(make([]pulumi.ResourceOption, 0, 8), pulumi.Version("4.1.0"))
	recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
		if _, err := corev1.NewSecret(ctx, "secret", args, opts...); err != nil {
			return err
		}
		if _, err := corev1.GetSecret(ctx, "read", pulumi.ID("default/read"), nil, opts...); err != nil {
			return err
		}
		return second(corev1patch.NewSecretPatch(ctx, "patch", &corev1patch.SecretPatchArgs{StringData: data}, opts...))
	})
	if !reflect.DeepEqual(args, &corev1.SecretArgs{StringData: data, Kind: pulumi.String("Wrong")}) || opts[:2][1] != nil {
		t.Errorf("the caller's args or options changed: %#v", args)
	}
	secretFields := []string{"data", "stringData"}
	for _, name := range []string{"secret", "patch"} {
		r := recorder.Named(t, name)
		if !r.Inputs["stringData"].IsSecret() || r.Inputs["kind"].StringValue() != "Secret" || r.Inputs.HasValue("data") {
			t.Errorf("%s sent %v", name, r.Inputs)
		}
		if r.RegisterRPC.GetVersion() != "4.1.0" || !slices.Equal(r.RegisterRPC.GetAdditionalSecretOutputs(), secretFields) {
			t.Errorf("%s has version %s and secret outputs %v", name, r.RegisterRPC.GetVersion(), r.RegisterRPC.GetAdditionalSecretOutputs())
		}
	}
	if got := recorder.Named(t, "read").ReadRPC.GetAdditionalSecretOutputs(); !slices.Equal(got, secretFields) {
		t.Errorf("Get keeps %v secret", got)
	}
}

func TestProviderDefaultsComeFromTheEnvironment(t *testing.T) {
	t.Setenv("KUBECONFIG", "/from/env")
	t.Setenv("PULUMI_K8S_DELETE_UNREACHABLE", "true")
	t.Setenv("PULUMI_K8S_ENABLE_PATCH_FORCE", "perhaps")
	t.Setenv("PULUMI_K8S_CLIENT_BURST", "7")
	inputs := mocks.Run(t, func(ctx *pulumi.Context) error {
		return second(kubernetes.NewProvider(ctx, "cluster", &kubernetes.ProviderArgs{
			Kubeconfig:         pulumi.String("given"),
			KubeClientSettings: kubernetes.KubeClientSettingsArgs{},
		}))
	}).Resources[0].Inputs.Mappable()
	want := map[string]any{"kubeconfig": "given", "deleteUnreachable": true, "kubeClientSettings": map[string]any{"burst": 7.0}}
	if !reflect.DeepEqual(inputs, want) {
		t.Errorf("sent %v, want %v", inputs, want)
	}
}

func TestNewResourceNamesABadToken(t *testing.T) {
	for _, token := range []string{
		"", "Deployment", "aws:s3/bucket:Bucket", "kubernetes:apps/v1", "kubernetes:apps/v1:Deploymnet", "kubernetes:aps/v1:Deployment",
		"kubernetes:apps/v1:A:B", "kubernetes:helm.sh/v3:Release", "kubernetes:yaml/v2:ConfigFile", "kubernetes:example.com:Widget",
	} {
		err := new(mocks.Recorder).Run(func(ctx *pulumi.Context) error { return second(kubernetes.NewResource(ctx, token, "x", nil)) })
		if err == nil || !strings.Contains(err.Error(), `"`+token+`"`) {
			t.Errorf("token %q: %v", token, err)
		}
	}
}

func TestOtherFieldsAreSent(t *testing.T) {
	args := &cronbeta.CronTabArgs{OtherFields: pulumi.Map{"spec": pulumi.String("kept")}} //nolint:staticcheck // The example's open version is deprecated.
	recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
		if _, err := kubernetes.NewResource(ctx, "kubernetes:stable.example.com/v1beta1:CronTab", "by-token", args); err != nil {
			return err
		}
		if _, err := cronbeta.NewCronTab(ctx, "repeats", &cronbeta.CronTabArgs{OtherFields: pulumi.Map{"kind": pulumi.String("x")}}); err == nil { //nolint:staticcheck // As above.
			t.Error("OtherFields may repeat a field")
		}
		return second(cronbeta.NewCronTab(ctx, "typed", args)) //nolint:staticcheck // As above.
	})
	want := map[string]any{"apiVersion": "stable.example.com/v1beta1", "kind": "CronTab", "spec": "kept"}
	for _, name := range []string{"by-token", "typed"} {
		if got := recorder.Named(t, name).Inputs.Mappable(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s sent %v", name, got)
		}
	}
}

func TestIndexOutOfRangeIsAnError(t *testing.T) {
	ports := corev1.ContainerPortArray{corev1.ContainerPortArgs{}}.ToContainerPortArrayOutput()
	for _, index := range []int{-1, 1} {
		if _, err := mocks.Await(ports.Index(pulumi.Int(index))); err == nil || !strings.Contains(err.Error(), "out of range") {
			t.Errorf("index %d: %v", index, err)
		}
	}
}
