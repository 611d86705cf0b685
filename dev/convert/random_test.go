package convert

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	core "github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/api"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// random makes objects that have the right types and awkward values.
type random struct {
	*rand.Rand
	objects int
}

func newRandom() *random { return &random{Rand: rand.New(rand.NewPCG(15, 1))} }

// namespace is among the objects, and other objects' strings name it, so some become references.
const namespace = "shop"

func pick[T any](r *random, choices ...T) T { return choices[r.IntN(len(choices))] }

func (r *random) text() string {
	return pick(r, "", namespace, "plain", "100% %s %!d", "500m", "1Gi", "0", "true", "`date`", "say \"hi\" \\", "two\nlines\n", "```go\n\tx := `a`\n```",
		"a\r\nb", " padded \n\n", "é \u2028 \ufeff", "*/ // {{ .x }} $(A)")
}

func (r *random) key() string { return pick(r, "a", "app.kubernetes.io/name", "on", "1", "`%\"") }

func (r *random) integer() any { return pick(r, 0.0, 1, -1, 8080, 1<<31, 1<<53) }

func (r *random) list(item func() any) any {
	items := []any{}
	for range r.IntN(3) {
		items = append(items, item())
	}
	return items
}

func (r *random) entries(value func() any) any {
	entries := object{}
	for range r.IntN(3) {
		entries[r.key()] = value()
	}
	return entries
}

func (r *random) scalar(t model.Type) any {
	switch t {
	case model.String:
		return r.text()
	case model.Int:
		return r.integer()
	case model.Float:
		return pick(r, 0, 2, 0.5, -1e-7, 1e21)
	case model.Bool:
		return r.IntN(2) == 0
	case model.IntOrString:
		return r.scalar(pick(r, model.Int, model.String))
	}
	anything := func() any { return r.scalar(model.Any) }
	switch r.IntN(4) {
	case 0:
		return r.list(anything)
	case 1:
		return r.entries(anything)
	}
	return r.scalar(pick(r, model.String, model.Int, model.Float, model.Bool))
}

// includes takes every top-level field, and fewer the deeper a struct is and the more fields it has.
func (r *random) includes(depth, fields int) bool {
	return depth == 0 || depth < 10 && r.IntN(fields*depth) < 12 && r.IntN(5) > 0
}

// complete gives an object its identity.
func (r *random) complete(o object, apiVersion, kind string, namespaced bool) object {
	r.objects++
	metadata := object{"name": fmt.Sprint("object-", r.objects), "labels": r.entries(func() any { return r.text() })}
	if namespaced {
		metadata["namespace"] = namespace
	}
	o["apiVersion"], o["kind"], o["metadata"] = apiVersion, kind, metadata
	delete(o, "status")
	return o
}

// builtIn returns objects of every kind that Kubernetes has not removed.
func (r *random) builtIn(t *testing.T) []object {
	all, err := api.Load()
	check(t, err)
	var value func(t model.Type, depth int) any
	value = func(t model.Type, depth int) any {
		if elem, ok := t.ArrayElem(); ok {
			return r.list(func() any { return value(elem, depth) })
		}
		if elem, ok := t.MapElem(); ok {
			return r.entries(func() any { return value(elem, depth) })
		}
		module, name, ok := t.Ref()
		if !ok {
			return r.scalar(t)
		}
		o, fields := object{}, all[module].Objects[name].Fields
		for _, key := range model.Names(fields) {
			// A constructor refuses a field that is newer than the plugin.
			if r.includes(depth, len(fields)) && fields[key].Since == "" {
				o[cmp.Or(fields[key].JSON, key)] = value(fields[key].Type, depth+1)
			}
		}
		return o
	}

	objects := []object{{"apiVersion": "v1", "kind": "Namespace", "metadata": object{"name": namespace}}}
	for _, module := range model.Names(all) {
		for _, name := range model.Names(all[module].Objects) {
			kind := all[module].Objects[name].Kind
			// meta/v1 has only Status, which is the server's answer and not an object.
			if kind == nil || all[module].Objects[name].List || kind.Removed != "" && kind.Removed <= "1.38" || module == "meta/v1" {
				continue
			}
			for range 3 {
				o := r.complete(value(model.RefTo(module, name), 0).(object), kinds.APIVersion(module), name, kind.Scope == model.Namespaced)
				if name == "Secret" {
					o["data"] = object{"a.b": base64.StdEncoding.EncodeToString([]byte(r.text())), "c": "eA=="}
				}
				objects = append(objects, o)
			}
		}
	}
	return objects
}

// custom returns objects of each served version of a CRD. It reads the schema itself, and not through the generator.
func (r *random) custom(crd object) (objects []object) {
	definition, _ := core.DefinitionOf(crd)
	for _, version := range core.At(crd, "spec", "versions").([]any) {
		if core.At(version, "served") == true {
			for range 5 {
				o := r.ofSchema(core.At(version, "schema", "openAPIV3Schema"), 0).(object)
				objects = append(objects, r.complete(o, definition.Group+"/"+core.Text(version, "name"), definition.Kind, definition.Namespaced))
			}
		}
	}
	return objects
}

func (r *random) ofSchema(schema any, depth int) any {
	properties, _ := core.At(schema, "properties").(object)
	switch kind := core.Text(schema, "type"); {
	case core.At(schema, "x-kubernetes-int-or-string") == true:
		return r.scalar(model.IntOrString)
	case kind == "array":
		return r.list(func() any { return r.ofSchema(core.At(schema, "items"), depth) })
	case kind != "object":
		return r.scalar(model.SchemaScalars[kind])
	case len(properties) == 0:
		return r.entries(func() any { return r.ofSchema(core.At(schema, "additionalProperties"), depth) })
	}
	o := object{}
	required, _ := core.At(schema, "required").([]any)
	for _, key := range model.Names(properties) {
		if r.includes(depth, len(properties)) || slices.Contains(required, any(key)) {
			o[key] = r.ofSchema(properties[key], depth+1)
		}
	}
	return o
}
