package sim_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/yaml"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

type component struct{ pulumi.ResourceState }

func TestTransformsSeeInheritedOptions(t *testing.T) {
	var seen pulumi.ResourceOptions
	objects(t, sim.Options{}, func(ctx *pulumi.Context) error {
		parent := create(ctx, "core/v1:Namespace", "parent", nil, pulumi.RetainOnDelete(true))
		look := func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
			seen = args.Opts
			return nil
		}
		create(ctx, "core/v1:Pod", "child", nil, pulumi.Parent(parent), pulumi.Transforms([]pulumi.ResourceTransform{look}))
		return nil
	})
	if !seen.RetainOnDelete {
		t.Errorf("the transform saw %+v", seen)
	}
}

func TestAliasesBecomeURNs(t *testing.T) {
	got := objects(t, sim.Options{}, func(ctx *pulumi.Context) error {
		parent := new(component)
		err := ctx.RegisterComponentResource("my:index:App", "new", parent, pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String("old")}}))
		create(ctx, "core/v1:Pod", "new-pod", nil, pulumi.Parent(parent), pulumi.Aliases([]pulumi.Alias{{NoParent: pulumi.Bool(true)}}))
		return err
	})
	want := []string{"urn:pulumi:stack::project::kubernetes:core/v1:Pod::new-pod", "urn:pulumi:stack::project::my:index:App$kubernetes:core/v1:Pod::old-pod"}
	if aliases := got["Pod new-pod"].Resource.Aliases; !slices.Equal(aliases, want) {
		t.Errorf("got %q", aliases)
	}
}

