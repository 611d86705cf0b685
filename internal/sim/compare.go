package sim

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// To learn what a program makes of a value, secret or unknown, it is run again with another one.
// This file finds the places at which such runs differ.

// A record is the stack's exports, a resource's inputs, or an object.
type record struct {
	resource *engine.Resource
	object   *provider.Object
	fields   map[string]any
	// keys identify it in another run: by its name, or failing that by the code that made it.
	keys [2]string
	set  func(fields map[string]any)
}

func (r *Result) records() []*record {
	all := []*record{{fields: r.Exports, set: func(fields map[string]any) { r.Exports = fields }}}
	for _, resource := range r.Resources {
		keys := [2]string{resource.URN, fmt.Sprint(resource.Type, resource.Position, resource.Source)}
		all = append(all, &record{resource, nil, resource.Inputs, keys, func(fields map[string]any) { resource.Inputs = fields }})
	}
	for i, o := range r.Objects {
		keys := [2]string{fmt.Sprint(o.Resource.URN, " ", o.ID), fmt.Sprint("object ", o.Kind, o.Resource.Position, o.Source)}
		all = append(all, &record{o.Resource, &r.Objects[i], o.Fields, keys, func(fields map[string]any) { r.Objects[i] = r.Objects[i].WithFields(fields) }})
	}
	return all
}

// pair returns the twin of each record in another run, which is empty if there is none, and the records that only that run has.
func pair(records []*record, other *Result) (twins []record, extra []*record) {
	twins, extra = make([]record, len(records)), other.records()
	for pass := range 2 {
		waiting, taken := map[string][]*record{}, map[*record]bool{}
		for _, candidate := range extra {
			waiting[candidate.keys[pass]] = append(waiting[candidate.keys[pass]], candidate)
		}
		for i, own := range records {
			if queue := waiting[own.keys[pass]]; twins[i].set == nil && len(queue) > 0 {
				twins[i], taken[queue[0]], waiting[own.keys[pass]] = *queue[0], true, queue[1:]
			}
		}
		extra = slices.DeleteFunc(extra, func(candidate *record) bool { return taken[candidate] })
	}
	return twins, extra
}

// A marker returns what takes the place of a value that another run made as twin.
type marker func(v, twin any) any

// markFields is markValue for each field of a record, so that the record is never marked as a whole.
func markFields(same, changed []any, mark marker) map[string]any {
	fields, _ := value.Fields(same[0])
	for key := range fields {
		fields[key] = markValue(parts(same, key), parts(changed, key), mark)
	}
	return fields
}

// markValue takes one place from the runs of two kinds. It returns same[0], with the smallest
// parts marked that are steady within each kind but differ between the two.
func markValue(same, changed []any, mark marker) any {
	if reflect.DeepEqual(same[0], changed[0]) {
		return same[0]
	}
	switch v := same[0].(type) {
	case value.Secret:
		return value.Conceal(markValue(parts(same, nil), parts(changed, nil), mark))
	case map[string]any:
		if other, ok := changed[0].(map[string]any); ok && maps.EqualFunc(v, other, func(any, any) bool { return true }) {
			return markFields(same, changed, mark)
		}
	case []any:
		if other, ok := changed[0].([]any); ok && len(other) == len(v) {
			items := make([]any, len(v))
			for i := range v {
				items[i] = markValue(parts(same, i), parts(changed, i), mark)
			}
			return items
		}
	}
	if !allEqual(same) || !allEqual(changed) {
		return same[0]
	}
	return mark(same[0], changed[0])
}

// parts returns what each value has at a key or an index, or for nil what it has inside its secret mark.
func parts(values []any, step any) []any {
	found := make([]any, len(values))
	for i, v := range values {
		switch step := step.(type) {
		case string:
			fields, _ := v.(map[string]any)
			found[i] = fields[step]
		case int:
			if items, _ := v.([]any); step < len(items) {
				found[i] = items[step]
			}
		default:
			secret, _ := v.(value.Secret)
			found[i] = secret.Value
		}
	}
	return found
}

func allEqual(values []any) bool {
	return !slices.ContainsFunc(values[1:], func(v any) bool { return !reflect.DeepEqual(v, values[0]) })
}
