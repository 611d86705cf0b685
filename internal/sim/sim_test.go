package sim_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

type m = map[string]any

func record(opts sim.Options, program pulumi.RunFunc) (*sim.Result, error) {
	opts.Project, opts.Stack = "project", "stack"
	return sim.Run(opts, func(session sim.Session) error {
		return pulumi.RunErr(program, func(info *pulumi.RunInfo) {
			*info = pulumi.RunInfo{Project: opts.Project, Stack: opts.Stack, Config: session.Config, DryRun: true, MonitorAddr: session.Addr, EngineAddr: session.Addr}
		})
	})
}

func objects(t *testing.T, opts sim.Options, program pulumi.RunFunc) map[string]provider.Object {
	t.Helper()
	result, err := record(opts, program)
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]provider.Object{}
	for _, o := range result.Objects {
		byName[o.String()] = o
	}
	return byName
}

func expectObjects(t *testing.T, got map[string]provider.Object, want ...string) {
	t.Helper()
	if len(got) != len(want) || slices.ContainsFunc(want, func(name string) bool { return got[name].Resource == nil }) {
		t.Fatalf("got %v, want %q", got, want)
	}
}

func create(ctx *pulumi.Context, kind, name string, fields m, opts ...pulumi.ResourceOption) *kubernetes.GenericResource {
	resource, err := kubernetes.NewResource(ctx, "kubernetes:"+kind, name, kubernetes.UntypedArgs(fields), opts...)
	if err != nil {
		panic(err)
	}
	return resource.(*kubernetes.GenericResource)
}

func group(args yamlv2.ConfigGroupArgs, opts ...pulumi.ResourceOption) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		_, err := yamlv2.NewConfigGroup(ctx, "group", &args, opts...)
		return err
	}
}

func TestComponentChildrenGetScopesAndNeeds(t *testing.T) {
	got := objects(t, sim.Options{Config: map[string]string{"kubernetes:namespace": "shop"}}, group(yamlv2.ConfigGroupArgs{Yaml: pulumi.String(`
{apiVersion: example.com/v1, kind: Zone, metadata: {name: z}}
---
{apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {config.kubernetes.io/depends-on: "example.com/Zone/z"}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: zones},
 spec: {group: example.com, scope: Cluster, names: {kind: Zone}}}`)}))
	expectObjects(t, got, "Zone z", "Pod shop/p", "Namespace shop", "CustomResourceDefinition zones")
	for name, want := range map[string][]string{"Zone z": {"group:zones"}, "Pod shop/p": {"group:shop", "group:z"}} {
		var needs []string
		for _, dependency := range got[name].Resource.Dependencies {
			needs = append(needs, dependency.Name)
		}
		if !slices.Equal(needs, want) {
			t.Errorf("%s needs %v, want %v", name, needs, want)
		}
	}
}

func TestPatternsStartFromTheProgramsFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "app[1]")
	text := []byte("{apiVersion: v1, kind: Namespace, metadata: {name: a}}")
	if err := errors.Join(os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, "a.yaml"), text, 0o644)); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"*.yaml", "a.yaml"} {
		args := yamlv2.ConfigGroupArgs{Files: pulumi.ToStringArray([]string{file})}
		expectObjects(t, objects(t, sim.Options{Provider: provider.Options{Dir: dir}}, group(args, yamlv2.AllowEmpty())), "Namespace a")
	}
}

func TestSecretManifestsStaySecret(t *testing.T) {
	yaml := pulumi.ToSecret("{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {b: c}}]}")
	got := objects(t, sim.Options{}, group(yamlv2.ConfigGroupArgs{Yaml: yaml.(pulumi.StringOutput)}))
	if expectObjects(t, got, "ConfigMap default/a"); !value.Contains[value.Secret](got["ConfigMap default/a"].Fields["data"]) {
		t.Errorf("the data is not secret: %v", got)
	}
}

func TestRefusalsSurviveAProgramThatIgnoresThem(t *testing.T) {
	pod := func(need string) yamlv2.ConfigGroupArgs {
		const text = "{apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {config.kubernetes.io/depends-on: %s}}}"
		return yamlv2.ConfigGroupArgs{Yaml: pulumi.String(fmt.Sprintf(text, need))}
	}
	unknown := pulumi.UnsafeUnknownOutput(nil).ApplyT(func(any) string { return "" }).(pulumi.StringOutput)
	for want, program := range map[string]pulumi.RunFunc{
		"depends on itself":        group(pod("/namespaces/default/Pod/p")),
		"is not in this component": group(pod("/Namespace/absent")),
		`"yaml" needs a value`:     group(yamlv2.ConfigGroupArgs{Yaml: unknown}),
		"aws:index:getRegion comes from its plugin, which does not run here. advice": func(ctx *pulumi.Context) error {
			return ctx.Invoke("aws:index:getRegion", nil, new(struct{}))
		},
		"duplicate resource URN": func(ctx *pulumi.Context) error {
			create(ctx, "core/v1:Pod", "twice", nil)
			create(ctx, "core/v1:Pod", "twice", nil)
			return nil
		},
	} {
		_, err := record(sim.Options{Advice: "advice"}, func(ctx *pulumi.Context) error { _ = program(ctx); return nil })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTransformsRunInTheEnginesOrder(t *testing.T) {
	add := func(step string) pulumi.ResourceTransform {
		return func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
			trail, _ := args.Props["trail"].(pulumi.String)
			args.Props["trail"] = trail + pulumi.String(" "+step)
			return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
		}
	}
	own := func(step string) pulumi.ResourceOption {
		return pulumi.Transforms([]pulumi.ResourceTransform{add(step)})
	}
	got := objects(t, sim.Options{}, func(ctx *pulumi.Context) error {
		err := ctx.RegisterResourceTransform(add("stack"))
		parent := create(ctx, "core/v1:Namespace", "parent", nil, own("parent"))
		create(ctx, "core/v1:Pod", "child", nil, own("child"), pulumi.Parent(parent))
		return err
	})
	if trail := got["Pod child"].Fields["trail"]; trail != " child parent stack" {
		t.Errorf("the transforms ran as %q", trail)
	}
}

func TestWhatAClusterAssignsIsUnknown(t *testing.T) {
	got := objects(t, sim.Options{}, func(ctx *pulumi.Context) error {
		service := create(ctx, "core/v1:Service", "web", nil)
		create(ctx, "core/v1:ConfigMap", "copy", m{"data": m{
			"name": service.Metadata.Name(), "uid": service.Metadata.Uid(),
			"inText": pulumi.Sprintf("id-%s", service.Metadata.Uid().Elem()), "generation": service.Metadata.Generation(),
		}})
		return nil
	})
	data, _ := value.Fields(got["ConfigMap copy"].Fields["data"])
	for key, want := range map[string]bool{"name": false, "uid": true, "inText": true, "generation": true} {
		if data[key] == nil || value.IsUnknown(data[key]) != want {
			t.Errorf("%s is %v", key, data[key])
		}
	}
}
