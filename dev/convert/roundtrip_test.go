package convert

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	core "github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// expectSame compares objects in any order. It allows for what Kubernetes treats as no difference:
// a null field is an absent one, "default" is no namespace, and the server completes a generateName.
func expectSame(t *testing.T, got, want []object) {
	t.Helper()
	byID := func(objects []object) map[core.Key]string {
		texts := map[core.Key]string{}
		for _, o := range objects {
			dropNulls(o)
			maps.DeleteFunc(o["metadata"].(object), func(key string, value any) bool {
				return key == "namespace" && value == "default" || key == "name" && core.Text(o, "metadata", "generateName") != ""
			})
			text, err := json.MarshalIndent(o, "", " ")
			check(t, err)
			texts[core.IDOf(o).Key()] = string(text) + "\n"
		}
		return texts
	}
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("rendered %d objects, want %d", len(got), len(want))
	}
	rendered := byID(got)
	for id, text := range byID(want) {
		if rendered[id] != text {
			t.Errorf("%v differs:\n%.1500s", id, udiff.Unified("input", "rendered", text, rendered[id]))
		}
	}
}

func dropNulls(value any) {
	switch value := value.(type) {
	case object:
		maps.DeleteFunc(value, func(_ string, field any) bool { return field == nil })
		for _, field := range value {
			dropNulls(field)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

func TestSharedManifests(t *testing.T) {
	dir, p := shared(t, "manifests"), newProject(t)
	want := map[string][]object{}
	for _, row := range strings.Split(strings.TrimSpace(string(read(t, dir, "expected.tsv"))), "\n")[1:] {
		columns := strings.Split(row, "\t")
		if columns[1] == "error" {
			continue
		}
		// Kubernetes' decoder refuses or misreads several of these files.
		file, pkg := filepath.Join(dir, columns[0]), strings.NewReplacer("-", "", ".", "").Replace(columns[0])
		objects, err := manifest.Decode(file, read(t, file), manifest.Options{})
		check(t, err)
		objects, err = manifest.Flatten(objects, nil)
		check(t, err)
		for _, o := range objects {
			want[pkg] = append(want[pkg], o.Fields)
		}
		if fmt.Sprint(len(objects)) != columns[1] {
			t.Errorf("%s has %d objects, want %s", file, len(objects), columns[1])
		}
		p.convert(t, pkg, file)
	}
	p.finish(t)
	for _, pkg := range p.packages {
		t.Run(pkg, func(t *testing.T) { expectSame(t, p.render(t, pkg), want[pkg]) })
	}
	p.lint(t)
}

// The two slow analyses would read every API group, or every generated type, from source. go vet still runs.
var withoutWholeProgramLinters = []string{"--disable", "staticcheck,govet"}

func TestEveryServedKind(t *testing.T) {
	want, p := newRandom().builtIn(t), newProject(t)
	p.convertObjects(t, "kinds", want)
	p.finish(t)
	expectSame(t, p.render(t, "kinds"), want)
	t.Logf("rendered %d objects", len(want))
	p.lint(t, withoutWholeProgramLinters...)
}

// TestSharedCRDs converts custom resources three times: with no types, with their CRDs in the
// input, and with the packages that this has left in the module. The types of the largest CRDs take
// minutes to compile, so those stay untyped unless LAZYK8S_COMPILE_PUBLIC_CRDS is set.
func TestSharedCRDs(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(shared(t, "crds"), "*.yaml"))
	check(t, err)
	var definitions, resources, typed []object
	random := newRandom()
	for _, file := range files {
		text := read(t, file)
		for _, definition := range decode(t, text) {
			delete(definition, "status")
			// The other versions mostly repeat this one.
			spec := definition["spec"].(object)
			spec["versions"] = slices.DeleteFunc(spec["versions"].([]any), func(version any) bool { return core.At(version, "storage") != true })
			objects := random.custom(definition)
			if resources = append(resources, objects...); len(text) < 500_000 || os.Getenv("LAZYK8S_COMPILE_PUBLIC_CRDS") != "" {
				definitions, typed = append(definitions, definition), append(typed, objects...)
			}
		}
	}
	p := newProject(t)
	p.convertObjects(t, "untyped", resources)
	p.convertObjects(t, "both", slices.Concat(typed, definitions))
	p.convertObjects(t, "typed", typed)
	for _, pkg := range p.packages {
		sources, err := filepath.Glob(filepath.Join(p.dir, pkg, "*.go"))
		check(t, err)
		untyped := 0
		for _, source := range sources {
			untyped += strings.Count(string(read(t, source)), ".NewCustomResource(")
		}
		if want := map[string]int{"untyped": len(resources)}[pkg]; untyped != want {
			t.Errorf("package %s has %d untyped objects, want %d", pkg, untyped, want)
		}
	}
	p.finish(t)
	expectSame(t, p.render(t, "untyped"), resources)
	expectSame(t, p.render(t, "both"), slices.Concat(typed, definitions))
	expectSame(t, p.render(t, "typed"), typed)
	t.Logf("rendered %d untyped objects, and %d typed ones of %d CRDs", len(resources), len(typed), len(definitions))
	p.lint(t, append(withoutWholeProgramLinters, "--disable", "misspell")...) // The CRDs' descriptions are their authors'.
}
