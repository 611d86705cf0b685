package untyped

import (
	"context"
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// Repair makes the outputs of a typed resource accept what Kubernetes accepts. A manifest may
// write a quantity as a number, and a preview or a mock then returns that number. Pulumi fails
// the whole output, because the Go field is a string, and its error does not say where.
//
// Each output that suspect picks is replaced with one that falls back on [Decode].
// Call it right after registering, before anything else can read the resource's fields.
func Repair(typed pulumi.Resource, suspect func(wire string, output pulumi.Output) bool) {
	v := reflect.ValueOf(typed).Elem()
	for i := range v.NumField() {
		wire := v.Type().Field(i).Tag.Get("pulumi")
		if wire == "" || !v.Field(i).CanSet() {
			continue
		}
		original, ok := v.Field(i).Interface().(pulumi.Output)
		if !ok || !suspect(wire, original) {
			continue
		}
		// Starting from the URN keeps the dependency on the resource.
		repaired := typed.URN().ApplyT(func(pulumi.URN) (any, error) {
			if !Failed(original) {
				return original, nil
			}
			return decodeOutput(v.FieldByName("ResourceState").Addr().Interface().(*pulumi.ResourceState), wire, original.ElementType())
		})
		v.Field(i).Field(0).Set(reflect.ValueOf(impl.Convert(context.Background(), repaired, original)))
	}
}

// Failed waits for an output, and reports whether it holds an error.
func Failed(output pulumi.Output) bool {
	_, err := internals.UnsafeAwaitOutput(context.Background(), output)
	return err != nil
}

// decodeOutput decodes one field of what the engine answered.
func decodeOutput(state *pulumi.ResourceState, wire string, t reflect.Type) (any, error) {
	raw, err := internals.UnsafeAwaitOutput(context.Background(), pulumi.InternalGetRawOutputs(state))
	if err != nil {
		return nil, err
	}
	outputs, _ := raw.Value.(resource.PropertyMap)
	value, target := outputs[resource.PropertyKey(wire)], reflect.New(t)
	if err := decode(target.Interface(), value.MapRepl(nil, plainValue), wire, false); err != nil {
		return nil, fmt.Errorf("%s %q: %w", state.PulumiResourceType(), state.PulumiResourceName(), err)
	}
	if value.ContainsSecrets() {
		return pulumi.ToSecret(target.Elem().Interface()), nil
	}
	return target.Elem().Interface(), nil
}

// plainValue reveals secrets and, as Pulumi does inside a known value, leaves unknown parts unset.
func plainValue(v resource.PropertyValue) (any, bool) {
	if v.IsSecret() {
		return v.SecretValue().Element.MapRepl(nil, plainValue), true
	}
	return nil, v.IsComputed() || v.IsOutput()
}
