package validate

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"
)

// decode fills into with the server's strict decoder. That decoder stops at the first value of a wrong
// type and names no index, so when it refuses, decode finds every field at fault and fills into without them.
func decode(body []byte, into any) (problems []Problem, ok bool) {
	strict, err := kjson.UnmarshalStrict(body, into)
	if err == nil && len(strict) == 0 {
		return nil, true
	}
	target := reflect.ValueOf(into).Elem()
	var value any
	if kjson.UnmarshalCaseSensitivePreserveInts(body, &value) == nil {
		prune(nil, value, target.Type(), &problems)
	}
	if len(problems) == 0 {
		for _, err := range append(strict, err) {
			if err != nil {
				problems = append(problems, problemsOf(err)...)
			}
		}
	}
	target.SetZero()
	if err := convert(value, into); err != nil {
		return problems, false
	}
	return problems, true
}

func convert(value, into any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return kjson.UnmarshalCaseSensitivePreserveInts(body, into)
}

// prune removes from value whatever does not decode into t, and reports whether value itself can stay.
func prune(path *field.Path, value any, t reflect.Type, problems *[]Problem) bool {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	fields, isMap := value.(map[string]any)
	items, isList := value.([]any)
	switch ownDecoder := reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()); {
	case isMap && t.Kind() == reflect.Struct && !ownDecoder:
		types := fieldTypes(t)
		choices := slices.Sorted(maps.Keys(types))
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if types[key] == nil {
				*problems = append(*problems, Problem{Type: UnknownField, Path: path.Child(key).String(), Choices: choices})
				delete(fields, key)
			} else if !prune(path.Child(key), fields[key], types[key], problems) {
				delete(fields, key)
			}
		}
	case isMap && t.Kind() == reflect.Map && !ownDecoder:
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if !prune(path.Key(key), fields[key], t.Elem(), problems) {
				delete(fields, key)
			}
		}
	case isList && t.Kind() == reflect.Slice && !ownDecoder:
		for i, item := range items {
			if !prune(path.Index(i), item, t.Elem(), problems) {
				items[i] = nil // the other items keep their indexes
			}
		}
	default:
		if err := convert(value, reflect.New(t).Interface()); err != nil {
			*problems = append(*problems, Problem{Type: WrongType, Path: pathOf(path.String()), Detail: mismatch(t, value, ownDecoder, err)})
			return false
		}
	}
	return true
}

// fieldTypes returns a struct's fields by their JSON names.
func fieldTypes(t reflect.Type) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for f := range t.Fields() {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name == "" && f.Anonymous {
			maps.Copy(types, fieldTypes(f.Type))
		} else if name != "" && name != "-" {
			types[name] = f.Type
		}
	}
	return types
}

// mismatch says why a value does not decode into t, in words that name no Go type.
func mismatch(t reflect.Type, value any, ownDecoder bool, err error) string {
	want, got := describe(t), describe(reflect.TypeOf(value))
	switch {
	case t == reflect.TypeFor[resource.Quantity]():
		return `must be a quantity, such as "500m", "2" or "1Gi"`
	case t == reflect.TypeFor[intstr.IntOrString]():
		return "must be a string or a 32-bit integer"
	case ownDecoder:
		return err.Error()
	case t == reflect.TypeFor[[]byte]():
		return "must be text encoded as base64"
	case want == got:
		return fmt.Sprintf("must be an integer of at most %d bits", t.Bits())
	case want == "a string" && got != "a map" && got != "a list":
		return fmt.Sprintf("must be a string, but is %s; put it in quotes", got)
	}
	return fmt.Sprintf("must be %s, but is %s", want, got)
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "a boolean"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "a map"
	}
	return "an integer"
}
