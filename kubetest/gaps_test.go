package kubetest_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/kubetest"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
)

func newConfigMap(ctx *pulumi.Context, name string, data map[string]string) error {
	_, err := corev1.NewConfigMap(ctx, name, &corev1.ConfigMapArgs{Data: pulumi.ToStringMap(data)})
	return err
}

func expectError(t *testing.T, program pulumi.RunFunc, options kubetest.Options, want string) {
	t.Helper()
	if _, err := kubetest.Try(t, program, options); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestASkippedApplierFailsTheTest(t *testing.T) {
	late := func(ctx *pulumi.Context) error {
		network, err := pulumi.NewStackReference(ctx, "network", nil)
		for name, output := range map[string]pulumi.StringOutput{"a": pulumi.String("x").ToStringOutput(), "b": network.GetStringOutput(pulumi.String("vpc"))} {
			ctx.Export(name, output.ApplyT(func(string) (bool, error) { return true, newConfigMap(ctx, name, nil) }))
		}
		return err
	}
	expectError(t, late, kubetest.Options{}, "gaps_test.go:36: Pulumi skips")
	if stack := kubetest.Run(t, late, kubetest.Options{AllowUnknown: true}); len(stack.Objects) != 1 || len(stack.Warnings) != 1 {
		t.Errorf("got %v, with the warnings %q", stack.Objects, stack.Warnings)
	}
	supplied := map[kubetest.Key]map[string]any{{Type: "pulumi:pulumi:StackReference", Name: "network"}: {"outputs": map[string]any{"vpc": "v"}}}
	kubetest.Run(t, late, kubetest.Options{Outputs: supplied}).Object("ConfigMap", "", "b")

	kubetest.Run(t, func(ctx *pulumi.Context) error {
		if ctx.Stack() == "prod" {
			pulumi.String("x").ToStringOutput().ApplyT(func(name string) (bool, error) { return true, newConfigMap(ctx, name, nil) })
		}
		return newConfigMap(ctx, "a", nil)
	}, kubetest.Options{})
}

func TestRequireInsideAnApplierIsAnError(t *testing.T) {
	late := func(ctx *pulumi.Context) error {
		ctx.Export("x", pulumi.String("x").ToStringOutput().ApplyT(func(string) string { return config.Require(ctx, "size") }))
		return nil
	}
	expectError(t, late, kubetest.Options{}, "size is required")
	if got := kubetest.Run(t, late, kubetest.Options{Config: map[string]string{"size": "3"}}).Exports["x"]; got != "3" {
		t.Errorf("got %v", got)
	}

	const prefix = "pool"
	expectError(t, func(ctx *pulumi.Context) error {
		settings := config.New(ctx, "")
		ctx.Export("x", pulumi.String("x").ToStringOutput().ApplyT(func(string) int { return settings.RequireInt(prefix + "Size") }))
		return nil
	}, kubetest.Options{Secrets: map[string]string{"poolSize": "hunter2"}}, "poolSize does not have the type")
}

func TestAProgramThatWaitsForItselfIsAnError(t *testing.T) {
	expectError(t, func(ctx *pulumi.Context) error {
		own, resolve, _ := ctx.NewOutput()
		after := own.ApplyT(func(r any) []pulumi.Resource { return []pulumi.Resource{r.(pulumi.Resource)} }).(pulumi.ResourceArrayOutput)
		settings, err := corev1.NewConfigMap(ctx, "a", nil, pulumi.DependsOnInputs(after))
		resolve(settings)
		return err
	}, kubetest.Options{}, `never start: kubernetes:core/v1:ConfigMap "a".`)
}

func TestServerDefaultsAreTheServersOrUnknown(t *testing.T) {
	exports := kubetest.Run(t, func(ctx *pulumi.Context) error {
		service, err := corev1.NewService(ctx, "web", &corev1.ServiceArgs{Spec: corev1.ServiceSpecArgs{}})
		ctx.Export("affinity", service.Spec.SessionAffinity())
		ctx.Export("family", service.Spec.IpFamilies().Index(pulumi.Int(0)))
		return err
	}, kubetest.Options{}).Exports
	if got := fmt.Sprint(exports); got != "map[affinity:None family:<nil>]" {
		t.Errorf("got %s", got)
	}
}

var withPassword = kubetest.Options{Secrets: map[string]string{"password": "hunter2"}}

func TestYAMLMasksWhatLostItsMark(t *testing.T) {
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		password := config.Require(ctx, "password")
		_, err := corev1.NewSecret(ctx, "keys", &corev1.SecretArgs{StringData: pulumi.StringMap{password: pulumi.String("x")}})
		return errors.Join(err,
			newConfigMap(ctx, "a", map[string]string{"sum": fmt.Sprintf("%x", sha256.Sum256([]byte(password))), "level": "info"}),
			newConfigMap(ctx, "for-"+password, map[string]string{"level": "debug"}))
	}, withPassword)
	got := stack.YAML() + fmt.Sprint(stack.Objects)
	for _, want := range []string{"  level: info\n  sum: '[secret]'\n", "  name: '[secret]'\ndata:\n  level: debug\n", "stringData: '[secret]'", `of resource "[secret]"`} {
		if !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Fatalf("want %q and no password in\n%s", want, got)
		}
	}
	if stack.Object("ConfigMap", "", "a").IsSecret("data") {
		t.Error("IsSecret hides that Pulumi would store the hash in clear")
	}
}

