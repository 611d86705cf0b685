package untyped

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// Decode fills what target points to from maps, slices and scalars, by their JSON form. A quantity
// that is written as a number becomes a string. If strict is set, a field that the target lacks is an error.
//
// An error is a sentence about one field, such as "spec.ports[0].port must be an integer, but is
// a string". It quotes no value, since that may be secret.
func Decode(target, tree any, strict bool) error { return decode(target, tree, "", strict) }

func decode(target, tree any, path string, strict bool) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("cannot decode into a %T; pass a non-nil pointer", target)
	}
	// The round trip gives a copy to modify, in which every number is a json.Number.
	text, err := json.Marshal(tree)
	if err != nil {
		return errors.New("the value has no JSON form")
	}
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	var copied any
	if err := decoder.Decode(&copied); err != nil {
		return errors.New("the value has no JSON form")
	}
	if copied, err = conform(pointer.Type(), copied, place{path: path, strict: strict}); err != nil {
		return err
	}
	if text, err = json.Marshal(copied); err != nil || json.Unmarshal(text, target) != nil {
		return fmt.Errorf("%s does not fit the type %s", place{path: path}, pointer.Type().Elem())
	}
	return nil
}

// A place is where conform is in a tree.
type place struct {
	path             string
	quantity, strict bool
}

func (p place) String() string { return cmp.Or(strings.TrimPrefix(p.path, "."), "the value") }

func (p place) below(step string) place {
	p.path += step
	return p
}

func (p place) key(key string) place {
	if strings.ContainsAny(key, ".[ ") {
		return p.below("[" + strconv.Quote(key) + "]")
	}
	return p.below("." + key)
}

// conform checks a JSON value against the type that will hold it, and turns quantities into strings.
// encoding/json cannot do the checking: its errors have no indexes, and quote values.
func conform(t reflect.Type, value any, at place) (_ any, err error) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if value == nil || t.Kind() == reflect.Interface {
		return value, nil
	}
	_, custom := reflect.New(t).Interface().(json.Unmarshaler)
	switch value := value.(type) {
	case map[string]any:
		if !custom && (t.Kind() == reflect.Struct || t.Kind() == reflect.Map) {
			return value, conformFields(t, value, at)
		}
	case []any:
		if !custom && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) {
			for i := 0; i < len(value) && err == nil; i++ {
				value[i], err = conform(t.Elem(), value[i], at.below("["+strconv.Itoa(i)+"]"))
			}
			return value, err
		}
	case json.Number:
		if at.quantity && t.Kind() == reflect.String {
			return string(value), nil
		}
	}
	if text, _ := json.Marshal(value); json.Unmarshal(text, reflect.New(t).Interface()) == nil {
		return value, nil
	}
	want, got := describe(t), describe(reflect.TypeOf(value))
	switch {
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return nil, fmt.Errorf("%s must be base64 text", at)
	case custom || want == got:
		return nil, fmt.Errorf("%s is not a valid %s", at, t)
	case want == "an integer" && got == "a number":
		return nil, fmt.Errorf("%s must be an integer that fits %s, but has a fraction or is out of range", at, t.Kind())
	}
	return nil, fmt.Errorf("%s must be %s, but is %s", at, want, got)
}

func conformFields(t reflect.Type, fields map[string]any, at place) (err error) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if t.Kind() == reflect.Map {
			fields[key], err = conform(t.Elem(), fields[key], at.key(key))
		} else if field := jsonField(t, key); field != nil {
			at.quantity = isQuantity(t.Name(), key)
			fields[key], err = conform(field, fields[key], at.key(key))
		} else if at.strict {
			err = fmt.Errorf("%s is an unknown field: %s does not have it", at.key(key), t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// jsonField returns the type of the field that encoding/json fills from a key, or nil.
func jsonField(t reflect.Type, key string) (found reflect.Type) {
	for i := range t.NumField() {
		field := t.Field(i)
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		if strings.Contains(options, "string") {
			field.Type = reflect.TypeFor[any]() // The value is quoted, so it is left to encoding/json.
		}
		switch {
		case name == key:
			return field.Type
		case found != nil:
		case field.Anonymous && name == "" && inner.Kind() == reflect.Struct && inner != t:
			found = jsonField(inner, key)
		case field.IsExported() && strings.EqualFold(cmp.Or(name, field.Name), key):
			found = field.Type
		}
	}
	return found
}

// describe names a Go type as its JSON value would be called.
func describe(t reflect.Type) string {
	switch v := reflect.Zero(t); {
	case v.CanFloat() || t == reflect.TypeFor[json.Number]():
		return "a number"
	case v.CanInt() || v.CanUint():
		return "an integer"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "a boolean"
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return "an array"
	}
	return "a map"
}

// fits reports whether Pulumi is sure to decode an input into t when the engine echoes it.
// It says no to whatever it cannot see into, such as an output.
func fits(t reflect.Type, value any) bool {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if value == nil || t.Kind() == reflect.Interface {
		return true
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		fields, ok := object.AsMap(value)
		for key, field := range fields {
			if t.Kind() == reflect.Map {
				ok = ok && fits(t.Elem(), field)
			} else if inner := jsonField(t, key); inner != nil {
				ok = ok && fits(inner, field)
			}
		}
		return ok
	case reflect.Slice:
		items, ok := object.AsSlice(value)
		return ok && !slices.ContainsFunc(items, func(item any) bool { return !fits(t.Elem(), item) })
	}
	want, got := describe(t), describe(reflect.TypeOf(value))
	return want == got || want == "an integer" && got == "a number"
}
