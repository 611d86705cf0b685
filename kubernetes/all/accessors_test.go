package all_test

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/catalog"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
)

var (
	outputType = reflect.TypeFor[pulumi.Output]()
	known      = pulumi.ToOutput(true)
)

// outputOf returns an output of value that is as known, secret and dependent as base.
func outputOf(base pulumi.Output, value reflect.Value) reflect.Value {
	signature := reflect.FuncOf([]reflect.Type{reflect.TypeFor[any]()}, []reflect.Type{value.Type()}, false)
	return reflect.ValueOf(base.ApplyT(reflect.MakeFunc(signature, func([]reflect.Value) []reflect.Value { return []reflect.Value{value} }).Interface()))
}

// A filler makes values whose scalars all differ, so that a wrong field shows.
type filler struct{ count int }

func (f *filler) value(t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	f.count++
	switch kind := t.Kind(); {
	case t.Implements(outputType) && kind == reflect.Struct:
		output := outputOf(known, f.value(v.Interface().(pulumi.Output).ElementType(), depth))
		v.Field(0).Set(output.Field(0))
	case kind == reflect.String, kind == reflect.Interface && t.NumMethod() == 0:
		v.Set(reflect.ValueOf(fmt.Sprint("v", f.count)).Convert(t))
	case kind == reflect.Int, kind == reflect.Float64:
		v.Set(reflect.ValueOf(f.count).Convert(t))
	case kind == reflect.Bool:
		v.SetBool(f.count%2 == 0)
	case kind == reflect.Pointer:
		v.Set(f.value(t.Elem(), depth).Addr())
	case kind == reflect.Slice:
		v.Set(reflect.Append(v, f.value(t.Elem(), depth), f.value(t.Elem(), depth)))
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(reflect.ValueOf("key"), f.value(t.Elem(), depth))
	case kind == reflect.Struct && depth > 0:
		for i := range v.NumField() {
			field, value := v.Type().Field(i), v.Field(i)
			if field.IsExported() && !field.Anonymous {
				value.Set(f.value(field.Type, depth-1))
			}
		}
	}
	return v
}

// outputTypes returns every Output type that a To...Output method of the SDK returns.
func outputTypes() []reflect.Type {
	var inputs, outputs []reflect.Type
	for _, input := range catalog.Inputs {
		inputs = append(inputs, reflect.TypeOf(input))
	}
	for _, constructor := range catalog.Constructors {
		inputs = append(inputs, reflect.TypeOf(constructor).Out(0))
	}
	for _, input := range inputs {
		for index := range input.NumMethod() {
			method := input.Method(index)
			if isConversion(method) && method.Type.NumIn() == 1 && method.Type.Out(0).PkgPath() == input.Elem().PkgPath() {
				outputs = append(outputs, method.Type.Out(0))
			}
		}
	}
	return outputs
}

func isConversion(m reflect.Method) bool {
	return strings.HasPrefix(m.Name, "To") && strings.HasSuffix(strings.TrimSuffix(m.Name, "WithContext"), "Output")
}

type state struct {
	name          string
	base          pulumi.Output
	filled        bool
	known, secret bool
}

func TestEveryAccessor(t *testing.T) {
	dependency := new(kubernetes.GenericResource)
	dependent := pulumi.OutputWithDependencies(context.Background(), known, dependency)
	states := []state{
		{"filled", dependent, true, true, false},
		{"nil", dependent, false, true, false},
		{"secret", pulumi.ToSecret(dependent), true, true, true},
		{"unknown", pulumi.UnsafeUnknownOutput([]pulumi.Resource{dependency}), true, false, false},
	}
	types, calls := outputTypes(), 0
	for _, output := range types {
		element := reflect.Zero(output).Interface().(pulumi.Output).ElementType()
		for _, s := range states {
			value := reflect.Zero(element)
			if s.filled {
				value = new(filler).value(element, 2)
			}
			receiver := outputOf(s.base, value)
			if receiver.Type() != output {
				t.Fatalf("ApplyT makes a %s of a %s, want %s", receiver.Type(), element, output)
			}
			for index := range output.NumMethod() {
				method := output.Method(index)
				if method.Name == "ElementType" || strings.HasPrefix(method.Name, "ApplyT") {
					continue
				}
				calls++
				if problem := checkAccessor(receiver, method, value, s, dependency); problem != "" {
					t.Fatalf("%s.%s on a %s value: %s", output, method.Name, s.name, problem)
				}
			}
		}
	}
	if len(types) < 5000 {
		t.Errorf("found only %d Output types", len(types))
	}
	t.Logf("%d calls on %d Output types", calls, len(types))
}

func checkAccessor(receiver reflect.Value, method reflect.Method, value reflect.Value, s state, dependency pulumi.Resource) string {
	args, want := []reflect.Value{receiver}, value
	switch {
	case method.Name == "Index" && method.Type.NumIn() == 2:
		args = append(args, reflect.ValueOf(pulumi.Int(1)))
		if s.filled {
			want = value.Index(1)
		}
	case method.Name == "MapIndex":
		args, want = append(args, reflect.ValueOf(pulumi.String("key"))), value.MapIndex(reflect.ValueOf("key"))
	case method.Type.NumIn() == 2:
		args = append(args, reflect.ValueOf(context.Background()))
	case !isConversion(method) && method.Name != "Elem":
		if want = reflect.Indirect(value); want.IsValid() {
			want = want.FieldByName(method.Name)
		}
	}
	if want.IsValid() && want.Type().Implements(outputType) {
		field, _ := mocks.Await(want.Interface().(pulumi.Output))
		want = reflect.ValueOf(field.Value)
	}

	result := method.Func.Call(args)[0].Interface().(pulumi.Output)
	got, err := mocks.Await(result)
	switch outOfRange := method.Name == "Index" && len(args) == 2 && !s.filled; {
	case outOfRange != (err != nil):
		return fmt.Sprintf("the error is %v", err)
	case outOfRange:
	case got.Known != s.known || got.Secret != s.secret:
		return fmt.Sprintf("known is %v and secret %v", got.Known, got.Secret)
	case !slices.Contains(got.Dependencies, dependency):
		return "the dependency is lost"
	case !s.known:
	case got.Value != nil && !reflect.TypeOf(got.Value).AssignableTo(result.ElementType()):
		return fmt.Sprintf("a %T is inside a %T", got.Value, result)
	case !same(reflect.ValueOf(got.Value), want):
		return fmt.Sprintf("got %#v, want %#v", got.Value, want)
	}
	return ""
}

// same allows for the pointers that accessors add and follow.
func same(got, want reflect.Value) bool {
	for got.Kind() == reflect.Pointer {
		got = got.Elem()
	}
	for want.Kind() == reflect.Pointer || want.Kind() == reflect.Interface {
		want = want.Elem()
	}
	switch {
	case !want.IsValid():
		return !got.IsValid() || got.IsZero()
	case !got.IsValid():
		return false
	}
	return reflect.DeepEqual(got.Convert(want.Type()).Interface(), want.Interface())
}
