package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/providers"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

// These tests hold render to the real engine and provider. They make allowance for no difference
// but those in docs/render.md.

// newSourceStack makes a stack of a copy of a program, which Pulumi and render each build from source.
func newSourceStack(t *testing.T, source string, ns namespace, settings ...string) *stack {
	t.Helper()
	copied := shell{dir: newModule(t, ".")}
	copyInto(t, copied.dir, source)
	copied.run(t, "go", "mod", "edit", "-require="+lazyModule+"@v0.0.0", "-replace="+lazyModule+"="+checkout)
	return newStack(t, copied, ns, settings...)
}

func (s *stack) render(t *testing.T) *program.Result {
	t.Helper()
	var messages strings.Builder
	result, err := program.Run(t.Context(), s.dir, program.Options{Options: project.Options{Stack: "e2e"}, KubeVersion: "1.34"}, &messages)
	if err != nil {
		t.Fatalf("render: %v\n%s", err, &messages)
	}
	return result
}

// expectSame compares what render found with the resources that the engine recorded.
func expectSame(t *testing.T, rendered *program.Result, recorded []apitype.ResourceV3) {
	t.Helper()
	inputs := map[string]map[string]any{}
	for _, r := range recorded {
		// The engine adds the stack and the default providers by itself.
		if r.Type != "pulumi:pulumi:Stack" && !providers.IsDefaultProvider(r.URN) {
			inputs[string(r.URN)] = r.Inputs
		}
	}
	var urns []string
	for _, r := range rendered.Resources {
		urns = append(urns, r.URN)
	}
	if want := slices.Sorted(maps.Keys(inputs)); !slices.Equal(urns, want) || len(rendered.Objects) == 0 {
		t.Errorf("render has the URNs\n%s\nand Pulumi has\n%s", strings.Join(urns, "\n"), strings.Join(want, "\n"))
	}
	for _, o := range rendered.Objects {
		if o.InRelease() {
			continue
		}
		got, want := withoutStringData(o), revealed(t, inputs[o.Resource.URN])
		if value.At(want, "data") == "[secret]" && got["data"] != nil { // a preview never shows a secret
			got["data"] = "[secret]"
		}
		if !reflect.DeepEqual(any(got), want) {
			t.Errorf("%s differs\nrender: %v\nPulumi: %v", o.Resource.URN, got, want)
		}
	}
}

// withoutStringData returns an object's plain fields, with a Secret's stringData moved into its data as the provider moves it.
func withoutStringData(o provider.Object) map[string]any {
	fields, _ := value.Plain(o.Fields).(map[string]any)
	if texts, ok := fields["stringData"].(map[string]any); ok && o.HoldsSecretData("stringData") {
		delete(fields, "stringData")
		for key, text := range texts {
			fields["data"] = value.Merge(fields["data"], value.Nest(base64.StdEncoding.EncodeToString([]byte(value.Text(text))), key))
		}
	}
	return fields
}

// revealed replaces each secret in a value of Pulumi's state by its plain text.
func revealed(t *testing.T, v any) any {
	return value.Rewrite(v, func(v any) any {
		if fields, _ := v.(map[string]any); fields[sig.Key] == sig.Secret {
			var plain any
			check(t, json.Unmarshal(fmt.Append(nil, fields["plaintext"]), &plain))
			return revealed(t, plain)
		}
		return v
	})
}

// TestExamplesRenderAsTheyDeploy only previews, since other tests deploy the examples' cluster-wide objects.
func TestExamplesRenderAsTheyDeploy(t *testing.T) {
	t.Parallel()
	ns := newNamespace(t, "render-examples")
	projects, err := fs.Glob(os.DirFS(checkout), "examples/*/Pulumi.yaml")
	if err != nil || len(projects) < 3 {
		t.Fatalf("found only the examples %v: %v", projects, err)
	}
	for _, project := range projects {
		dir := filepath.Join(checkout, filepath.Dir(project))
		t.Run(filepath.Base(dir), func(t *testing.T) {
			s := newSourceStack(t, dir, ns)
			var preview struct {
				Steps []struct{ NewState apitype.ResourceV3 }
			}
			s.decode(t, &preview, "preview", "--json", "--show-secrets")
			var recorded []apitype.ResourceV3
			for _, step := range preview.Steps {
				recorded = append(recorded, step.NewState)
			}
			expectSame(t, s.render(t), recorded)
		})
	}
}

func TestChartsRenderAsTheyDeploy(t *testing.T) {
	t.Parallel()
	ns, other := newNamespace(t, "render-charts"), newNamespace(t, "render-charts-other")
	s := newSourceStack(t, filepath.Join("programs", "testdata", "charts"), ns, "other="+string(other))
	rendered := s.render(t)
	s.update(t)
	var state struct{ Deployment apitype.DeploymentV3 }
	s.decode(t, &state, "stack", "export", "--show-secrets")
	expectSame(t, rendered, state.Deployment.Resources)

	// The outputs hold the order of each component's children, and the Release's status.
	var exported outputs
	s.decode(t, &exported, "stack", "output", "--json", "--show-secrets")
	for name, got := range rendered.Exports {
		exported.expect(t, name, value.Plain(got))
	}

	var installed []string
	for _, o := range rendered.Objects {
		if o.Position().Source == "" || strings.HasSuffix(o.Position().Source, ".go") {
			t.Errorf("%s points at %q, and not at its template or kustomization", o, o.Position())
		}
		if o.InRelease() {
			installed = append(installed, o.Kind+"/"+o.Name)
			expectInCluster(t, ns, o)
		}
	}
	got := strings.Fields(ns.kubectl(t, "get", "deployments,serviceaccounts,clusterroles,configmaps,secrets", "--selector=release=release",
		"--output=jsonpath={range .items[*]}{.kind}/{.metadata.name} {end}"))
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(installed))) {
		t.Errorf("Helm installed %v, and render has %v", got, installed)
	}
}

func expectInCluster(t *testing.T, ns namespace, o provider.Object) {
	t.Helper()
	var live any
	check(t, json.Unmarshal([]byte(ns.kubectl(t, "get", o.Kind+"/"+o.Name, "--output=json")), &live))
	if fields := value.Plain(o.Fields); !holds(live, fields) {
		t.Errorf("%s differs\nrender:  %v\ncluster: %v", o, fields, live)
	}
}

// holds reports whether a live value has every field of a wanted one. The cluster adds others.
func holds(live, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		for key, field := range want {
			if !holds(value.At(live, key), field) {
				return false
			}
		}
		return true
	case []any:
		items, _ := live.([]any)
		return slices.EqualFunc(items, want, holds)
	}
	return live == want
}
