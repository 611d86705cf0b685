package manifest

import (
	"maps"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// Flatten replaces each list with its items, at any depth.
//
// visit, which may be nil, runs on every object, and on a list before its items. It may modify
// Fields, and returns false to leave the object or the whole list out. apiVersion and kind are
// checked afterwards. Flatten itself modifies nothing that it is given.
func Flatten(objects []Object, visit func(Object) (keep bool)) ([]Object, error) {
	return flatten(make([]Object, 0, len(objects)), objects, visit, 0)
}

func flatten(flat, objects []Object, visit func(Object) bool, depth int) ([]Object, error) {
	for _, o := range objects {
		if depth >= MaxDepth {
			return nil, tooDeep(o.Position)
		}
		if o.Fields == nil {
			return nil, o.Position.errorf("the object is a nil map")
		}
		if visit != nil && !visit(o) {
			continue
		}
		apiVersion, kind, err := o.typeMeta()
		if err != nil {
			return nil, err
		}
		if !o.IsList() {
			flat = append(flat, o)
			continue
		}
		items, err := o.listItems(apiVersion, kind)
		if err != nil {
			return nil, err
		}
		if flat, err = flatten(flat, items, visit, depth+1); err != nil {
			return nil, err
		}
	}
	return flat, nil
}

// IsList reports whether [Flatten] would replace the object with its items.
func (o Object) IsList() bool { return object.IsList(o.Fields) }

func (o Object) listItems(apiVersion, kind string) ([]Object, error) {
	if o.Fields["items"] == nil {
		if key := object.StrayListField(o.Fields); key != "" {
			return nil, o.Position.errorf("the %s has no items; did you mean \"items\" instead of %q?", kind, key)
		}
		return nil, nil
	}
	elements, ok := object.AsSlice(o.Fields["items"])
	if !ok {
		return nil, o.Position.errorf("the items of the %s must be an array, not %s", kind, describe(o.Fields["items"]))
	}
	items := make([]Object, len(elements))
	for i, element := range elements {
		item := Object{Position: o.Position, Syntax: o.Syntax.item(i, len(items))}
		// If items were added or removed since decoding, their lines are no longer known.
		if len(o.items) == len(items) {
			item.Position.Line, item.items = o.items[i].line, o.items[i].items
		}
		if item.Fields, _ = object.AsMap(element); item.Fields == nil {
			return nil, item.Position.errorf("items[%d] of the %s must be a map, not %s", i, kind, describe(element))
		}
		// The API server leaves these out of the items of a typed list.
		if kind != "List" && item.Fields["apiVersion"] == nil && item.Fields["kind"] == nil {
			item.Fields = maps.Clone(item.Fields)
			item.Fields["apiVersion"], item.Fields["kind"] = apiVersion, object.ItemKind(kind)
		}
		items[i] = item
	}
	return items, nil
}
