package yaml_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubetest"
	"github.com/lazyk8s/lazyk8s/yaml"
)

// dependents is a program in which count resources depend on a manifest with ten times as many objects.
func dependents(count int, opts ...pulumi.ResourceOption) pulumi.RunFunc {
	var text []byte
	for i := range 10 * count {
		text = fmt.Appendf(text, "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: object-%d}}\n", i)
	}
	return func(ctx *pulumi.Context) error {
		group, err := yaml.NewConfigGroup(ctx, "group", &yaml.ConfigGroupArgs{YAML: []string{string(text)}}, opts...)
		for i := 0; i < count && err == nil; i++ {
			_, err = kubernetes.NewResource(ctx, "kubernetes:core/v1:ConfigMap", fmt.Sprint("dependent-", i), nil, pulumi.DependsOn([]pulumi.Resource{group}))
		}
		return err
	}
}

// Time and memory should follow the number of resources. The memory is the most that the process has had.
func BenchmarkDependents(b *testing.B) {
	for _, count := range []int{50, 500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			program := dependents(count)
			for b.Loop() {
				kubetest.Run(b, program, kubetest.Options{})
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys>>20), "peak-MB")
		})
	}
}

func TestOnlyASimulationLeavesOutALargeComponentsChildren(t *testing.T) {
	const count = 10
	inherited := func(transformations ...pulumi.ResourceTransformation) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			provider, err := kubernetes.NewProvider(ctx, "cluster", nil)
			if err != nil {
				return err
			}
			return dependents(count, pulumi.Provider(provider), pulumi.Transformations(transformations))(ctx)
		}
	}
	var seen atomic.Int32
	counting := func(*pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult { seen.Add(1); return nil }
	// Pulumi adds a child to its parent in the background, so a list of the children may lack the last few.
	for alone, program := range map[bool]pulumi.RunFunc{true: inherited(), false: inherited(counting)} {
		stack := kubetest.Run(t, program, kubetest.Options{})
		child := stack.Object("ConfigMap", "", "object-0").Resource
		if child.Parent.Name != "group" || child.Provider.Name != "cluster" {
			t.Errorf("the child has the parent %v and the provider %v", child.Parent, child.Provider)
		}
		last := stack.Resources[slices.IndexFunc(stack.Resources, func(r *kubetest.Resource) bool { return r.Name == "dependent-0" })]
		if alone && len(last.Dependencies) != 1 || !last.DependsOn(child) {
			t.Errorf("a dependent names %d resources, and must wait for the child", len(last.Dependencies))
		}
	}
	if seen.Load() != 10*count+1 {
		t.Errorf("the transformation saw %d resources", seen.Load())
	}
	if named := mocks.Run(t, inherited()).Named(t, "dependent-9").RegisterRPC.GetDependencies(); len(named) == 1 {
		t.Errorf("outside a simulation a dependent names %d resources", len(named))
	}
}
