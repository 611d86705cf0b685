package kubetest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	helm "github.com/lazyk8s/lazyk8s/helm/v3"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubetest"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
)

func program(ctx *pulumi.Context) error {
	provider, err := kubernetes.NewProvider(ctx, "cluster", &kubernetes.ProviderArgs{Namespace: pulumi.String("shop")})
	if err != nil {
		return err
	}
	chart, err := helm.NewChart(ctx, "proxy", helm.ChartArgs{Path: pulumi.String("chart")}, pulumi.Provider(provider))
	if err != nil {
		return err
	}
	service := kubernetes.Lookup[corev1.ServiceOutput](chart, "", "proxy")
	_, err = corev1.NewConfigMap(ctx, "address", &corev1.ConfigMapArgs{
		Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("address")},
		Data: pulumi.StringMap{
			"ip":    service.Status().LoadBalancer().Ingress().Index(pulumi.Int(0)).Ip().Elem(),
			"token": config.RequireSecret(ctx, "token"),
			"plain": pulumi.String("text"),
		},
	})
	return err
}

func options(cluster string) kubetest.Options {
	return kubetest.Options{
		Secrets: map[string]string{"token": "hunter2"},
		Charts:  map[string]string{"proxy": "{apiVersion: v1, kind: Service, metadata: {name: proxy}}"},
		Cluster: cluster,
	}
}

const status = "{apiVersion: v1, kind: Service, metadata: {name: proxy, namespace: shop}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}"

func Example() {
	var t testing.TB = new(recordingT) // In a test, this is its *testing.T.

	stack := kubetest.Run(t, program, options(status))
	address := kubetest.Get[corev1.ConfigMapType](stack, "", "address")
	fmt.Println(address.Data["ip"], stack.Object("ConfigMap", "", "address").IsSecret("data", "token"))
	// Output: 192.0.2.1 true
}

func TestRelationsAndUnknowns(t *testing.T) {
	stack := kubetest.Run(t, program, options(""))
	service, address := stack.Object("v1/Service", "shop", "proxy"), stack.Object("ConfigMap", "default", "address")
	if service.Resource.Parent != stack.Resource("kubernetes:helm.sh/v3:Chart", "proxy") || service.Resource.Provider.Name != "cluster" {
		t.Errorf("the Service's resource is %+v", service.Resource)
	}
	if !address.Resource.DependsOn(service.Resource) || service.Resource.DependsOn(address.Resource) {
		t.Error("the dependency is missing or reversed")
	}
	if !address.IsUnknown("data", "ip") || address.IsUnknown("data", "plain") || address.IsSecret("data", "plain") {
		t.Errorf("the fields are %v", address.Fields)
	}
}

// A recordingT keeps a failure rather than failing.
type recordingT struct {
	testing.TB
	failure string
}

func (*recordingT) Helper()                             {}
func (r *recordingT) Errorf(format string, args ...any) { r.failure += fmt.Sprintf(format, args...) }
func (r *recordingT) Fatal(args ...any)                 { r.Fatalf("%s", fmt.Sprint(args...)) }
func (r *recordingT) Fatalf(format string, args ...any) { r.Errorf(format, args...); runtime.Goexit() }

func failureOf(program pulumi.RunFunc, options kubetest.Options, check func(*kubetest.Stack)) string {
	t, done := new(recordingT), make(chan struct{})
	go func() {
		defer close(done)
		check(kubetest.Run(t, program, options))
	}()
	<-done
	return t.failure
}

func TestFailuresSayWhy(t *testing.T) {
	golden := filepath.Join(t.TempDir(), "new", "golden.yaml")
	compare := func(s *kubetest.Stack) { s.Golden(golden) }
	expect := func(want string, options kubetest.Options, check func(*kubetest.Stack)) {
		t.Helper()
		if got := failureOf(program, options, check); !strings.Contains(got, want) || want == "" && got != "" || strings.Contains(got, "hunter2") {
			t.Errorf("the failure is %q, want %q", got, want)
		}
	}
	expect(`v1 Service shop/proxy`, options(""), func(s *kubetest.Stack) { s.Object("Service", "", "proxy") })
	expect("not the plain type of a kind", options(""), func(s *kubetest.Stack) { kubetest.Get[corev1.PodSpec](s, "", "x") })
	expect(`nothing at ["data" "typo"]`, options(""), func(s *kubetest.Stack) { s.Object("ConfigMap", "", "address").IsSecret("data", "typo") })
	expect(`"latest" is not a Kubernetes version`, kubetest.Options{KubeVersion: "latest"}, compare)
	expect("Options.Cluster:1", options("kind: Service"), compare)
	expect("data.ip needs a value", options(""), compare)

	t.Setenv("KUBETEST_UPDATE", "")
	expect("KUBETEST_UPDATE=1", options(status), compare)
	t.Setenv("KUBETEST_UPDATE", "1")
	expect("", options(status), compare)
	t.Setenv("KUBETEST_UPDATE", "")
	expect("", options(status), compare)
	expect(`+  ip: "192.0.2.9"`, options(strings.Replace(status, "2.1", "2.9", 1)), compare)
	if text, err := os.ReadFile(golden); err != nil || strings.Contains(string(text), "hunter2") {
		t.Errorf("the golden file holds the secret, or is missing: %v", err)
	}
}

func TestYAMLRefusesToLeaveOutAChart(t *testing.T) {
	failure := failureOf(func(ctx *pulumi.Context) error {
		_, err := helm.NewChart(ctx, "proxy", helm.ChartArgs{Path: pulumi.String("chart"), Values: pulumi.Map{"host": pulumi.UnsafeUnknownOutput(nil)}})
		return err
	}, options(""), func(s *kubetest.Stack) { s.YAML() })
	if !strings.Contains(failure, `Chart "proxy": one of its arguments needs a value`) {
		t.Errorf("the failure is %q", failure)
	}
}
