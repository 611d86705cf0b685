package impl

import (
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// IsUnset reports whether a value is nil, or an interface around a typed nil.
// An empty map or slice is set.
func IsUnset(value any) bool {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Pointer, reflect.Map, reflect.Slice:
		return v.IsNil()
	default:
		return false
	}
}

// Fields returns a new map of the top-level fields that props sets, by wire name.
func Fields(props pulumi.Input) (map[string]any, error) {
	fields := map[string]any{}
	if IsUnset(props) {
		return fields, nil
	}
	add := func(wire string, value reflect.Value) {
		if wire != "" && !IsUnset(value.Interface()) {
			fields[wire] = value.Interface()
		}
	}
	_, isOutput := props.(pulumi.Output)
	v, plain := reflect.Indirect(reflect.ValueOf(props)), props.ElementType()
	if plain.Kind() == reflect.Pointer {
		plain = plain.Elem()
	}
	switch {
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		for entry := v.MapRange(); entry.Next(); {
			add(entry.Key().String(), entry.Value())
		}
	case v.Kind() == reflect.Struct && plain.Kind() == reflect.Struct && !isOutput:
		for i := range v.NumField() {
			if field, ok := plain.FieldByName(v.Type().Field(i).Name); ok && field.IsExported() {
				add(kinds.WireName(field), v.Field(i))
			}
		}
		if others := v.FieldByName("OtherFields"); others.Kind() == reflect.Map {
			for entry := others.MapRange(); entry.Next(); {
				if fields[entry.Key().String()] != nil {
					return nil, fmt.Errorf("OtherFields repeats the field %q", entry.Key().String())
				}
				add(entry.Key().String(), entry.Value())
			}
		}
	default:
		return nil, fmt.Errorf("the properties must be a map or an Args struct, not %T", props)
	}
	return fields, nil
}
