package crd

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

type m = map[string]any

func objectOf(properties m) m { return m{"type": "object", "properties": properties} }

func newCRD(group, kind string, root m, versions ...string) manifest.Object {
	var served []any
	for _, name := range versions {
		served = append(served, m{"name": name, "served": true, "schema": m{"openAPIV3Schema": root}})
	}
	return manifest.Object{Position: manifest.Position{Source: "crd.yaml", Line: 1}, Fields: m{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"spec": m{"group": group, "scope": "Namespaced", "names": m{"kind": kind}, "versions": served},
	}}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var awkwardNames = []string{
	"spec", "status", "args", "output", "input", "provider", "elem", "elementType", "applyT", "outputState", "index", "ptr", "array", "map",
	"type", "patch", "state", "foo", "fooArgs", "fooOutput", "fooPtr", "fooMap", "fooPatch", "fooBar", "foo-bar", "foo.bar", "foo_bar", "FooBar",
	"foo_Bar", "bar", "3d", "$ref", "_", "-", "é", "日本", "a b", "iD", "uRN", "otherFields", "marshalJSON", "readByte", "toWidgetSpecOutput",
	"customResourceState", "getProvider", "metadata", "kind", "func", "toMap",
}

var awkwardDocs = []string{"", "*/ text", "a\n//go:embed x\n+build ignore\r\nfunc init() {}", "\ufeff\x00\u2028", "`\"\\", "Deprecated: no"}

func randomSchema(r *rand.Rand, depth int) m {
	var s m
	switch r.IntN(4 + 6*min(depth, 1)) {
	case 0, 1:
		s = m{"type": []string{"string", "integer", "number", "boolean", "object"}[r.IntN(5)], "enum": []any{"a\nb", 1}}
	case 2:
		s = m{"x-kubernetes-int-or-string": true, "anyOf": []any{m{"type": "integer"}, m{"type": "string"}}}
	case 3:
		s = m{"x-kubernetes-preserve-unknown-fields": true}
	case 4, 5:
		s = m{"type": "array", "items": randomSchema(r, depth-r.IntN(2))}
	case 6:
		s = m{"type": "object", "additionalProperties": randomSchema(r, depth-r.IntN(2))}
	default:
		s = randomObject(r, depth)
	}
	s["description"] = awkwardDocs[r.IntN(len(awkwardDocs))]
	return s
}

func randomObject(r *rand.Rand, depth int) m {
	properties := m{}
	for range 1 + r.IntN(6) {
		properties[awkwardNames[r.IntN(len(awkwardNames))]] = randomSchema(r, depth-1)
	}
	s := objectOf(properties)
	s["required"] = model.Names(properties)[:r.IntN(len(properties))]
	s["x-kubernetes-preserve-unknown-fields"] = r.IntN(8) == 0
	s["x-kubernetes-embedded-resource"] = r.IntN(8) == 0
	if r.IntN(5) == 0 {
		s["default"], s["oneOf"] = m{}, []any{objectOf(m{"either": m{"type": "string"}}), m{"required": []any{"foo"}}}
	}
	return s
}

func TestRandomSchemasCompile(t *testing.T) {
	// One object has every awkward name side by side, and every scalar in every two containers.
	everything := m{}
	for _, name := range awkwardNames {
		everything[name] = objectOf(m{"bar": m{"type": "string"}})
	}
	wrap := map[string]func(m) m{
		"Array": func(s m) m { return m{"type": "array", "items": s} },
		"Map":   func(s m) m { return m{"type": "object", "additionalProperties": s} },
	}
	for _, scalar := range []string{"string", "integer", "number", "boolean", ""} {
		for outer, f := range wrap {
			for inner, g := range wrap {
				everything["a"+scalar+inner+outer] = f(g(m{"type": scalar}))
			}
		}
	}
	root := maps.Clone(everything)
	root["spec"], root["a,b"] = objectOf(everything), m{"type": "string"}
	root["open"] = m{"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": m{
		"toMap": m{"type": "string"}, "otherFields": m{"type": "string"}, "elem": objectOf(m{"a,b": m{}, "c": m{}}),
	}}
	objects := []manifest.Object{newCRD("aux.example.com", "Widget", objectOf(root), "main")}

	for seed, kind := range []string{"Foo", "FooList", "FooPatch", "FooArgs", "FooOutput", "FooSpec", "FooType", "NewFoo", "foo", "Foo-Bar", "Provider", "Output"} {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		schema := randomObject(r, 3)
		schema["properties"].(m)["spec"] = randomObject(r, 2)
		objects = append(objects, newCRD("meta.example.com", kind, schema, "v1"))
	}
	goCommand(t, newModule(t, append(objects, newCRD("meta.example.org", "Foo", nil, "v1", "v2"))), "vet", "./...")
}

func TestKindNamedLikeTheReaderOfAnOpenObject(t *testing.T) {
	root := objectOf(m{"spec": m{"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": m{"a": m{}}}})
	typeCheck(t, emitted(t, []manifest.Object{newCRD("example.com", "Foo", root, "v1"), newCRD("example.com", "AsFoo", root, "v1")}))
}

func goNames(t *testing.T, root m) map[string]string {
	t.Helper()
	api, err := Import([]manifest.Object{newCRD("example.com", "Foo", root, "v1")})
	check(t, err)
	names := map[string]string{}
	for name, o := range api["example.com/v1"].Objects {
		for wire, field := range o.Fields {
			names[name+" "+wire] = field.GoName + " " + string(field.Type)
		}
	}
	return names
}

func TestAddingAFieldRenamesAndDropsNothing(t *testing.T) {
	for seed := range uint64(20) {
		spec, before := m{}, map[string]string{}
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(awkwardNames)) {
			spec[awkwardNames[i]] = objectOf(m{"bar": objectOf(m{"x": m{"type": "string"}})})
			after := goNames(t, objectOf(m{"spec": objectOf(spec)}))
			for field, name := range before {
				if after[field] != name {
					t.Fatalf("adding %q changed %s from %q to %q", awkwardNames[i], field, name, after[field])
				}
			}
			if want := 4 + 3*len(spec); len(after) != want {
				t.Fatalf("after adding %q there are %d fields, want %d", awkwardNames[i], len(after), want)
			}
			before = after
		}
	}
}

