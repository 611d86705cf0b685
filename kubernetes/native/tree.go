package native

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// A tree is a value's JSON form, as maps, slices and scalars.

// treeOf returns a value's tree, without what its Go type forces into the JSON.
func treeOf(value any) (any, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("the %T has no JSON form", value) // The error may quote a secret.
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		return nil, err
	}
	dropUnset(reflect.ValueOf(value), tree)
	return forWire(tree, "")
}

// dropUnset removes the fields that are in the tree only because omitempty does not
// apply to structs: a zero status or metadata, and a zero quantity, time or port.
// Other zero structs stay, since the server applies defaults inside them.
func dropUnset(v reflect.Value, tree any) {
	fields, _ := tree.(map[string]any)
	items, _ := tree.([]any)
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		dropUnset(v.Elem(), tree)
	case reflect.Slice:
		for i := range min(v.Len(), len(items)) {
			dropUnset(v.Index(i), items[i])
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			dropUnset(value, fields[key.String()])
		}
	case reflect.Struct:
		if fields == nil {
			return
		}
		for i := range v.NumField() {
			field, value := v.Type().Field(i), v.Field(i)
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			_, isObject := fields[name].(map[string]any)
			switch {
			case name == "" && field.Anonymous:
				dropUnset(value, tree)
			case name == "" || name == "-":
			case value.Kind() == reflect.Struct && value.IsZero() &&
				(name == "status" || name == "metadata" || !isObject && strings.Contains(options, "omitempty")):
				delete(fields, name)
			default:
				dropUnset(value, fields[name])
			}
		}
	}
}

// forWire drops null fields and makes numbers float64, the only kind that Pulumi has.
func forWire(tree any, path string) (_ any, err error) {
	switch tree := tree.(type) {
	case json.Number:
		number, err := tree.Float64()
		if whole, notWhole := tree.Int64(); err != nil || notWhole == nil && (whole > 1<<53 || whole < -1<<53) {
			return nil, fmt.Errorf("%s is beyond 2^53, so Pulumi would round it", strings.TrimPrefix(path, "."))
		}
		return number, nil
	case []any:
		for i := range tree {
			if tree[i], err = forWire(tree[i], fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for key, value := range tree {
			if value == nil {
				delete(tree, key)
			} else if tree[key], err = forWire(value, path+"."+key); err != nil {
				return nil, err
			}
		}
	}
	return tree, nil
}
