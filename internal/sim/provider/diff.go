package provider

import (
	"maps"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A Diff is what the provider makes of two versions of an object.
type Diff struct {
	// Old and New are not set for a Release. They differ only where the provider sees a change, and not in spelling or in a name that it keeps.
	Old, New Object
	Changes  []Change
	// Replace names the entries of [Kubernetes.ReplacingFields] that the changes touch.
	Replace []string
	// Uncertain is true if each change that forces the replacement is one of an unknown value.
	Uncertain bool
	// DeleteFirst is true if the two cannot exist side by side.
	DeleteFirst bool
}

// A Change is one value that differs.
type Change struct {
	// Path may hold the keys of a secret map, so it must not be shown.
	Path     resource.PropertyPath
	Old, New any // without their secret marks, and nil where the field is not set
}

// Diff compares an object of an earlier run with its successor in this one. It leaves out the changes below the ignored paths.
func (k *Kubernetes) Diff(schema Schema, old, next Object, ignored []resource.PropertyPath) Diff {
	if old.Autonamed == next.Autonamed && reflect.DeepEqual(old.Fields, next.Fields) {
		return Diff{Old: old, New: next}
	}
	if next.unnamed && old.unnamed {
		next = next.Named(value.At(old.Fields, "metadata", "name"))
		next.Autonamed = old.Autonamed
	}
	old, next = k.respelt(schema, old, next)
	d := Diff{Old: old, New: next, Changes: changes(nil, value.Reveal(old.Fields), value.Reveal(next.Fields))}
	if old.Autonamed != next.Autonamed && old.Name == next.Name {
		d.Changes = append(d.Changes, Change{resource.PropertyPath{"metadata", "name"}, old.Name, next.Name})
	}
	if d.Changes = without(ignored, d.Changes); len(d.Changes) > 0 {
		d.findReplacing(k.ReplacingFields(next))
	}
	d.DeleteFirst = d.Replace != nil && !next.unnamed && isSet(value.At(next.Fields, "metadata", "name")) &&
		!slices.Contains(d.Replace, "metadata.name") && !slices.Contains(d.Replace, "metadata.namespace")
	return d
}

func without(ignored []resource.PropertyPath, changes []Change) []Change {
	return slices.DeleteFunc(changes, func(c Change) bool {
		return slices.ContainsFunc(ignored, func(path resource.PropertyPath) bool { return path.Contains(c.Path) })
	})
}

func (d *Diff) findReplacing(fields []string) {
	d.Replace, d.Uncertain = ChangesIn(fields, d.Changes, Change.touches)
}

// ChangesIn returns the paths that a change is in. It reports whether all those changes are uncertain.
func ChangesIn(paths []string, changes []Change, in func(Change, resource.PropertyPath) bool) (found []string, uncertain bool) {
	certain := false
	for _, path := range ParsePaths(paths) {
		for _, c := range changes {
			if in(c, path) {
				found, certain = append(found, path.String()), certain || !c.Uncertain()
			}
		}
	}
	return slices.Compact(found), found != nil && !certain
}

// Unnamed reports whether the provider chose the object's name, with a random part or not.
func (o Object) Unnamed() bool { return o.unnamed }

// Named returns the object under another name.
func (o Object) Named(name any) Object {
	return o.WithFields(value.MergeFields(o.Fields, value.Nest(name, "metadata", "name")))
}

// DiffUnknown returns what the provider answers when the engine asks about an object with a top-level input
// unknown, as it does when that comes from a resource that is deleted first. All that the input holds counts as removed.
func (k *Kubernetes) DiffUnknown(schema Schema, o Object, input string) Diff {
	next := o
	next.Fields, next.unnamed = maps.Clone(o.Fields), false
	next.Fields[input] = value.Unknown{Fingerprint: "deleted"}
	if _, isMap := value.Fields(o.Fields[input]); isMap {
		next.Fields[input] = map[string]any{}
	}
	return k.Diff(schema, o, next.WithFields(next.Fields), ParsePaths(o.Resource.Options.IgnoreChanges))
}

// ReplacedIfUnknown reports whether o is deleted too when its top-level input uses a resource that is deleted first.
func (k *Kubernetes) ReplacedIfUnknown(schema Schema, o Object, input string) bool {
	return k.DiffUnknown(schema, o, input).Replace != nil
}

// ParsePaths reads the paths of an option such as IgnoreChanges. Like the engine, it skips those that it cannot read.
func ParsePaths(texts []string) (paths []resource.PropertyPath) {
	for _, text := range texts {
		if path, err := resource.ParsePropertyPath(text); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// Same reports whether two values are equal, secret or not. Unknown values are equal if they were made in the same way.
func Same(a, b any) bool { return reflect.DeepEqual(value.Reveal(a), value.Reveal(b)) }

// changes compares lists by position, as the provider does.
func changes(path resource.PropertyPath, old, next any) (found []Change) {
	oldMap, wasMap := old.(map[string]any)
	nextMap, isMap := next.(map[string]any)
	oldList, wasList := old.([]any)
	nextList, isList := next.([]any)
	switch {
	case reflect.DeepEqual(old, next):
	case wasMap && isMap:
		keys := slices.AppendSeq(slices.Collect(maps.Keys(oldMap)), maps.Keys(nextMap))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			found = append(found, changes(append(slices.Clip(path), key), oldMap[key], nextMap[key])...)
		}
	case wasList && isList:
		for i := range max(len(oldList), len(nextList)) {
			found = append(found, changes(append(slices.Clip(path), i), item(oldList, i), item(nextList, i))...)
		}
	default:
		found = []Change{{path, old, next}}
	}
	return found
}

func item(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}

// Uncertain reports whether the two values may turn out to be equal.
func (c Change) Uncertain() bool {
	return c.Old != nil && c.New != nil && (value.IsUnknown(c.Old) || value.IsUnknown(c.New))
}

// touches reports whether the change is in a field, or brings a value that holds the field.
func (c Change) touches(field resource.PropertyPath) bool {
	if len(c.Path) >= len(field) {
		return field.Contains(c.Path)
	}
	return field[:len(c.Path)].Contains(c.Path) && holds(c.New, field[len(c.Path):])
}

func holds(v any, path resource.PropertyPath) bool {
	if len(path) == 0 || value.IsUnknown(v) {
		return v != nil
	}
	key, _ := path[0].(string)
	if key != "*" {
		field := object.At(v, key)
		return field != nil && holds(field, path[1:])
	}
	// The provider's matcher finds every field in a list that is removed.
	items, _ := v.([]any)
	return v == nil || slices.ContainsFunc(items, func(item any) bool { return holds(item, path[1:]) })
}

// sameNamespace reports whether the provider sees no change between the namespaces of two objects.
func (k *Kubernetes) sameNamespace(old, next Object) bool {
	canonical := func(o Object) any {
		if namespace := object.At(o.Fields, "metadata", "namespace"); isSet(namespace) {
			return namespace
		}
		return kinds.DefaultNamespace
	}
	return !k.mayBeNamespaced(next) || Same(canonical(old), canonical(next))
}
