package impl

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func convert(ctx context.Context, in pulumi.Input, to reflect.Type) pulumi.Output {
	return cast(ctx, settle(ctx, in), to)
}

// settle returns an output that holds a plain value. An applier may return Args,
// and Pulumi then leaves them unresolved inside the typed output.
func settle(ctx context.Context, in pulumi.Input) pulumi.Output {
	o, ok := in.(pulumi.Output)
	if !ok {
		return pulumi.ToOutputWithContext(ctx, in)
	}
	return o.ApplyTWithContext(ctx, func(value any) any {
		if _, isResource := value.(pulumi.Resource); isResource {
			return value
		}
		if input, ok := value.(pulumi.Input); ok && !IsUnset(input) {
			return pulumi.ToOutputWithContext(ctx, input)
		} else if ok {
			return nil
		}
		return value
	})
}

// casts holds a func(any) (T, error) for each type T. Pulumi picks an output's
// type from its applier's signature, so one has to exist.
var casts sync.Map

// cast returns o as the Output type that is registered for the element type to.
func cast(ctx context.Context, o pulumi.Output, to reflect.Type) pulumi.Output {
	applier, ok := casts.Load(to)
	if !ok {
		errorType := ElemOf((*error)(nil))
		signature := reflect.FuncOf([]reflect.Type{ElemOf((*any)(nil))}, []reflect.Type{to, errorType}, false)
		applier = reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
			result := reflect.New(to).Elem()
			err := assign(result, args[0])
			return []reflect.Value{result, reflect.ValueOf(&err).Elem()}
		}).Interface()
		casts.Store(to, applier)
	}
	return o.ApplyTWithContext(ctx, applier)
}

// assign stores a value in a zero destination, adding or following pointers and
// converting elements as needed. Its errors name types only: the value may be secret.
func assign(to, from reflect.Value) error {
	if from.Kind() == reflect.Interface {
		from = from.Elem()
	}
	switch {
	case !from.IsValid():
	case from.Type().AssignableTo(to.Type()):
		to.Set(from)
	case from.Kind() == reflect.Pointer:
		return assign(to, from.Elem())
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return assign(to.Elem(), from)
	case from.Kind() == reflect.Slice && to.Kind() == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			if err := assign(to.Index(i), from.Index(i)); err != nil {
				return fmt.Errorf("element %d: %w", i, err)
			}
		}
	case from.Kind() == reflect.Map && to.Kind() == reflect.Map && from.Type().Key() == to.Type().Key():
		to.Set(reflect.MakeMapWithSize(to.Type(), from.Len()))
		for entry := from.MapRange(); entry.Next(); {
			value := reflect.New(to.Type().Elem()).Elem()
			if err := assign(value, entry.Value()); err != nil {
				return err
			}
			to.SetMapIndex(entry.Key(), value)
		}
	case isLossless(to, from):
		to.Set(from.Convert(to.Type()))
	default:
		return fmt.Errorf("cannot use a value of type %s as %s", from.Type(), to.Type())
	}
	return nil
}

// isLossless allows whole floats as integers, since the engine has no other numbers.
func isLossless(to, from reflect.Value) bool {
	if from.CanFloat() && to.CanInt() {
		return from.Float() == math.Trunc(from.Float()) && math.Abs(from.Float()) <= 1<<53
	}
	return from.CanInt() && to.CanFloat() || from.Kind() == to.Kind() && from.CanConvert(to.Type())
}

func isNillable(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice, reflect.Interface:
		return true
	default:
		return false
	}
}
