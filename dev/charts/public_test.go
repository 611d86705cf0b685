package charts

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A publicChart is a chart in a Go module, which the module proxy serves at a fixed version.
type publicChart struct{ module, folder, values string }

var publicCharts = map[string]publicChart{
	"cert-manager":   {"github.com/cert-manager/cert-manager@v1.21.3", "deploy/charts/cert-manager", `{"crds": {"enabled": true}, "replicaCount": 2, "podDisruptionBudget": {"enabled": true}}`},
	"metrics-server": {"sigs.k8s.io/metrics-server@v0.8.1", "charts/metrics-server", `{"addonResizer": {"enabled": true}}`},
	"kueue":          {"sigs.k8s.io/kueue@v0.17.0", "charts/kueue", `{}`},
}

// helmFlags are the flags that make `helm template` do what each component does.
var helmFlags = map[string]string{"v3": "--skip-tests", "v4": "--no-hooks", "release": "--skip-tests"}

const kubeVersion = "v1.34.0"

func (c publicChart) dir(t testing.TB) string {
	output, err := run(scratch, "go", "mod", "download", "-json", c.module)
	check(t, err)
	var module struct{ Dir string }
	check(t, json.Unmarshal(output, &module))
	return filepath.Join(module.Dir, c.folder)
}

// commands returns functions that render a chart with `helm template`, and with one of the components.
func (c publicChart) commands(t testing.TB, component string) (withHelm, withLazyk8s func() []byte) {
	if _, err := exec.LookPath("helm"); err != nil {
		t.Fatal(`helm is not on PATH: run "make charts", which installs it`)
	}
	chart, values := c.dir(t), filepath.Join(folder(t, files{"values.json": c.values}), "values.json")
	must := func(output []byte, err error) []byte {
		check(t, err)
		return output
	}
	withHelm = func() []byte {
		return must(run("", "helm", "template", "web", chart, "--namespace=shop", "--values", values, "--kube-version", kubeVersion, "--include-crds", helmFlags[component]))
	}
	return withHelm, func() []byte {
		return must(render(t, component, chart, "-c", "values="+c.values, "--kube-version", kubeVersion, "--show-secrets"))
	}
}

func decode(t *testing.T, text []byte) map[object.ID]map[string]any {
	objects := map[object.ID]map[string]any{}
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text)); ; {
		var fields map[string]any
		err := decoder.Decode(&fields)
		if errors.Is(err, io.EOF) {
			return objects
		}
		if check(t, err); fields == nil {
			continue
		}
		// Helm leaves it to the installation to add the namespace.
		if metadata, _ := fields["metadata"].(map[string]any); metadata["namespace"] == "shop" {
			delete(metadata, "namespace")
		}
		objects[object.IDOf(fields)] = fields
	}
}

func TestPublicChartsRenderAsWithHelm(t *testing.T) {
	for name, chart := range publicCharts {
		for component := range helmFlags {
			t.Run(name+"/"+component, func(t *testing.T) {
				withHelm, withLazyk8s := chart.commands(t, component)
				want, got := decode(t, withHelm()), decode(t, withLazyk8s())
				if len(got) != len(want) || len(want) == 0 {
					t.Errorf("got %d objects, and Helm has %d", len(got), len(want))
				}
				for id, fields := range want {
					if component != "release" { // a chart's children pass through Pulumi's Go SDK, which drops a null from a map
						fields, _ = value.Rewrite(fields, withoutNulls).(map[string]any)
					}
					if !reflect.DeepEqual(got[id], fields) {
						t.Errorf("%s differs\nrender: %.2000s\nhelm:   %.2000s", id, toJSON(t, got[id]), toJSON(t, fields))
					}
				}
				t.Log(len(want), "objects")
			})
		}
	}
}

func withoutNulls(v any) any {
	fields, _ := v.(map[string]any)
	maps.DeleteFunc(fields, func(_ string, field any) bool { return field == nil })
	return v
}

func toJSON(t *testing.T, v any) []byte {
	text, err := json.Marshal(v)
	check(t, err)
	return text
}

// BenchmarkRender times a warm `lazyk8s render` of a chart, beside `helm template` and a render of the same program without the chart.
func BenchmarkRender(b *testing.B) {
	for _, name := range []string{"metrics-server", "cert-manager"} {
		for _, component := range []string{"v3", "v4", "release"} {
			b.Run(name+"/"+component, func(b *testing.B) {
				withHelm, withLazyk8s := publicCharts[name].commands(b, component)
				alone := func() []byte {
					output, err := render(b, "none", "")
					check(b, err)
					return output
				}
				commands := []func() []byte{withHelm, alone, withLazyk8s}
				for _, warmUp := range commands {
					warmUp()
				}
				times := make([][]time.Duration, len(commands))
				for b.Loop() {
					for i, command := range commands {
						start := time.Now()
						command()
						times[i] = append(times[i], time.Since(start))
					}
				}
				median := func(i int) float64 {
					slices.Sort(times[i])
					return times[i][len(times[i])/2].Seconds() * 1000
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(0), "helm-ms")
				b.ReportMetric(median(1), "program-ms")
				b.ReportMetric(median(2), "render-ms")
			})
		}
	}
}
