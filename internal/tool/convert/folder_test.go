package convert

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

const checkout = "../../.."

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
	check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
}

// writeTo returns the names of the files and the warnings, or the error.
func writeTo(t testing.TB, to Folder, pkg, input string) string {
	t.Helper()
	var messages []string
	to.SDK, to.NoTidy = gomod.Source{Checkout: checkout}, true
	paths, _, err := Write(t.Context(), decode(t, input), to, Options{Package: pkg, Warn: func(m string) { messages = append(messages, m) }})
	if err != nil {
		return "error: " + err.Error()
	}
	return filepath.ToSlash(strings.ReplaceAll(strings.Join(append(paths, messages...), " "), to.Dir+string(filepath.Separator), ""))
}

func TestNewProject(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "My Shop")
	_, _, err := Write(t.Context(), decode(t, pod), Folder{Dir: dir}, Options{Package: "main"})
	expect(t, errorText(err), "--replace")
	expect(t, writeTo(t, Folder{Dir: dir}, "main", pod+"spek: {}\n"), "error: ")
	if exists(dir, ".") {
		t.Error("a failure left the folder behind")
	}

	expect(t, writeTo(t, Folder{Dir: dir}, "main", pod), "Pulumi.yaml go.mod main.go")
	expect(t, read(t, dir, "Pulumi.yaml"), `name: "my-shop" runtime: go`)
	expect(t, read(t, dir, "go.mod"), "module example.com/my-shop", "replace "+gomod.SDK)

	expect(t, writeTo(t, Folder{Dir: dir}, "main", pod), "main.go", "!error")
	expect(t, writeTo(t, Folder{Dir: dir}, "main", configMap), "would overwrite", "--force")
	expect(t, read(t, dir, "main.go"), "NewPod")
	expect(t, writeTo(t, Folder{Dir: dir, Force: true}, "main", configMap), "main.go", "!go.mod", "!Pulumi.yaml")
	expect(t, read(t, dir, "main.go"), "NewConfigMap")
	expect(t, writeTo(t, Folder{Dir: filepath.Join(dir, "pods")}, "pods", pod), "deploy.go", "!go.mod", "!Pulumi.yaml")
}

// A project's configuration keys start with its name, and those of these two names go to the provider and the engine.
func TestProjectIsNotNamedAsPulumisSettingsAre(t *testing.T) {
	for _, name := range []string{"kubernetes", "Pulumi"} {
		dir := filepath.Join(t.TempDir(), name)
		expect(t, writeTo(t, Folder{Dir: dir}, "main", pod), "Pulumi.yaml")
		expect(t, read(t, dir, "Pulumi.yaml"), `name: "`+strings.ToLower(name)+`-infra"`)
	}
}

func TestProjectBesideALinkedWorkingDirectoryIsKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows takes the parent from the path's text")
	}
	const settings, goMod = "name: mine\nruntime: go\n", "module example.com/mine\n"
	parent, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	write(t, parent, "infra/Pulumi.yaml", settings)
	write(t, parent, "infra/go.mod", goMod)
	write(t, parent, "manifests/pod.yaml", pod)
	check(t, os.Symlink(filepath.Join(parent, "manifests"), link))
	t.Chdir(link)
	to := Folder{Dir: "../infra", SDK: gomod.Source{Version: "v0.999.0"}, NoTidy: true}
	_, _, err := Write(t.Context(), decode(t, pod), to, Options{Package: "main", Warn: func(string) {}})
	check(t, err)
	expect(t, read(t, parent, "infra/main.go"), "NewPod")
	expect(t, read(t, parent, "infra/Pulumi.yaml"), "name: mine")
	expect(t, read(t, parent, "infra/go.mod"), "module example.com/mine")
}

func TestFailedTidyLeavesNothing(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	parent := t.TempDir()
	to := Folder{Dir: filepath.Join(parent, "a", "b"), SDK: gomod.Source{Version: "v0.999.0"}}
	_, _, err := Write(t.Context(), decode(t, pod), to, Options{Package: "main"})
	expect(t, errorText(err), "go mod tidy", "--no-tidy")
	if entries, err := os.ReadDir(parent); err != nil || len(entries) > 0 {
		t.Errorf("left %v, %v", entries, err)
	}
}

func TestNeighbours(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"infra.go", "package main\nfunc main() {}\n", "already declares main"},
		{"infra.go", "package infra\n", "Use --package infra"},
		{"deploy2.go", "package main\n", "an earlier conversion"},
		{"helper.go", "package main\nvar corev1 int\n", "already declares corev1"},
		{"helper.go", "package main\ntype pulumi struct{}\n", "already declares pulumi"},
		{"Pulumi.json", `{"name": "a", "runtime": "go"}`, "!Pulumi.yaml"},
		{"helper.go", "package main\nfunc helper() { var deploy int }\n", "!error"},
		{"tool.go", "//go:build ignore\n\npackage main\nfunc main() {}\n", "!error"},
		{"main_test.go", "package main_test\n", "!error"},
		{"go.mod", "module example.com/a\n", "does not require lazyk8s yet"},
	} {
		dir := t.TempDir()
		write(t, dir, c.name, c.text)
		expect(t, writeTo(t, Folder{Dir: dir, Force: true}, "main", pod), c.want)
	}
}

