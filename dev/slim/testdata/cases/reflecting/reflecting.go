// Package reflecting stands for a library that knows nothing of Pulumi.
package reflecting

import "reflect"

// Has reports whether a pointer's struct has a field.
func Has(v any, field string) bool { return reflect.ValueOf(v).Elem().FieldByName(field).IsValid() }

// Fields returns a struct's fields by name.
func Fields(v any) map[string]any {
	fields, value := map[string]any{}, reflect.ValueOf(v)
	for i := range value.NumField() {
		fields[value.Type().Field(i).Name] = value.Field(i).Interface()
	}
	return fields
}

// Copy sets each field that the source has a fitting value for, and returns their names.
func Copy(to, from any) (names []string) {
	target := reflect.ValueOf(to).Elem()
	for i := range target.NumField() {
		field := target.Type().Field(i)
		if value := reflect.ValueOf(from).Elem().FieldByName(field.Name); value.IsValid() && value.Type().AssignableTo(field.Type) {
			target.Field(i).Set(value)
			names = append(names, field.Name)
		}
	}
	return names
}
