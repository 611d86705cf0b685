package children

import (
	"fmt"
	"maps"
	"reflect"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// Objects returns deep copies of a caller's maps. Messages call the first "label[0]".
func Objects(label string, given []map[string]any) ([]manifest.Object, error) {
	objects := make([]manifest.Object, len(given))
	for i, fields := range given {
		position := manifest.Position{Source: fmt.Sprintf("%s[%d]", label, i)}
		copied, ok := deepCopy(reflect.ValueOf(fields), 0)
		if !ok {
			return nil, fmt.Errorf("%s: the object is nested deeper than the limit of %d levels, or contains itself", position, manifest.MaxDepth)
		}
		objects[i] = manifest.Object{Fields: copied.Interface().(map[string]any), Position: position}
	}
	return objects, nil
}

// deepCopy copies maps and slices and keeps their types, which transformations assert.
func deepCopy(v reflect.Value, depth int) (_ reflect.Value, ok bool) {
	kind := v.Kind()
	switch {
	case kind != reflect.Interface && kind != reflect.Map && kind != reflect.Slice || v.IsNil():
		return v, true
	case kind == reflect.Interface:
		return deepCopy(v.Elem(), depth)
	case depth > manifest.MaxDepth:
		return v, false
	case kind == reflect.Map:
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		for entry := v.MapRange(); entry.Next(); {
			value, ok := deepCopy(entry.Value(), depth+1)
			if !ok {
				return v, false
			}
			copied.SetMapIndex(entry.Key(), value)
		}
		return copied, true
	}
	copied := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
	for i := range v.Len() {
		value, ok := deepCopy(v.Index(i), depth+1)
		if !ok {
			return v, false
		}
		copied.Index(i).Set(value)
	}
	return copied, true
}

// entries returns a shallow copy of any map with string keys, and nil for other values.
func entries(value any) map[string]any {
	m, _ := object.AsMap(value)
	return maps.Clone(m)
}
