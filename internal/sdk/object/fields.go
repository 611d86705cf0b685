// Package object holds the rules about Kubernetes objects that the components, the
// simulation and the commands share: what identifies an object ([ID]), what counts as a
// list ([IsList]), what must be applied first ([Needs], [StageOf]), which fields are secret
// ([SecretFields]), and what a CustomResourceDefinition defines ([DefinitionOf]).
//
// An object is a map of its fields. The package does not import Pulumi, and never modifies a map.
package object

import "reflect"

// A Wrapper is a value that marks another one, as a secret does in the simulation.
// This package reads through it, so what it returns may be secret.
type Wrapper interface{ Unwrap() any }

// At returns the value below a path of keys, or nil.
func At(value any, path ...string) any {
	for _, key := range path {
		fields, _ := AsMap(value)
		value = fields[key]
	}
	return unwrap(value)
}

// Text returns the string below a path of keys, or "".
func Text(value any, path ...string) string {
	text, _ := AsString(At(value, path...))
	return text
}

// AsString accepts any string type, such as pulumi.String.
func AsString(value any) (string, bool) {
	if v := reflect.ValueOf(unwrap(value)); v.Kind() == reflect.String {
		return v.String(), true
	}
	return "", false
}

// AsMap accepts any map with string keys. Unless it is a map[string]any, the result is a copy.
func AsMap(value any) (map[string]any, bool) {
	value = unwrap(value)
	if fields, ok := value.(map[string]any); ok {
		return fields, true
	}
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Map || v.Type().Key().Kind() != reflect.String {
		return nil, false
	}
	fields := make(map[string]any, v.Len())
	for entry := v.MapRange(); entry.Next(); {
		fields[entry.Key().String()] = entry.Value().Interface()
	}
	return fields, true
}

// AsSlice accepts any slice, and returns a copy.
func AsSlice(value any) ([]any, bool) {
	v := reflect.ValueOf(unwrap(value))
	if v.Kind() != reflect.Slice {
		return nil, false
	}
	items := make([]any, v.Len())
	for i := range items {
		items[i] = v.Index(i).Interface()
	}
	return items, true
}

func unwrap(value any) any {
	if wrapper, ok := value.(Wrapper); ok {
		return unwrap(wrapper.Unwrap())
	}
	return value
}