func TestAProgramThatRefusesStandInsIsMaskedWhole(t *testing.T) {
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		if err := newConfigMap(ctx, "before", map[string]string{"level": "info"}); config.Require(ctx, "password") != "hunter2" {
			return errors.Join(err, errors.New("wrong password"))
		}
		return newConfigMap(ctx, "after", map[string]string{"level": "debug"})
	}, withPassword)
	if got := stack.YAML(); !strings.Contains(fmt.Sprint(stack.Warnings), "in place of project:password") || !strings.Contains(got, "level: info") || !strings.Contains(got, "kind: ConfigMap\nmetadata: '[secret]'\ndata: '[secret]'\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestGoldenFilesOfEarlierReleasesPass(t *testing.T) {
	t.Setenv("KUBETEST_UPDATE", "")
	program := func(ctx *pulumi.Context) error {
		_, err := corev1.NewConfigMap(ctx, "a", &corev1.ConfigMapArgs{
			Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("a")},
			Data:     pulumi.StringMap{"marked": config.RequireSecret(ctx, "password"), "plain": pulumi.String(config.Require(ctx, "password"))},
		})
		return err
	}
	for data, passes := range map[string]bool{
		"marked: [secret]\n  plain: hunter2": true, "marked: '[secret]'\n  plain: hunter2": true, "marked: '[secret]'\n  plain: other": false,
	} {
		path := filepath.Join(t.TempDir(), "golden.yaml")
		if err := os.WriteFile(path, []byte("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  "+data+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if failure := failureOf(program, withPassword, func(s *kubetest.Stack) { s.Golden(path) }); (failure == "") != passes {
			t.Errorf("with %q, the failure is %q", data, failure)
		}
	}
}

func TestAPanicOverAStandInMasksTheRest(t *testing.T) {
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		if config.Require(ctx, "password") != "hunter2" {
			panic("wrong password")
		}
		return newConfigMap(ctx, "after", map[string]string{"level": "debug"})
	}, withPassword)
	if got := stack.YAML(); !strings.Contains(got, "data: '[secret]'\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestAnOutputThatASuppliedComponentLacksIsAGap(t *testing.T) {
	const token = "eks:index:Cluster"
	expectError(t, func(ctx *pulumi.Context) error {
		var cluster struct {
			pulumi.ResourceState
			Endpoint pulumi.StringOutput `pulumi:"endpoint"`
		}
		err := ctx.RegisterRemoteComponentResource(token, "main", nil, &cluster)
		cluster.Endpoint.ApplyT(func(string) (bool, error) { return true, newConfigMap(ctx, "late", nil) })
		return err
	}, kubetest.Options{Outputs: map[kubetest.Key]map[string]any{{Type: token, Name: "main"}: {"name": "main"}}}, "Pulumi skips")
}

func TestAGapHidesANameMadeFromASecret(t *testing.T) {
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		name := fmt.Sprintf("%x", config.Require(ctx, "password"))
		return errors.Join(newConfigMap(ctx, "a", nil), ctx.RegisterRemoteComponentResource("eks:index:Cluster", name, nil, new(pulumi.ResourceState)))
	}, kubetest.Options{Secrets: withPassword.Secrets, AllowUnknown: true})
	stack.YAML()
	if got := fmt.Sprint(stack.Warnings); !strings.Contains(got, `eks:index:Cluster "[secret]"`) || strings.Contains(got, fmt.Sprintf("%x", "hunter2")) {
		t.Errorf("got %s", got)
	}
}
