//go:build heavy

package check

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/check/releases"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/api"
)

func read(t *testing.T, args ...string) Input {
	t.Helper()
	input, err := ReadManifests(t.Context(), args, nil)
	if err != nil {
		t.Fatal(err)
	}
	return input
}

func parse(t *testing.T, text string) Input {
	t.Helper()
	input, err := ReadManifests(t.Context(), []string{Stdin}, strings.NewReader(text))
	if err != nil || input.unreadable != nil {
		t.Fatal(err, input.unreadable)
	}
	return input
}

func run(t *testing.T, input Input, opts Options) *Report {
	t.Helper()
	checker, err := New(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	report, err := checker.Check(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func format(t *testing.T, name string, r *Report) string {
	t.Helper()
	var text strings.Builder
	if err := Formats[name](&text, r); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// wantFindings takes part of each finding's text, in order.
func wantFindings(t *testing.T, r *Report, parts ...string) {
	t.Helper()
	if !slices.EqualFunc(r.Findings, parts, func(f Finding, part string) bool { return strings.Contains(f.String(), part) }) {
		t.Errorf("got:\n%swant findings with: %q", format(t, "text", r), parts)
	}
}

func TestValidObjectsPass(t *testing.T) {
	for _, version := range []string{"", "1.34", "1.38"} {
		r := run(t, read(t, "testdata/valid.yaml"), Options{KubeVersion: version, Ignore: []string{"server-warning=secret/certificate"}})
		if wantFindings(t, r); len(r.NotChecked) > 0 || r.Objects < 50 {
			t.Error(format(t, "text", r))
		}
	}
}

// A new release may add a kind that the validator has no strategy for.
func TestEveryStoredKindHasItsRules(t *testing.T) {
	model, err := api.Load()
	if err != nil {
		t.Fatal(err)
	}
	var input Input
	for name, module := range model {
		for kind := range module.Objects {
			if known := releases.Lookup(kinds.APIVersion(name), kind); known != nil && known.Has(releases.Rules) {
				input.Objects = append(input.Objects, variant(provider.Object{}, known.String(), map[string]any{"apiVersion": known.APIVersion, "kind": kind}))
			}
		}
	}
	r := run(t, input, Options{})
	for _, n := range r.NotChecked {
		if !regexp.MustCompile(`Review$|^(Binding|ComponentStatus|TokenRequest|Scale)$`).MatchString(n.Kind) && n.APIVersion+n.Kind != "policy/v1Eviction" {
			t.Error(n)
		}
	}
	for _, f := range r.Findings {
		if strings.Contains(f.Message, "Internal error") {
			t.Error(f)
		}
	}
	if r.Objects < 80 || r.Errors < r.Objects {
		t.Error(r.Summary())
	}
}

func TestPublicManifestsPass(t *testing.T) {
	const shared = "../../../../shared"
	if _, err := os.Stat(shared); err != nil {
		t.Skip("the public test files are absent")
	}
	wantFindings(t, run(t, read(t, shared+"/manifests/ingress-nginx.yaml", shared+"/crds"), Options{}))
}

func TestMistakesAreFoundAtTheirLines(t *testing.T) {
	const file = "testdata/mistakes.yaml"
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	r := run(t, read(t, file), Options{KubeVersion: "v1.32.4-eks-1"})
	left, comment := r.Findings, regexp.MustCompile(` # want ([a-z-]+): (.*)`)
	for i, line := range strings.Split(string(text), "\n") {
		if want := comment.FindStringSubmatch(line); want != nil {
			found := slices.IndexFunc(left, func(f Finding) bool {
				return f.File == file && f.Line == i+1 && f.Rule == Rule(want[1]) && strings.Contains(f.String(), want[2])
			})
			if found < 0 {
				t.Errorf("line %d has no finding for%s", i+1, want[0])
				continue
			}
			left = slices.Delete(left, found, found+1)
		}
	}
	for _, f := range left {
		t.Errorf("unexpected: %s", f)
	}
	if got := fmt.Sprint(r.NotChecked); !strings.Contains(got, "1 Cluster (db.example.com/v1)") || len(r.NotChecked) != 2 {
		t.Errorf("want Cluster and HTTPRoute, got %s", got)
	}
}

func TestTargetRelease(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {%s containers: [{name: a, image: a, %s}]}}"
	const cronJob = `{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}, spec: {schedule: never, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}`
	const yoyo = "{apiVersion: toys.example.com/v1, kind: Yoyo, metadata: {name: a}, spec: {color: red, most: 2147483648}}"
	crds := []string{"testdata/valid.yaml"}
	for _, c := range []struct {
		text string
		opts Options
		want []string
	}{
		{yoyo, Options{KubeVersion: "1.35", CRDs: crds}, nil},
		{yoyo, Options{KubeVersion: "1.36", CRDs: crds}, []string{"Yoyo a: spec.most: Invalid"}},
		{cronJob, Options{KubeVersion: "1.24"}, []string{"deprecated since Kubernetes 1.21, and is removed in 1.25; use batch/v1 CronJob [warning: deprecated]", "spec.schedule: Invalid"}},
		{"{apiVersion: v1, kind: Endpoints, metadata: {name: a}}", Options{KubeVersion: "1.32"}, nil},
		{"{apiVersion: v1, kind: Endpoints, metadata: {name: a}}", Options{KubeVersion: "1.33"}, []string{"use discovery.k8s.io/v1 EndpointSlice"}},
		{"{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: a}}", Options{}, []string{"removed in 1.25"}},
		// The field's absence must not be reported as a handler that is missing.
		{fmt.Sprintf(pod, "", "lifecycle: {preStop: {sleep: {seconds: 1}}}"), Options{KubeVersion: "1.28"}, []string{"preStop.sleep: Kubernetes 1.28 does not have this field"}},
		{fmt.Sprintf(pod, "resourceClaims: [{name: a, source: {resourceClaimName: a}}],", ""), Options{}, []string{"which was removed in 1.31"}},
		{fmt.Sprintf(pod, "", "securityContext: {cgroupOptions: {}}"), Options{}, []string{"which was added in 1.38"}},
		{fmt.Sprintf(pod, "", "securityContext: {cgroupOptions: {}}"), Options{KubeVersion: "1.38"}, []string{"the provider plugin up to"}},
		{fmt.Sprintf(pod, "hostnameOverride: a,", ""), Options{KubeVersion: "1.34"}, []string{"[warning: off-by-default]"}},
		{fmt.Sprintf(pod, "hostnameOverride: a,", ""), Options{KubeVersion: "1.34", FeatureGates: "HostnameOverride=true"}, nil},
	} {
		wantFindings(t, run(t, parse(t, c.text), c.opts), c.want...)
	}
}

func TestProgramsObjects(t *testing.T) {
	input := parse(t, `
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
---
{apiVersion: v1, kind: Service, metadata: {name: `+strings.Repeat("a", 60)+`}, spec: {ports: [{port: 80}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {defaultBackend: {service: {name: `+strings.Repeat("a", 60)+`, port: {number: 80}}}}}
`)
	for i := range input.Objects {
		input.Objects[i].Resource = &engine.Resource{URN: fmt.Sprint("urn", i), Type: input.Objects[i].Token(), Name: fmt.Sprint("r", i)}
	}
	input.Objects[2].Provider, input.Objects[2].Resource.Provider = "other", &engine.Resource{}
	input.Objects[3].Autonamed = true
	wantFindings(t, run(t, input, Options{}), "stdin:4: ConfigMap a: metadata.name: it comes from both", "no more than 63", "Pulumi adds a random suffix")
}

func TestDefinitionsFromFlag(t *testing.T) {
	yoyo := parse(t, "{apiVersion: toys.example.com/v1, kind: Yoyo, metadata: {name: a}, spec: {color: green}}")
	wantFindings(t, run(t, yoyo, Options{CRDs: []string{"testdata/valid.yaml"}}), `spec.color: Unsupported value: "green"`)
	if got := format(t, "text", run(t, yoyo, Options{})); !strings.Contains(got, "not checked: 1 Yoyo (toys.example.com/v1)") || !strings.Contains(got, "Checked 0 of 1 object") {
		t.Error(got)
	}
}

func TestObjectsOverTheSizeLimit(t *testing.T) {
	input := parse(t, "{apiVersion: toys.example.com/v1, kind: Yoyo, metadata: {name: a}, spec: {color: red}}")
	input.Objects[0].Fields = value.MergeFields(input.Objects[0].Fields, value.Nest([]any{strings.Repeat("a", 3<<20)}, "spec", "tags"))
	wantFindings(t, run(t, input, Options{CRDs: []string{"testdata/valid.yaml"}}), "larger than the 3 MiB")
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[string]Options{
		"not a Kubernetes version":    {KubeVersion: "latest"},
		"knows 1.24 to":               {KubeVersion: "1.3"},
		"is not a warning":            {Ignore: []string{"invalid"}},
		"deprecated=KIND/NAME":        {Ignore: []string{"deprecated=web"}},
		"missing.yaml does not exist": {CRDs: []string{"missing.yaml"}},
		"standard input cannot":       {CRDs: []string{"-"}},
		"reading the CRDs: check.go:": {CRDs: []string{"check.go"}},
	} {
		if _, err := New(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", opts, err, want)
		}
	}
}

func TestFolders(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	wantError := func(text string) {
		if _, err := ReadManifests(t.Context(), []string{dir}, nil); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %q", err, text)
		}
	}
	write("values.yaml", "replicas: 3\n")
	write(".git/x.yaml", "\t")
	wantError("there are no Kubernetes objects in")

	write("a/broken.yml", "apiVersion: v1\nkind: Pod\nmetadata:\n\tname: a\n")
	write("b.json", "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\",\r\n\"metadata\": {\r\n\"name\": \"B\"}}")
	wantFindings(t, run(t, read(t, dir, filepath.Join(dir, "b.json")), Options{}), "broken.yml:4: invalid YAML", "b.json:3: ConfigMap B: metadata.name: Invalid")
	if got := format(t, "text", run(t, read(t, filepath.Join(dir, "values.yaml")), Options{})); !strings.Contains(got, "values.yaml:1: ") || strings.Contains(got, "SkipNonObjects") {
		t.Error(got)
	}

	write("kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n")
	if got := format(t, "text", run(t, read(t, dir), Options{})); !strings.Contains(got, "kubectl kustomize") {
		t.Error(got)
	}

	write("chart/Chart.yaml", "name: a\n")
	wantError("is a Helm chart")
}

func TestFormats(t *testing.T) {
	r := &Report{KubeVersion: "1.37", Objects: 3, Errors: 1, Warnings: 1, UnknownValues: 1, NotChecked: []NotChecked{{"a.io/v1", "A", 1, "it has no schema", Origin{}}}, Findings: []Finding{
		{Error, Invalid, "my app/main.go", 42, "Service a", "urn:a", "spec", "bad\n\x1b[0m {0} [a](1)", Origin{}},
		{Severity: Warning, Rule: MemoryUnit, Message: "odd"},
	}}
	if got, want := format(t, "text", r), `my app/main.go:42: Service a: spec: bad\n\x1b[0m {0} [a](1)
odd [warning: memory-unit]
not checked: 1 A (a.io/v1), because it has no schema
Checked 2 of 3 objects for Kubernetes 1.37: 1 error, 1 warning, 1 unknown value skipped.
`; got != want {
		t.Errorf("got:\n%s", got)
	}
	for name, parts := range map[string][]string{
		"json":  {`"findings":[{"severity":"error","rule":"invalid","file":"my app/main.go","line":42,"object":"Service a","urn":"urn:a","field":"spec"`, `"kind":"A","count":1`},
		"sarif": {`"version":"2.1.0"`, `bad\\\\n\\\\x1b\\[0m {{0}} \\[a\\](1)`, `{"artifactLocation":{"uri":"my%20app/main.go"},"region":{"startLine":42}}`, `{"level":"warning","message":{"text":"odd"},"ruleId":"memory-unit"}`},
	} {
		compact, err := json.Marshal(json.RawMessage(format(t, name, r)))
		for _, part := range parts {
			if err != nil || !strings.Contains(string(compact), part) {
				t.Errorf("%s lacks %s: %s, %v", name, part, compact, err)
			}
		}
	}
}

func TestLinesOfGo(t *testing.T) {
	find := goLines([]byte(`package main
var _, _ = NewPod(ctx, "a", &PodArgs{
	Metadata: metadata,
	Spec: &PodSpecArgs{
		Containers: ContainerArray{
			first,
			ContainerArgs{
				Ports: ports(),
			},
		},
	},
	OtherFields: UntypedArgs{
		"data": map[string]any{"a": 1},
	},
})`))
	ports := append(pathOf("spec", "containers"), step{index: 1}, keyStep("ports"), step{index: 0})
	for line, at := range map[int]path{2: pathOf("status"), 3: pathOf("metadata", "name"), 4: pathOf("spec", "volumes"), 8: ports, 13: pathOf("data", "a")} {
		if got := find(2, at); got != line {
			t.Errorf("%s is at line %d, want %d", at, got, line)
		}
	}
}

// variant returns a copy of an object that is in a cluster of its own, and is named in findings by its label.
func variant(o provider.Object, label string, fields any) provider.Object {
	o = o.WithFields(fields.(map[string]any))
	o.Provider, o.Source.Source, o.Source.Line = label, label, 0
	o.Resource = &engine.Resource{Provider: &engine.Resource{}}
	return o
}
