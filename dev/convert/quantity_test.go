package convert

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/api"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
)

// TestQuantitiesMayBeNumbers finds the quantities in Kubernetes' own Go types, and writes a number in each.
func TestQuantitiesMayBeNumbers(t *testing.T) {
	builtIn, err := api.Load()
	check(t, err)
	index, err := emit.NewIndex(builtIn)
	check(t, err)
	var objects []object
	quantities := 0
	for gvk, goType := range scheme.Scheme.AllKnownTypes() {
		kind := index.Kind(gvk.GroupVersion().String(), gvk.Kind)
		if kind == nil || kind.List {
			continue
		}
		o, ok := onlyQuantities(goType, &emit.Value{Struct: kind.Args}, nil, &quantities).(object)
		if !ok {
			continue
		}
		for _, field := range kind.Args.Fields {
			if field.Required && o[field.Key] == nil {
				o[field.Key] = map[emit.Shape]any{emit.StructShape: object{}, emit.ArrayShape: []any{}, emit.ScalarShape: "a"}[field.Value.Shape]
			}
		}
		o["apiVersion"], o["kind"], o["metadata"] = kind.APIVersion, kind.Kind, object{"name": fmt.Sprint("a", len(objects))}
		objects = append(objects, o)
	}
	text, err := json.Marshal(objects)
	check(t, err)
	p := newProject(t)
	source, _ := p.run(t, lazyk8s, "convert", p.write(t, "in.json", text))
	if got := strings.Count(string(source), `pulumi.String("1.5")`); got != quantities || got < 100 {
		t.Errorf("%d of %d quantities became strings", got, quantities)
	}
}

// onlyQuantities returns a value that has every quantity that both types have, or nil if there is none.
func onlyQuantities(t reflect.Type, ours *emit.Value, within []reflect.Type, count *int) any {
	switch {
	case t == reflect.TypeFor[resource.Quantity]():
		*count++
		return 1.5
	case t.Kind() == reflect.Pointer:
		return onlyQuantities(t.Elem(), ours, within, count)
	case ours.Elem != nil && (t.Kind() == reflect.Slice || t.Kind() == reflect.Map):
		elem := onlyQuantities(t.Elem(), ours.Elem, within, count)
		if elem == nil {
			return nil
		}
		return map[reflect.Kind]any{reflect.Slice: []any{elem}, reflect.Map: object{"a": elem}}[t.Kind()]
	case t.Kind() != reflect.Struct || ours.Struct == nil || slices.Contains(within, t):
		return nil
	}
	o := object{}
	for _, f := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if field := ours.Struct.Field(key); field != nil && o[key] == nil {
			if value := onlyQuantities(f.Type, field.Value, append(within, t), count); value != nil {
				o[key] = value
			}
		}
	}
	if len(o) == 0 {
		return nil
	}
	return o
}