func TestTypes(t *testing.T) {
	known := m{"a": m{"type": "string"}}
	got := goNames(t, objectOf(m{"spec": objectOf(m{
		"open":      m{"type": "object", "properties": known, "x-kubernetes-preserve-unknown-fields": true},
		"comma":     objectOf(m{"a,b": m{"type": "string"}}),
		"port":      m{"x-kubernetes-int-or-string": true},
		"rules":     m{"type": "array", "items": objectOf(known)},
		"configMap": objectOf(known),
		"max-age":   m{"type": "integer"},
		"elem":      m{"type": "object", "additionalProperties": true},
	})}))
	// Programs are written against these names, so they may never change.
	for wire, want := range map[string]string{
		"open": "Open map[string]any", "comma": "Comma map[string]any", "port": "Port int-or-string", "elem": "Elem_ map[string]any",
		"rules": "Rules []example.com/v1:FooSpec_Rules", "configMap": "ConfigMap example.com/v1:FooSpec_ConfigMap_", "max-age": "MaxAge_829af int",
	} {
		if got["FooSpec "+wire] != want {
			t.Errorf("%s is %q, want %q", wire, got["FooSpec "+wire], want)
		}
	}
}

func TestRootPropertiesThatPulumiOwnsAreOtherFields(t *testing.T) {
	for _, name := range []string{"id", "urn"} {
		api, err := Import([]manifest.Object{newCRD("example.com", "Foo", objectOf(m{name: m{"type": "string"}}), "v1")})
		check(t, err)
		if foo := api["example.com/v1"].Objects["Foo"]; foo.Fields[name] != nil || !foo.Kind.Open {
			t.Errorf("with %s the fields are %v, and open is %v", name, foo.Fields, foo.Kind.Open)
		}
	}
}

func TestVersions(t *testing.T) {
	api, err := Import(read(t, "../../../../examples/crds/crontab.yaml"))
	check(t, err)
	v1, beta := api["stable.example.com/v1"].Objects["CronTab"].Kind, api["stable.example.com/v1beta1"].Objects["CronTab"].Kind
	if !slices.Equal(v1.Aliases, []string{"stable.example.com/v1beta1"}) || v1.Open || v1.WritableStatus || !beta.Open || beta.Warning != "Use v1." {
		t.Errorf("v1 is %+v and v1beta1 is %+v", v1, beta)
	}
}

func TestBadDefinitionsAreRefused(t *testing.T) {
	good := newCRD("example.com", "Foo", nil, "v1")
	with := func(old, new string) []manifest.Object {
		text, err := json.Marshal(good.Fields)
		check(t, err)
		objects, err := manifest.Decode("crd.yaml", []byte(strings.Replace(string(text), old, new, 1)), manifest.Options{})
		check(t, err)
		return objects
	}
	for want, objects := range map[string][]manifest.Object{
		"no CustomResourceDefinition":  with("CustomResourceDefinition", "ConfigMap"),
		"only apiextensions.k8s.io/v1": with("io/v1", "io/v1beta1"),
		"crd.yaml:1: spec.group":       with("example.com", "../../example.com"),
		"spec.names.kind":              with("Foo", "Foo()"),
		`version "../v1"`:              with(`"v1"`, `"../v1"`),
		"has a served version":         with("true", "false"),
		"spec.scope":                   with("Namespaced", "namespaced"),
		"cannot be a JSON string":      with("null", `"text"`),
		"already defined at":           {good, good},
	} {
		if _, err := Import(objects); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
