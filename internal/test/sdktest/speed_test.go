package sdktest

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
)

const deploymentToken = "kubernetes:apps/v1:Deployment"

func deployments(count int) pulumi.RunFunc {
	labels := pulumi.StringMap{"app": pulumi.String("web")}
	args := &appsv1.DeploymentArgs{Spec: &appsv1.DeploymentSpecArgs{
		Selector: &metav1.LabelSelectorArgs{MatchLabels: labels},
		Template: &corev1.PodTemplateSpecArgs{
			Metadata: &metav1.ObjectMetaArgs{Labels: labels},
			Spec: &corev1.PodSpecArgs{Containers: corev1.ContainerArray{
				&corev1.ContainerArgs{Name: pulumi.String("web"), Image: pulumi.String("nginx")},
			}},
		},
	}}
	return func(ctx *pulumi.Context) error {
		for i := range count {
			if _, err := appsv1.NewDeployment(ctx, strconv.Itoa(i), args); err != nil {
				return err
			}
		}
		return nil
	}
}

func run(t testing.TB, program pulumi.RunFunc) {
	if err := (mocks.Discard{}).Run(program); err != nil {
		t.Fatal(err)
	}
}

func warmLookup(t testing.TB) {
	if resource, err := impl.TypeFor(deploymentToken); resource == nil {
		t.Fatal(err)
	}
}

func TestWarmLookupAllocatesNothing(t *testing.T) {
	if allocations := testing.AllocsPerRun(100, func() { warmLookup(t) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestAllocationsGrowLinearly(t *testing.T) {
	small := testing.AllocsPerRun(1, func() { run(t, deployments(100)) })
	if large := testing.AllocsPerRun(1, func() { run(t, deployments(1000)) }); large > 10.5*small {
		t.Errorf("100 Deployments make %v allocations and 1,000 make %v", small, large)
	}
}

func BenchmarkWarmLookup(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		warmLookup(b)
	}
}

func BenchmarkDeployment(b *testing.B) {
	b.ReportAllocs()
	run(b, deployments(b.N))
}

func BenchmarkRegister(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				run(b, deployments(count))
			}
		})
	}
}

const startVariable = "LAZYK8S_BENCHMARK_START"

// TestMain lets BenchmarkStart run this binary as a program, since a process loads a module only once.
func TestMain(m *testing.M) {
	mode := os.Getenv(startVariable)
	if mode == "" {
		m.Run()
		return
	}
	var err error
	if mode == "preloaded" {
		err = kubernetes.Preload()
	}
	if err == nil && mode != "idle" {
		err = mocks.Discard{}.Run(deployments(1))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// BenchmarkStart times a process that does nothing, and ones that register a Deployment.
func BenchmarkStart(b *testing.B) {
	for _, mode := range []string{"idle", "lazy", "preloaded"} {
		b.Run(mode, func(b *testing.B) {
			for b.Loop() {
				process := exec.Command(os.Args[0])
				process.Env = append(os.Environ(), startVariable+"="+mode)
				if output, err := process.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, output)
				}
			}
		})
	}
}
