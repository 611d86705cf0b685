package impl

import (
	"context"
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// The functions in this file are the bodies of the generated methods. Each
// returns bare state, which its caller wraps in the Output type it knows to be
// right. That leaves one call, and no closure or assertion, to compile per method.

// Resolve turns an input into an output.
//
//go:noinline
func Resolve(in pulumi.Input) *pulumi.OutputState { return ResolveContext(context.Background(), in) }

// ResolveContext is Resolve with a context.
//
//go:noinline
func ResolveContext(ctx context.Context, in pulumi.Input) *pulumi.OutputState {
	return stateOf(pulumi.ToOutputWithContext(ctx, in))
}

// Pointer returns an output that points to the value of in.
//
//go:noinline
func Pointer(in pulumi.Input) *pulumi.OutputState { return PointerContext(context.Background(), in) }

// PointerContext is Pointer with a context.
//
//go:noinline
func PointerContext(ctx context.Context, in pulumi.Input) *pulumi.OutputState {
	return stateOf(convert(ctx, in, reflect.PointerTo(in.ElementType())))
}

// Elem returns the value that o points to, or the zero value for nil.
//
//go:noinline
func Elem(o pulumi.Output) *pulumi.OutputState {
	return stateOf(convert(context.Background(), o, o.ElementType().Elem()))
}

// Convert returns the value of in as the element type of like.
//
//go:noinline
func Convert(ctx context.Context, in pulumi.Input, like pulumi.Output) *pulumi.OutputState {
	return stateOf(convert(ctx, in, like.ElementType()))
}

// Field returns the index-th field of a struct, of a pointer to one, or of a
// resource. Through a pointer to a struct the result is optional too.
//
//go:noinline
func Field(o pulumi.Output, index int) *pulumi.OutputState {
	owner := o.ElementType()
	optional := owner.Kind() == reflect.Pointer
	if optional {
		owner = owner.Elem()
	}
	result := owner.Field(index).Type
	if output, ok := reflect.Zero(result).Interface().(pulumi.Output); ok {
		result = output.ElementType()
	} else if optional && !isNillable(result) {
		result = reflect.PointerTo(result)
	}
	ctx := context.Background()
	field := settle(ctx, o).ApplyT(func(value any) any {
		if v := reflect.Indirect(reflect.ValueOf(value)); v.IsValid() {
			return v.Field(index).Interface()
		}
		return nil
	})
	return stateOf(cast(ctx, field, result))
}

// Index returns an element of a slice. An index out of range is an error.
//
//go:noinline
func Index(o pulumi.Output, index pulumi.IntInput) *pulumi.OutputState {
	return element(o, index, func(slice, index reflect.Value) (any, error) {
		i, length := int(index.Int()), 0
		if slice.IsValid() {
			length = slice.Len()
		}
		if i < 0 || i >= length {
			return nil, fmt.Errorf("index %d is out of range: the %s has %d elements", i, o.ElementType(), length)
		}
		return slice.Index(i).Interface(), nil
	})
}

// MapIndex returns an element of a map, or the zero value for a missing key.
//
//go:noinline
func MapIndex(o pulumi.Output, key pulumi.StringInput) *pulumi.OutputState {
	return element(o, key, func(entries, key reflect.Value) (any, error) {
		if entries.IsValid() {
			if value := entries.MapIndex(key.Convert(entries.Type().Key())); value.IsValid() {
				return value.Interface(), nil
			}
		}
		return nil, nil
	})
}

func element(o pulumi.Output, key pulumi.Input, pick func(container, key reflect.Value) (any, error)) *pulumi.OutputState {
	ctx := context.Background()
	both := pulumi.ToOutput([]any{settle(ctx, o), settle(ctx, key)})
	picked := both.ApplyT(func(values []any) (any, error) {
		if values[1] == nil {
			return nil, fmt.Errorf("the index into a %s is nil", o.ElementType())
		}
		return pick(reflect.ValueOf(values[0]), reflect.ValueOf(values[1]))
	})
	return stateOf(cast(ctx, picked, o.ElementType().Elem()))
}

func stateOf(o pulumi.Output) *pulumi.OutputState {
	return reflect.ValueOf(o).Field(0).Interface().(*pulumi.OutputState)
}
