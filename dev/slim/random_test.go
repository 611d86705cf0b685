package slim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/catalog"
)

const (
	seed = 20261229
	// randomPrograms share the packages out between them, so that each package is in one.
	randomPrograms = 5
)

var groupPackage = regexp.MustCompile(`/v\d\w*(/patch)?$`)

func TestRandomProgramsOverAllGroups(t *testing.T) {
	byPackage := map[string][]any{}
	for _, constructor := range catalog.Constructors {
		resource := reflect.TypeOf(constructor).Out(0).Elem()
		if _, isObject := resource.FieldByName("ApiVersion"); isObject && groupPackage.MatchString(resource.PkgPath()) {
			byPackage[resource.PkgPath()] = append(byPackage[resource.PkgPath()], constructor)
		}
	}
	packages := slices.Sorted(maps.Keys(byPackage))
	if len(packages) < 120 {
		t.Fatalf("found only %d packages", len(packages))
	}
	random := rand.New(rand.NewPCG(seed, 0))
	random.Shuffle(len(packages), func(i, j int) { packages[i], packages[j] = packages[j], packages[i] })

	for share := range slices.Chunk(packages, len(packages)/randomPrograms+1) {
		w := &programWriter{random: random, aliases: map[string]string{}}
		for _, path := range share {
			w.resource(byPackage[path][random.IntN(len(byPackage[path]))])
		}
		t.Run("", func(t *testing.T) {
			dir := newModule(t, "..")
			writeFiles(t, dir, map[string]string{"main.go": w.source()})
			expectSameRequests(t, dir)
		})
	}
}

// A programWriter writes a program that creates resources, and exports values and types that it derives from them.
type programWriter struct {
	random  *rand.Rand
	aliases map[string]string
	body    strings.Builder
	exports int
}

func (w *programWriter) source() string {
	var imports string
	for path, alias := range w.aliases {
		imports += fmt.Sprintf("%s %q\n", alias, path)
	}
	return `package main

import (
"fmt"
"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
` + imports + `)

func show(ctx *pulumi.Context, name string, o pulumi.Output) {
	ctx.Export(name, pulumi.All(fmt.Sprintf("%T", o), o))
}

func applied[T any](value T) pulumi.Output {
	return pulumi.Int(0).ToIntOutput().ApplyT(func(int) T { return value }).ApplyT(func(v T) T { return v })
}

func target[T any](*T) (zero T)           { return }
func item[T any]([]T) (zero T)            { return }
func entry[T any](map[string]T) (zero T) { return }

func main() { pulumi.Run(func(ctx *pulumi.Context) error {
` + w.body.String() + "return nil\n}) }\n"
}

func (w *programWriter) name(t reflect.Type) string {
	if w.aliases[t.PkgPath()] == "" {
		w.aliases[t.PkgPath()] = fmt.Sprint("p", len(w.aliases))
	}
	return w.aliases[t.PkgPath()] + "." + t.Name()
}

func (w *programWriter) show(expression string) {
	w.exports++
	fmt.Fprintf(&w.body, "show(ctx, \"%d\", %s)\n", w.exports, expression)
}

func (w *programWriter) resource(constructor any) {
	signature := reflect.TypeOf(constructor)
	resource, args := signature.Out(0).Elem(), signature.In(2).Elem()
	function := runtime.FuncForPC(reflect.ValueOf(constructor).Pointer()).Name()
	alias, _, _ := strings.Cut(w.name(resource), ".")
	fmt.Fprintf(&w.body, "{\nargs := &%s\nr, err := %s%s(ctx, %q, args)\nif err != nil { return err }\n",
		w.literal(args, 0), alias, function[strings.LastIndex(function, "."):], resource.PkgPath())
	w.show("pulumi.ToSecret(args)")
	for range 3 {
		field := resource.Field(1 + w.random.IntN(resource.NumField()-1))
		w.show("r." + field.Name + w.accessors(field.Type))
	}
	if plain := reflect.Zero(args).Interface().(pulumi.Input).ElementType(); !strings.HasPrefix(plain.Name(), "argsOf") {
		w.show("applied(" + w.inside("("+w.name(plain)+"{})", plain, 6) + ")")
	}
	w.body.WriteString("}\n")
}

// literal returns a value of an Args, Array or Map type. At the top it sets every field, since some are required.
func (w *programWriter) literal(t reflect.Type, depth int) string {
	var parts []string
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if f := t.Field(i); depth == 0 || depth < 5 && w.random.IntN(t.NumField()) < 2 {
				parts = append(parts, f.Name+": "+w.input(f.Type, depth+1))
			}
		}
	case reflect.Slice:
		parts = append(parts, w.input(t.Elem(), depth))
	default:
		parts = append(parts, `"key": `+w.input(t.Elem(), depth))
	}
	return w.name(t) + "{" + strings.Join(parts, ",\n") + "}"
}

var scalars = map[string]any{
	`pulumi.String("text")`: pulumi.String(""), "pulumi.Int(3)": pulumi.Int(0), "pulumi.Bool(true)": pulumi.Bool(false),
	"pulumi.Float64(0.5)": pulumi.Float64(0), `pulumi.StringArray{pulumi.String("a")}`: pulumi.StringArray{},
	`pulumi.StringMap{"a": pulumi.String("b")}`: pulumi.StringMap{}, "pulumi.Map{}": pulumi.Map{},
}

// input returns a value for an Input interface.
func (w *programWriter) input(want reflect.Type, depth int) string {
	for _, text := range slices.Sorted(maps.Keys(scalars)) {
		if reflect.TypeOf(scalars[text]).AssignableTo(want) {
			return text
		}
	}
	for _, pointer := range catalog.Inputs {
		if t := reflect.TypeOf(pointer).Elem(); t.PkgPath() == want.PkgPath() && t.Kind() != reflect.String && t.AssignableTo(want) {
			return w.literal(t, depth)
		}
	}
	return "nil"
}

// accessors returns a random chain of an output's accessors.
func (w *programWriter) accessors(output reflect.Type) string {
	var candidates []reflect.Method
	for i := range output.NumMethod() {
		if m := output.Method(i); m.Type.NumIn() == 1 && m.Type.NumOut() == 1 && m.Type.Out(0).Implements(reflect.TypeFor[pulumi.Output]()) {
			candidates = append(candidates, m)
		}
	}
	if !groupPackage.MatchString(output.PkgPath()) || len(candidates) == 0 || w.random.IntN(6) == 0 {
		return ""
	}
	m := candidates[w.random.IntN(len(candidates))]
	return "." + m.Name + "()" + w.accessors(m.Type.Out(0))
}

// inside returns an expression for a part of a plain value, whose type the program never names.
func (w *programWriter) inside(expression string, t reflect.Type, steps int) string {
	if helper := map[reflect.Kind]string{reflect.Pointer: "target", reflect.Slice: "item", reflect.Map: "entry"}[t.Kind()]; helper != "" && steps > 0 {
		return w.inside(helper+"("+expression+")", t.Elem(), steps-1)
	}
	var structs []reflect.StructField
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if strings.Contains(t.Field(i).Type.String(), ".") {
			structs = append(structs, t.Field(i))
		}
	}
	if steps == 0 || len(structs) == 0 {
		return expression
	}
	f := structs[w.random.IntN(len(structs))]
	return w.inside(expression+"."+f.Name, f.Type, w.random.IntN(steps))
}
