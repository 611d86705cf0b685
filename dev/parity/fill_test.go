package parity

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"reflect"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// A mode is a way to fill arguments. Required inputs are set in all of them.
type mode struct {
	name string
	// optional is the chance that an optional field is set, and output that a value is an output.
	optional, output float64
	// Outputs are unknown or else secret: Pulumi's mocks cannot read a value that is both.
	zero, unknown bool
}

var modes = []mode{
	{name: "full", optional: 1},
	{name: "sparse", optional: 0.4},
	{name: "empty"},
	{name: "zero", optional: 1, zero: true},
	{name: "secrets", optional: 0.7, output: 0.3},
	{name: "unknowns", optional: 0.7, output: 0.1, unknown: true},
}

// maxDepth reaches the fields of a container's probe in a CronJob, and ends recursive types.
const maxDepth = 10

// A filler makes the same arguments for either SDK: each choice is seeded by its field's path.
type filler struct {
	mode
	// concrete holds an SDK's Args, Array and Map types, by package path and name.
	concrete   map[string]reflect.Type
	dependency pulumi.Resource
	// skip holds the fields that one SDK lacks, as "Type.Field".
	skip map[string]bool
}

func concreteTypes(inputs []any) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, input := range inputs {
		t := reflect.TypeOf(input).Elem()
		types[t.PkgPath()+"."+t.Name()] = t
	}
	for _, input := range []any{
		pulumi.String(""), pulumi.Int(0), pulumi.Bool(false), pulumi.Float64(0), pulumi.Map{}, pulumi.Array{}, pulumi.MapArray{}, pulumi.MapMap{},
		pulumi.StringArray{}, pulumi.StringMap{}, pulumi.StringArrayMap{}, pulumi.StringMapMap{}, pulumi.IntArray{}, pulumi.IntMap{}, pulumi.BoolArray{},
		pulumi.AssetOrArchiveArray{},
	} {
		types[pulumiPath+"."+reflect.TypeOf(input).Name()] = reflect.TypeOf(input)
	}
	return types
}

func (f filler) random(path string) *rand.Rand {
	hash := fnv.New64()
	hash.Write([]byte(path))
	return rand.New(rand.NewPCG(hash.Sum64(), uint64(len(f.name))))
}

// fill sets the fields of an Args struct. Above the top level a missing input is not an error.
func (f filler) fill(args reflect.Value, path string, depth int, required func(field string) bool) {
	for field, value := range args.Fields() {
		fieldPath := path + "." + field.Name
		isRecursive := strings.Count(path, "JSONSchemaProps") > 1
		name := args.Type().Name() + "." + field.Name
		if f.skip[name] || additions.fields[name] || depth > maxDepth || isRecursive {
			continue
		}
		if required(field.Name) || f.random(fieldPath+"?").Float64() < f.optional {
			value.Set(f.input(field.Type, fieldPath, depth))
		}
	}
}

func (f filler) input(t reflect.Type, path string, depth int) reflect.Value {
	r := f.random(path)
	value := f.literal(t, r, path, depth)
	if r.Float64() >= f.output || t.Name() == "AssetOrArchiveInput" {
		return value
	}
	output := pulumi.ToOutput(value.Interface())
	switch {
	case r.IntN(2) == 0:
		output = pulumi.OutputWithDependencies(context.Background(), output, f.dependency)
	case !f.unknown:
		output = pulumi.ToSecret(output)
	default:
		signature := reflect.FuncOf([]reflect.Type{reflect.TypeFor[any]()}, []reflect.Type{output.ElementType()}, false)
		output = pulumi.UnsafeUnknownOutput([]pulumi.Resource{f.dependency}).ApplyT(reflect.MakeFunc(signature, nil).Interface())
	}
	return reflect.ValueOf(output)
}

func (f filler) literal(input reflect.Type, r *rand.Rand, path string, depth int) reflect.Value {
	stem := strings.TrimSuffix(strings.TrimSuffix(input.Name(), "Input"), "Ptr")
	switch stem {
	case "":
		return f.literal([]reflect.Type{reflect.TypeFor[pulumi.StringInput](), reflect.TypeFor[pulumi.IntInput]()}[r.IntN(2)], r, path, depth)
	case "AssetOrArchive":
		return reflect.ValueOf(pulumi.NewStringAsset(path))
	}
	t, ok := f.concrete[input.PkgPath()+"."+stem+"Args"]
	if !ok {
		if t, ok = f.concrete[input.PkgPath()+"."+stem]; !ok {
			panic(fmt.Sprint("no way to fill a ", input))
		}
	}
	v := reflect.New(t).Elem()
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		f.fill(v, path+"("+stem+")", depth+1, func(string) bool { return false })
		if r.IntN(2) == 0 {
			return v.Addr()
		}
	case kind == reflect.Slice:
		if v.Set(reflect.MakeSlice(t, 0, 1)); !f.zero || depth == 0 {
			v.Set(reflect.Append(v, f.input(t.Elem(), path+"[0]", depth)))
		}
	case kind == reflect.Map:
		if v.Set(reflect.MakeMap(t)); !f.zero {
			v.SetMapIndex(reflect.ValueOf("key"), f.input(t.Elem(), path+"[key]", depth))
		}
	case f.zero:
	case kind == reflect.String:
		v.SetString(fmt.Sprint("s", r.Uint32()))
	case kind == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	default:
		v.Set(reflect.ValueOf(r.IntN(1 << 20)).Convert(t))
	}
	return v
}
