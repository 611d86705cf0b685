package impl

import (
	"context"
	"errors"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// AnyOutput is kubernetes.AnyOutput, which is the name that programs use.
type AnyOutput struct{ *pulumi.OutputState }

// ElementType returns the type any.
func (AnyOutput) ElementType() reflect.Type { return ElemOf((*any)(nil)) }

// MarshalJSON fails, as it does for Pulumi's own outputs: the value may not be known yet.
func (AnyOutput) MarshalJSON() ([]byte, error) {
	return nil, errors.New("an output has no JSON form: use ApplyT or pulumi.JSONMarshal")
}

// AsStringOutput returns the value as a string. As with the other conversions,
// nil gives the zero value, and a value of another type fails the output.
func (o AnyOutput) AsStringOutput() pulumi.StringOutput {
	return pulumi.StringOutput{OutputState: o.as(pulumi.StringOutput{})}
}

// AsIntOutput returns the value as an int. A whole float64, which is how the
// engine returns every number, is accepted.
func (o AnyOutput) AsIntOutput() pulumi.IntOutput {
	return pulumi.IntOutput{OutputState: o.as(pulumi.IntOutput{})}
}

// AsFloat64Output returns the value as a float64.
func (o AnyOutput) AsFloat64Output() pulumi.Float64Output {
	return pulumi.Float64Output{OutputState: o.as(pulumi.Float64Output{})}
}

// AsBoolOutput returns the value as a bool.
func (o AnyOutput) AsBoolOutput() pulumi.BoolOutput {
	return pulumi.BoolOutput{OutputState: o.as(pulumi.BoolOutput{})}
}

// AsMapOutput returns the value as a map[string]any.
func (o AnyOutput) AsMapOutput() pulumi.MapOutput {
	return pulumi.MapOutput{OutputState: o.as(pulumi.MapOutput{})}
}

// AsArrayOutput returns the value as a []any.
func (o AnyOutput) AsArrayOutput() pulumi.ArrayOutput {
	return pulumi.ArrayOutput{OutputState: o.as(pulumi.ArrayOutput{})}
}

// AsStringMapOutput returns the value as a map[string]string.
func (o AnyOutput) AsStringMapOutput() pulumi.StringMapOutput {
	return pulumi.StringMapOutput{OutputState: o.as(pulumi.StringMapOutput{})}
}

// AsStringArrayOutput returns the value as a []string.
func (o AnyOutput) AsStringArrayOutput() pulumi.StringArrayOutput {
	return pulumi.StringArrayOutput{OutputState: o.as(pulumi.StringArrayOutput{})}
}

func (o AnyOutput) as(like pulumi.Output) *pulumi.OutputState {
	return Convert(context.Background(), o, like)
}

// AsAny takes an output whose element type is any.
func AsAny(o pulumi.Output) AnyOutput { return AnyOutput{stateOf(o)} }