func TestObjectsKnowWhereTheyCameFrom(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pods.yaml")
	if err := os.WriteFile(file, []byte("# a comment\n{apiVersion: v1, kind: Pod, metadata: {name: file}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	var line int
	result, err := record(sim.Options{}, func(ctx *pulumi.Context) error {
		_, _, line, _ = runtime.Caller(0)
		_, _ = yamlv2.NewConfigGroup(ctx, "inline", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String("{apiVersion: v1, kind: Pod, metadata: {name: inline}}")})
		_, _ = yamlv2.NewConfigFile(ctx, "v2", &yamlv2.ConfigFileArgs{File: pulumi.String(file)})
		_, err := yaml.NewConfigFile(ctx, "v1", &yaml.ConfigFileArgs{File: file})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, o := range result.Objects {
		got = append(got, fmt.Sprint(o.Position(), " ", o.Resource.Position.Line-line, " ", len(o.Fields)))
	}
	if want := []string{file + ":2 2 3", fmt.Sprintf("engine_test.go:%d 1 3", line+1), file + ":2 3 3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if err := fmt.Sprint(sim.CheckOwners(result.Objects)); !strings.Contains(err, `ConfigFile "v1"`) || !strings.Contains(err, `ConfigFile "v2"`) {
		t.Errorf("the error does not name both components: %s", err)
	}
}

func hash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func TestValuesComputedFromStandInsAreUnknown(t *testing.T) {
	runs := 0
	opts := withConfig("project:key", sim.EncryptedStandIn("project:key"))
	opts.Encrypted = []string{"project:key"}
	got := objects(t, opts, func(ctx *pulumi.Context) error {
		runs++
		service := create(ctx, "core/v1:Service", "web", nil)
		uid := service.Metadata.Uid().Elem()
		key, _ := ctx.GetConfig("project:key")
		create(ctx, "core/v1:ConfigMap", "copy", m{"data": m{
			"hash": uid.ApplyT(hash), "length": uid.ApplyT(func(s string) int { return len(s) }), "key": hash(key),
			"name": service.Metadata.Name().Elem().ApplyT(hash), "clock": runs, "list": []any{"a", uid.ApplyT(hash)},
		}})
		return nil
	})
	want := fmt.Sprintf("map[clock:1 hash:{} key:{{project:key}} length:{} list:[a {}] name:%s]", hash("web"))
	data := value.Rewrite(got["ConfigMap copy"].Fields["data"], func(v any) any {
		if unknown, ok := v.(value.Unknown); ok {
			return "{" + unknown.Encrypted + "}"
		}
		return v
	})
	if text := fmt.Sprint(data); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestObjectsMadeInsideApplyAreCompared(t *testing.T) {
	got := objects(t, sim.Options{}, func(ctx *pulumi.Context) error {
		ctx.Export("done", create(ctx, "core/v1:Service", "web", nil).Metadata.Uid().Elem().ApplyT(func(uid string) bool {
			create(ctx, "core/v1:ConfigMap", "copy", m{"data": m{"hash": hash(uid)}})
			return true
		}))
		return nil
	})
	if o := got["ConfigMap copy"]; !value.IsUnknown(value.At(o.Fields, "data", "hash")) || o.Resource.Applier.Source != "engine_test.go" {
		t.Errorf("got %v, made at %v", o.Fields, o.Resource.Applier)
	}
}

func TestStandInsThatArriveWithNoDependencyAreFound(t *testing.T) {
	var opts sim.Options
	opts.Provider.Charts.Expand = func(_ context.Context, request expand.Request) (expand.Response, error) {
		fields := m{"apiVersion": "v1", "kind": "ConfigMap", "metadata": m{"name": "copy"}, "data": m{"hash": hash(fmt.Sprint(request.Chart.Values))}}
		return expand.Response{Objects: []expand.Object{{Fields: fields}}}, nil
	}
	for name, program := range map[string]pulumi.RunFunc{
		"a chart's unknown value": func(ctx *pulumi.Context) error {
			inputs := pulumi.Map{"chart": pulumi.String("app"), "values": pulumi.Map{"host": pulumi.UnsafeUnknownOutput(nil)}}
			return ctx.RegisterRemoteComponentResource("kubernetes:helm.sh/v4:Chart", "app", inputs, new(component))
		},
		"a transform": func(ctx *pulumi.Context) error {
			uid := create(ctx, "core/v1:Service", "web", nil).Metadata.Uid().Elem()
			add := func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
				args.Props["data"] = pulumi.Map{"hash": uid.ApplyT(hash)}
				return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
			}
			create(ctx, "core/v1:ConfigMap", "copy", m{"metadata": m{"namespace": "default"}}, pulumi.Transforms([]pulumi.ResourceTransform{add}))
			return nil
		},
	} {
		if o := objects(t, opts, program)["ConfigMap default/copy"]; !value.IsUnknown(value.At(o.Fields, "data", "hash")) {
			t.Errorf("%s gives %v", name, o.Fields)
		}
	}
}

func TestAProgramThatUsesNoOutputsRunsOnce(t *testing.T) {
	runs := 0
	objects(t, sim.Options{}, func(ctx *pulumi.Context) error {
		runs++
		create(ctx, "core/v1:Pod", "b", nil, pulumi.DependsOn([]pulumi.Resource{create(ctx, "core/v1:Pod", "a", nil)}))
		return nil
	})
	if runs != 1 {
		t.Errorf("it ran %d times", runs)
	}
}

func TestAllowUnknownTurnsRefusalsIntoGaps(t *testing.T) {
	result, err := record(sim.Options{AllowUnknown: true}, func(ctx *pulumi.Context) error {
		if err := ctx.Invoke("aws:index:getRegion", nil, new(struct{})); err != nil {
			return err
		}
		return ctx.RegisterRemoteComponentResource("eks:index:Cluster", "c", nil, new(component))
	})
	if err != nil {
		t.Fatal(err)
	}
	if gaps := result.Gaps(); len(gaps) != 2 || !strings.Contains(gaps[0].Message, "getRegion") || gaps[1].Kind != gap.MissingObjects || gaps[1].Position.Line == 0 {
		t.Errorf("the gaps are %q", gaps)
	}
}
