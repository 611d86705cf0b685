package impl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// An open object is one whose schema declares some fields and keeps unknown ones too. Pulumi sends only the
// tagged fields of a nested struct, so it is held as a map, which converts to and from a struct.

// ToMap returns a new map of others and of the tagged fields that the struct args sets. A field that is
// set wins over an entry of the same name. Each value stays as it is, so one that is secret or not yet
// known does not hide the rest.
//
//go:noinline
func ToMap(args any, others pulumi.Map) pulumi.Map {
	fields := pulumi.Map{}
	maps.Copy(fields, others)
	v := reflect.ValueOf(args)
	for i := range v.NumField() {
		if wire := v.Type().Field(i).Tag.Get("pulumi"); wire != "" && !IsUnset(v.Field(i).Interface()) {
			fields[wire] = v.Field(i).Interface().(pulumi.Input)
		}
	}
	return fields
}

// FromMap returns the declared fields of a map as the struct that is the element type of like.
//
//go:noinline
func FromMap(o pulumi.MapOutput, like pulumi.Output) *pulumi.OutputState {
	plain := like.ElementType()
	decoded := o.ApplyT(func(fields map[string]any) (any, error) { return decodeOpen(fields, plain) })
	return Convert(context.Background(), decoded, like)
}

func decodeOpen(fields map[string]any, plain reflect.Type) (any, error) {
	// encoding/json ignores case, and would take an undeclared "Size" for the declared "size".
	declared := map[string]any{}
	for i := range plain.NumField() {
		wire := plain.Field(i).Tag.Get("pulumi")
		declared[wire] = fields[wire]
	}
	result := reflect.New(plain)
	text, err := json.Marshal(declared)
	if err == nil {
		err = json.Unmarshal(text, result.Interface())
	}
	// The error's own text can quote the value, which may be secret.
	if mismatch := new(json.UnmarshalTypeError); errors.As(err, &mismatch) {
		return nil, fmt.Errorf("cannot read the map as %s: its field %s must be of type %s", plain.Name(), mismatch.Field, mismatch.Type)
	}
	return result.Elem().Interface(), err
}
