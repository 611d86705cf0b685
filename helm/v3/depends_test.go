package helm_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	helm "github.com/lazyk8s/lazyk8s/helm/v3"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubetest"
	"github.com/lazyk8s/lazyk8s/kustomize"
)

// Each component takes its path from an output that the program resolves last, as a slow chart would.
var slowComponents = map[string]func(*pulumi.Context, pulumi.StringInput, ...pulumi.ResourceOption) (pulumi.Resource, error){
	"chart": func(ctx *pulumi.Context, path pulumi.StringInput, opts ...pulumi.ResourceOption) (pulumi.Resource, error) {
		return helm.NewChart(ctx, "slow", helm.ChartArgs{Path: path}, opts...)
	},
	"directory": func(ctx *pulumi.Context, path pulumi.StringInput, opts ...pulumi.ResourceOption) (pulumi.Resource, error) {
		return kustomize.NewDirectory(ctx, "slow", kustomize.DirectoryArgs{Directory: path}, opts...)
	},
}

func TestDependsOnWaitsForTheObjects(t *testing.T) {
	for name, newComponent := range slowComponents {
		for range 50 {
			recorder := plugin()
			var order []string
			var transformed []string
			if err := recorder.Run(func(ctx *pulumi.Context) error {
				path, resolve, _ := ctx.NewOutput()
				defer resolve("path")
				component, err := newComponent(ctx, path.ApplyT(func(path any) string { return path.(string) }).(pulumi.StringOutput),
					pulumi.Transformations([]pulumi.ResourceTransformation{func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
						transformed = append(transformed, args.Name)
						return nil
					}}))
				if err != nil {
					return err
				}
				after, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:Pod", "after", nil, pulumi.DependsOn([]pulumi.Resource{component}))
				after.URN().ApplyT(func(pulumi.URN) bool {
					order = recorder.Names()
					return true
				})
				return err
			}); err != nil {
				t.Fatal(err)
			}
			onComponent := slices.ContainsFunc(recorder.Named(t, "after").RegisterRPC.GetDependencies(), func(urn string) bool { return strings.HasSuffix(urn, "::slow") })
			if !slices.Equal(order, []string{"slow", "default/settings", "after"}) || !onComponent || !slices.Equal(transformed, order[:2]) {
				t.Fatalf("%s: registered %v and transformed %v; the dependency on the component is %t", name, order, transformed, onComponent)
			}
		}
	}
}

// pausing is a dependency that Pulumi cannot get past until all of a group have reached theirs.
type pausing struct {
	pulumi.CustomResource
	once  *sync.Once
	group *sync.WaitGroup
}

func (p pausing) URN() pulumi.URNOutput {
	p.once.Do(p.group.Done)
	p.group.Wait()
	return p.CustomResource.URN()
}

func TestSiblingsMayDependOnTheirParent(t *testing.T) {
	recorder, done := plugin(), make(chan error)
	go func() {
		done <- recorder.Run(func(ctx *pulumi.Context) error {
			app := new(pulumi.ResourceState)
			if err := ctx.RegisterComponentResource("shop:index:App", "app", app); err != nil {
				return err
			}
			other := new(pulumi.CustomResourceState)
			if err := ctx.RegisterResource("shop:index:Other", "other", nil, other); err != nil {
				return err
			}
			// Neither chart looks at the parent's children until both are among them.
			var arrived sync.WaitGroup
			arrived.Add(2)
			for _, name := range []string{"one", "two"} {
				meeting := pausing{other, new(sync.Once), &arrived}
				app.URN().ApplyT(func(pulumi.URN) (bool, error) {
					_, err := helm.NewChart(ctx, name, helm.ChartArgs{Path: pulumi.String("path"), ResourcePrefix: name},
						pulumi.Parent(app), pulumi.DependsOn([]pulumi.Resource{meeting, app}))
					return true, err
				})
			}
			return nil
		})
	}()
	select {
	case err := <-done:
		if names := recorder.Names(); err != nil || !slices.Contains(names, "one-default/settings") || !slices.Contains(names, "two-default/settings") {
			t.Fatalf("got %v and the resources %v", err, names)
		}
	case <-time.After(time.Minute):
		t.Fatal("the two charts wait for each other")
	}
}

func TestDependentOfAChartThatFailsIsNotCreated(t *testing.T) {
	recorder := plugin()
	err := recorder.Run(func(ctx *pulumi.Context) error {
		broken := pulumi.String("").ToStringOutput().ApplyT(func(string) (string, error) { return "", errors.New("no path") })
		chart, err := helm.NewChart(ctx, "cache", helm.ChartArgs{Path: broken.(pulumi.StringOutput)})
		if err == nil {
			_, err = kubernetes.NewResource(ctx, "kubernetes:core/v1:Pod", "after", nil, pulumi.DependsOn([]pulumi.Resource{chart}))
		}
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "no path") || slices.Contains(recorder.Names(), "after") {
		t.Errorf("got %v and the resources %v", err, recorder.Names())
	}
}

func TestDependentOfAnUnknownChartIsPreviewed(t *testing.T) {
	recorder := plugin()
	recorder.Preview = true
	err := recorder.Run(func(ctx *pulumi.Context) error {
		chart, err := helm.NewChart(ctx, "cache", helm.ChartArgs{Values: pulumi.Map{"host": pulumi.UnsafeUnknownOutput(nil)}})
		if err == nil {
			_, err = kubernetes.NewResource(ctx, "kubernetes:core/v1:Pod", "after", nil, pulumi.DependsOn([]pulumi.Resource{chart}))
		}
		return err
	})
	if err != nil || !slices.Contains(recorder.Names(), "after") {
		t.Errorf("got %v and the resources %v", err, recorder.Names())
	}
}

func TestKubetestAlwaysSeesTheWait(t *testing.T) {
	objects := func(m) (m, error) { return plugin().Reply, nil }
	options := kubetest.Options{Functions: map[string]func(m) (m, error){"kubernetes:helm:template": objects, "kubernetes:kustomize:directory": objects}}
	for name, newComponent := range slowComponents {
		for i := range 50 {
			stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
				component, err := newComponent(ctx, pulumi.String("path"))
				if err == nil {
					_, err = kubernetes.NewResource(ctx, "kubernetes:core/v1:Pod", "after", nil, pulumi.DependsOn([]pulumi.Resource{component}))
				}
				return err
			}, options)
			if !stack.Object("Pod", "", "after").Resource.DependsOn(stack.Object("ConfigMap", "", "settings").Resource) {
				t.Fatalf("%s: in run %d the Pod does not wait for the ConfigMap", name, i)
			}
		}
	}
}
