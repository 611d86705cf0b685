package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"
)

type (
	m     = map[string]any
	files = map[string]string
)

// inProject moves the test into a new folder with the given files, away from the user's Helm settings.
func inProject(t *testing.T, content files) {
	t.Helper()
	log.SetOutput(io.Discard)
	home := t.TempDir()
	for _, name := range []string{"HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME", "DOCKER_CONFIG", "GNUPGHOME"} {
		t.Setenv(name, home)
	}
	t.Setenv("KUBECONFIG", filepath.Join(home, "none"))
	t.Chdir(t.TempDir())
	write(t, content)
}

func write(t *testing.T, content files) {
	t.Helper()
	for name, text := range content {
		must(t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o700)))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func chartYAML(name, version string) string {
	return "apiVersion: v2\nname: " + name + "\nversion: " + version + "\n"
}

func configMap(name string, more ...string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n" + strings.Join(more, "\n") + "\n"
}

// expand fills in what every request has. Downloads go into the test's project.
func expand(r chartRequest) response {
	if r.Component == "" {
		r.Component = chartV4
	}
	if r.Cluster.KubeVersion == "" {
		r.Cluster.KubeVersion = "v1.34.0"
	}
	r.ReleaseName, r.Namespace = "shop", "default"
	return answer(request{Chart: &r, Cache: "cache"})
}

func wantNames(t *testing.T, res response, want string) {
	t.Helper()
	var names []string
	for _, o := range res.Objects {
		var fields struct{ Metadata struct{ Name string } }
		must(t, json.Unmarshal(o.Fields, &fields))
		names = append(names, fields.Metadata.Name)
	}
	if got := strings.Join(names, " "); got != want || res.Error != "" {
		t.Errorf("got objects %q and error %q, want %q", got, res.Error, want)
	}
}

func wantError(t *testing.T, res response, want string) {
	t.Helper()
	if !strings.Contains(res.Error, want) || len(res.Objects) > 0 {
		t.Errorf("got error %q and %d objects, want an error with %q", res.Error, len(res.Objects), want)
	}
}