func TestCustomResourceTypes(t *testing.T) {
	const (
		header  = "---\napiVersion: stable.example.com/v1\nkind: CronTab\nmetadata: {name: a}\n"
		cronTab = header + "spec: {schedule: '@daily', replicas: 2, port: http}\nstatus: {lastRun: today}\n"
		typed   = `stablev1.NewCronTab(ctx, "a", &stablev1.CronTabArgs{`
	)
	definition := read(t, checkout, "examples", "crds", "crontab.yaml")
	source, messages := convert(t, cronTab+"---\n"+definition, Options{})
	expect(t, source, "apiextensions.NewCustomResource", "pulumi.DependsOn([]pulumi.Resource{cronTabCRD})")
	expect(t, messages, "Use --out")

	dir := filepath.Join(t.TempDir(), "infra")
	expect(t, writeTo(t, Folder{Dir: dir}, "main", cronTab+"---\n"+definition), "crds/stable.example.com/v1/types.gen.go")
	expect(t, read(t, dir, "main.go"), typed, `stablev1 "example.com/infra/crds/stable.example.com/v1"`, "DependsOn", "Replicas: pulumi.Int(2)", "!today")

	expect(t, writeTo(t, Folder{Dir: filepath.Join(dir, "a b")}, "a", strings.ReplaceAll(cronTab+"---\n"+definition, "stable.", "other.")), "could not be imported")

	// From now on the module has the types.
	more := Folder{Dir: filepath.Join(dir, "more"), Force: true}
	expect(t, writeTo(t, more, "more", cronTab+"---\n"+definition), "deploy.go", "!crds/")
	expect(t, read(t, more.Dir, "deploy.go"), typed, "example.com/infra/crds/")
	expect(t, writeTo(t, more, "more", header+"spec:\n  schedul: a\n"), "in.yaml:6: CronTab a: spec.schedul is not a field of stablev1.CronTabSpecArgs. Did you mean schedule?")
	expect(t, writeTo(t, more, "more", header), "the required field spec is missing")
	expect(t, writeTo(t, more, "more", strings.Replace(header, "CronTab", "Other", 1)), "has no type for this kind")
	expect(t, writeTo(t, more, "more", strings.Replace(cronTab, "/v1", "/v1beta1", 1)), "is deprecated")
	expect(t, read(t, more.Dir, "deploy.go"), "stablev1beta1.NewCronTab", `OtherFields: pulumi.Map{ "spec": pulumi.Map{`)

	write(t, dir, "crds/stable.example.com/v1/types.gen.go", "package v1\n")
	expect(t, writeTo(t, more, "more", cronTab), `has no struct CronTabSpecArgs. Run "lazyk8s gen" again`)
}

func TestDeclaredFieldsBesideUnknownOnes(t *testing.T) {
	const input = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.networking.example.com}
spec:
  group: networking.example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {size: {type: integer}}}
---
{apiVersion: networking.example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: 1, colour: red}}
`
	dir := t.TempDir()
	expect(t, writeTo(t, Folder{Dir: dir}, "main", input), "!error")
	expect(t, read(t, dir, "main.go"), "Spec: networkingexamplev1.WidgetSpecArgs{ Size: pulumi.Int(1), "+
		`OtherFields: pulumi.Map{"colour": pulumi.String("red")}, }.ToMap(),`)
}

// manyObjects returns copies of the shop, each in its own namespace.
func manyObjects(t testing.TB, count int) string {
	const objectsInShop = 7
	var text strings.Builder
	for i := range (count + objectsInShop - 1) / objectsInShop {
		text.WriteString(strings.ReplaceAll(read(t, "testdata", "shop.yaml"), ": shop", fmt.Sprint(": shop-", i)) + "---\n")
	}
	return text.String()
}

func TestLargeInputIsSplit(t *testing.T) {
	dir := t.TempDir()
	expect(t, writeTo(t, Folder{Dir: dir}, "main", manyObjects(t, 1000)), "deploy01.go", "main.go")
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	check(t, err)
	objects := 0
	for _, file := range files {
		text := read(t, file)
		objects += strings.Count(text, "(ctx, \"") - strings.Count(text, "config.New(")
		if lines := strings.Count(text, "\n"); lines > 2*maxPartLines {
			t.Errorf("%s has %d lines", file, lines)
		}
	}
	if objects != 1001 {
		t.Errorf("the files declare %d objects, want 1001", objects)
	}
}
