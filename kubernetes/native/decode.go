package native

import (
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"

	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// Decode returns a resource's state as a T, such as a Deployment of k8s.io/api. The
// result is secret if any part of the state is, and unknown if any part is. Fields
// that T lacks are left out, as client-go leaves them out.
func Decode[T any](resource pulumi.Resource) pulumix.Output[T] {
	return DecodeOutput[T](stateOf(resource))
}

// DecodeOutput is [Decode] for a part of the state, such as a Deployment's Spec,
// or for the result of kubernetes.Lookup.
func DecodeOutput[T any](output pulumi.Output) pulumix.Output[T] {
	settled := output.ApplyT(func(value any) any {
		if resource, ok := value.(pulumi.Resource); ok {
			return stateOf(resource)
		}
		return value
	})
	decoded := settled.ApplyT(func(value any) (any, error) {
		var result T
		if err := untyped.Decode(&result, treeOfPlain(reflect.ValueOf(value)), false); err != nil {
			return nil, fmt.Errorf("the state does not fit %T: %w", result, err)
		}
		return pulumix.Val(result), nil
	})
	// A program does not wait for the appliers of what pulumix.Apply returns. Flatten keeps the tie.
	return pulumix.Flatten(pulumix.Output[pulumix.Output[T]]{OutputState: impl.AsAny(decoded).OutputState})
}

// stateOf returns an output of a resource's fields, by their names on the wire.
func stateOf(resource pulumi.Resource) pulumi.Output {
	outputs := map[string]any{}
	if v := reflect.Indirect(reflect.ValueOf(resource)); v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			field, value := v.Type().Field(i), v.Field(i)
			if name, tagged := field.Tag.Lookup("pulumi"); tagged && field.IsExported() {
				outputs[name] = value.Interface()
			}
		}
	}
	return pulumi.ToOutput(outputs).ApplyT(func(fields map[string]any) (any, error) {
		if len(outputs) == 0 {
			return nil, fmt.Errorf("a %T has no state to decode", resource)
		}
		others, _ := fields[""].(map[string]any)
		delete(fields, "")
		maps.Copy(fields, others)
		return fields, nil
	})
}

// treeOfPlain returns the JSON form of one of the SDK's plain values. Unlike
// encoding/json it leaves out a required string that the state lacks, since "" is
// neither a time nor a quantity.
func treeOfPlain(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Pointer, reflect.Interface:
		return treeOfPlain(v.Elem())
	case reflect.Struct:
		fields := map[string]any{}
		for i := range v.NumField() {
			field, value := v.Type().Field(i), v.Field(i)
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if _, isPlain := field.Tag.Lookup("pulumi"); !isPlain || name == "" {
				return v.Interface()
			}
			if value.Kind() == reflect.Struct || !value.IsZero() || value.CanInt() || value.Kind() == reflect.Bool {
				fields[name] = treeOfPlain(value)
			}
		}
		return fields
	case reflect.Map:
		entries := make(map[string]any, v.Len())
		for key, value := range v.Seq2() {
			entries[key.String()] = treeOfPlain(value)
		}
		return entries
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = treeOfPlain(v.Index(i))
		}
		return items
	}
	return v.Interface()
}