const widgets = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets}
spec: {group: example.com, names: {kind: Widget}, versions: [{name: v1, served: true}]}
`

func TestHooksTestsAndCRDs(t *testing.T) {
	inProject(t, files{
		"app/Chart.yaml":          chartYAML("app", "1.0.0"),
		"app/crds/all.yaml":       "# A licence.\n---\n" + widgets + "---\n" + strings.ReplaceAll(widgets, "widgets", "gadgets"),
		"app/templates/a.yaml":    configMap("plain") + "---\n# nothing\n",
		"app/templates/hook.yaml": configMap("hook", "  annotations: {helm.sh/hook: pre-install}"),
		"app/templates/test.yaml": configMap("test", "  annotations: {helm.sh/hook: test-success}"),
		"app/templates/NOTES.txt": "Thank you.",
	})
	app := origin{Chart: "app"}
	plain := expand(chartRequest{Origin: app})
	wantNames(t, plain, "plain")
	if got := strings.Join(plain.Warnings, "\n"); !strings.Contains(got, "never creates these: ConfigMap in app/templates/hook.yaml. ") {
		t.Errorf("the warnings do not name the hook alone: %s", got)
	}
	wantNames(t, expand(chartRequest{Origin: app, Hooks: true}), "plain hook")
	for _, component := range []component{chartV4, helmRelease} {
		res := expand(chartRequest{Component: component, Origin: app, CRDs: true, Hooks: true, Tests: true})
		wantNames(t, res, "widgets gadgets plain hook test")
		for i, file := range []string{"crds/all.yaml", "crds/all.yaml", "templates/a.yaml", "templates/hook.yaml"} {
			if got, want := res.Objects[i].Source, filepath.Join("app", file); got != want {
				t.Errorf("the source of object %d is %s, want %s", i, got, want)
			}
		}
	}
}

func TestValuesMergeInOrderAndNullRemovesADefault(t *testing.T) {
	inProject(t, files{
		"app/Chart.yaml":       chartYAML("app", "1.0.0"),
		"app/values.yaml":      "v: {a: chart, b: chart, c: chart, d: chart, gone: chart, goneInline: chart}",
		"app/templates/a.yaml": `{{ range $k, $v := .Values.v }}` + "\n---\n" + configMap(`{{ $k }}-{{ $v }}`) + `{{ end }}`,
	})
	wantNames(t, expand(chartRequest{
		Origin: origin{Chart: "app"},
		ValueFiles: []valueFile{
			{Content: []byte("\ufeffv:\r\n  {b: first, c: first, gone: null, goneInline: first}\r\n")},
			{Content: []byte("# nothing\n")}, {Content: []byte("v: {c: second, d: second}")},
		},
		Values: m{"v": m{"d": "inline", "goneInline": nil}},
	}), "a-chart b-first c-second d-inline")
}

func TestCapabilities(t *testing.T) {
	template := configMap("{{ .Capabilities.KubeVersion }}") + `{{ if lookup "v1" "Namespace" "" "default" }}broken: [{{ end }}`
	for _, api := range []string{"policy/v1/PodDisruptionBudget", "policy/v1beta1", "example.com/v1/Widget", "given/v1"} {
		template += `{{ if .Capabilities.APIVersions.Has "` + api + `" }}` + "\n---\n" + configMap(api) + "{{ end }}"
	}
	inProject(t, files{"app/Chart.yaml": chartYAML("app", "1.0.0"), "app/templates/a.yaml": template, "app/crds/a.yaml": widgets})
	app := origin{Chart: "app", Local: true}
	wantNames(t, expand(chartRequest{Origin: app}), "v1.34.0 policy/v1/PodDisruptionBudget policy/v1beta1")
	wantNames(t, expand(chartRequest{Origin: app, Component: helmRelease, CRDs: true}), "widgets v1.34.0 policy/v1/PodDisruptionBudget example.com/v1/Widget")
	wantNames(t, expand(chartRequest{Origin: app, Component: helmRelease, Cluster: cluster{KubeVersion: "v1.20.0"}}), "v1.20.0 policy/v1beta1")
	given := cluster{APIVersions: []string{"given/v1"}, Undiscovered: true}
	wantNames(t, expand(chartRequest{Origin: app, Component: chartV3, Cluster: given}), "v1.34.0 policy/v1beta1 given/v1")

	for api, want := range map[string]bool{
		"v1": true, "v1/Pod": true, "apiextensions.k8s.io/v1/CustomResourceDefinition": true, "resource.k8s.io/v1": true,
		"v1/PodList": false, "resource.k8s.io/v1beta2": false, "extensions/v1beta1": false,
	} {
		if got := slices.Contains(served(version.MajorMinor(1, 34)), api); got != want {
			t.Errorf("Kubernetes 1.34 serves %s: %t, want %t", api, got, want)
		}
	}
}

func TestPostRenderer(t *testing.T) {
	inProject(t, files{"app/Chart.yaml": chartYAML("app", "1.0.0"), "app/templates/a.yaml": configMap("before")})
	wantNames(t, expand(chartRequest{Origin: origin{Chart: "app"}, PostRenderer: []string{"sed", "s/before/after/"}}), "after")
	wantError(t, expand(chartRequest{Origin: origin{Chart: "app"}, PostRenderer: []string{"false"}}), "post render")
}

func TestFaultyChartsGetHelmsMessage(t *testing.T) {
	inProject(t, files{
		"syntax/Chart.yaml": chartYAML("syntax", "1.0.0"), "syntax/templates/a.yaml": "\n{{ nonsense }}",
		"yaml/Chart.yaml": chartYAML("yaml", "1.0.0"), "yaml/templates/a.yaml": "a: [",
		"required/Chart.yaml": chartYAML("required", "1.0.0"), "required/templates/a.yaml": `{{ required "host is needed" .Values.host }}`,
		"schema/Chart.yaml": chartYAML("schema", "1.0.0"), "schema/values.schema.json": `{"required": ["host"]}`,
		"future/Chart.yaml":  chartYAML("future", "1.0.0") + "kubeVersion: '>=1.99'",
		"library/Chart.yaml": chartYAML("library", "1.0.0") + "type: library",
		"text/Chart.yaml":    chartYAML("text", "1.0.0"), "text/crds/a.yaml": "just text",
		"empty/README": "",
	})
	for chart, want := range map[string]string{
		"syntax": `(syntax/templates/a.yaml:2): function "nonsense" not defined`, "yaml": "YAML parse error on yaml/templates/a.yaml",
		"required": "host is needed", "schema": "missing property 'host'", "future": "chart requires kubeVersion", "library": "library chart",
		"empty": "Chart.yaml file is missing", "./absent": `path "./absent" not found`, "absent/chart": "repo absent not found", "": "no chart",
	} {
		wantError(t, expand(chartRequest{Origin: origin{Chart: chart}}), want)
	}
	wantError(t, expand(chartRequest{Origin: origin{Chart: "text"}, CRDs: true}), "text/crds/a.yaml: a document is not a map")
	wantNames(t, expand(chartRequest{Origin: origin{Chart: "schema"}, SkipSchema: true}), "")
	wantError(t, expand(chartRequest{Origin: origin{Chart: "schema"}, ValueFiles: []valueFile{{"prod.yaml", []byte("a: [")}}}), "prod.yaml: ")
}

func TestKustomizations(t *testing.T) {
	inProject(t, files{
		"base/kustomization.yaml":    "resources: [all.yaml]",
		"base/all.yaml":              configMap("settings") + "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n",
		"outside/kustomization.yaml": "resources: [../base/all.yaml]",
	})
	build := func(k kustomizationRequest) response { return answer(request{Kustomization: &k}) }
	wantNames(t, build(kustomizationRequest{Directory: "base", Legacy: true}), "shop settings")
	wantNames(t, build(kustomizationRequest{Directory: "outside", Plugins: true}), "settings shop")
	wantError(t, build(kustomizationRequest{Directory: "outside", Legacy: true}), "is not in or below")
	wantError(t, build(kustomizationRequest{Directory: "absent"}), "absent")
}

func TestRequestOfAnotherVersionIsRefused(t *testing.T) {
	if err := serve(strings.NewReader(`{"Chart": {"Novelty": true}}`), io.Discard); err == nil || !strings.Contains(err.Error(), "Novelty") {
		t.Errorf("got %v", err)
	}
}
