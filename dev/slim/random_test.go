package slim

import (
	"fmt"
	"go/types"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
)

const (
	seed          = 20261229
	pulumiPackage = "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// These packages are small, since each is also built whole. Their generators are some years apart.
func TestRandomProgramsOverProviders(t *testing.T) {
	const aws, gcp = "github.com/pulumi/pulumi-aws/sdk/v7/go/aws/", "github.com/pulumi/pulumi-gcp/sdk/v8/go/gcp/"
	loaded := load(t, clouds, aws+"acm", aws+"efs", aws+"sqs", gcp+"secretmanager", gcp+"redis",
		"github.com/pulumi/pulumi-azure-native-sdk/resources/v3", "github.com/pulumi/pulumi-random/sdk/v4/go/random")
	random := rand.New(rand.NewPCG(seed, 0))
	for range 4 {
		expectSameForRandomProgram(t, clouds, random, loaded)
	}
}

// The programs share the packages out between them, so that each package is in one.
func TestRandomProgramsOverAllGroups(t *testing.T) {
	paths := strings.Fields(goCommand(t, newestPulumi, "list", "-f", `{{join .Imports " "}}`, sdkModule+"/kubernetes/all"))
	if len(paths) < 120 {
		t.Fatalf("found only %d packages", len(paths))
	}
	loaded, random := load(t, newestPulumi, paths...), rand.New(rand.NewPCG(seed, 0))
	random.Shuffle(len(loaded), func(i, j int) { loaded[i], loaded[j] = loaded[j], loaded[i] })
	for share := range slices.Chunk(loaded, len(loaded)/4+1) {
		expectSameForRandomProgram(t, newestPulumi, random, share)
	}
}

// load returns the types of some packages, as the compiler found them.
func load(t *testing.T, dir string, paths ...string) (loaded []*types.Package) {
	config := &packages.Config{Context: t.Context(), Dir: dir, Mode: packages.NeedName | packages.NeedTypes, BuildFlags: build.Flags}
	found, err := packages.Load(config, append(paths, pulumiPackage)...)
	check(t, err)
	slices.SortFunc(found, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	for _, p := range found {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		if p.PkgPath != pulumiPackage {
			loaded = append(loaded, p.Types)
		}
	}
	return loaded
}

func expectSameForRandomProgram(t *testing.T, like string, random *rand.Rand, over []*types.Package) {
	w := &programWriter{random: random, aliases: map[string]string{pulumiPackage: "pulumi"}}
	for _, p := range over {
		w.use(p)
	}
	t.Run("", func(t *testing.T) {
		dir := newModule(t, like)
		writeFiles(t, dir, map[string]string{"main.go": w.source()})
		if requests := expectSameRequests(t, dir); w.resources == 0 || strings.Count(requests, "RegisterResource {") < 2*w.resources {
			t.Errorf("the program should make %d resources:\n%s", w.resources, requests)
		}
	})
}

// A programWriter writes a program that makes resources and calls functions, and exports values and types that it derives from them.
// It uses no reflection, ToOutput or ToSecret, so that as little as possible is kept.
type programWriter struct {
	random             *rand.Rand
	aliases            map[string]string
	body               strings.Builder
	resources, exports int
}

func (w *programWriter) source() string {
	var imports string
	for _, path := range slices.Sorted(maps.Keys(w.aliases)) {
		imports += fmt.Sprintf("%s %q\n", w.aliases[path], path)
	}
	return `package main

import (
"fmt"
` + imports + `)

func show(ctx *pulumi.Context, name string, o pulumi.Input) {
	ctx.Export(name, pulumi.All(fmt.Sprintf("%T", o), o))
}

func applied[T any](value T) pulumi.Output {
	return pulumi.Int(0).ToIntOutput().ApplyT(func(int) T { return value })
}

func target[T any](*T) (zero T)           { return }
func item[T any]([]T) (zero T)            { return }
func entry[T any](map[string]T) (zero T) { return }

func main() { pulumi.Run(func(ctx *pulumi.Context) error {
` + w.body.String() + "return nil\n}) }\n"
}

func (w *programWriter) name(object types.Object) string {
	path := object.Pkg().Path()
	if w.aliases[path] == "" {
		w.aliases[path] = fmt.Sprint("p", len(w.aliases))
	}
	return w.aliases[path] + "." + object.Name()
}

func (w *programWriter) show(expression string) {
	w.exports++
	fmt.Fprintf(&w.body, "show(ctx, \"%d\", %s)\n", w.exports, expression)
}

// choose returns a random one of a package's exported declarations that fit, or nil.
func (w *programWriter) choose(p *types.Package, fits func(types.Object) bool) types.Object {
	names := p.Scope().Names()
	for _, i := range w.random.Perm(len(names)) {
		if object := p.Scope().Lookup(names[i]); object.Exported() && fits(object) {
			return object
		}
	}
	return nil
}

func (w *programWriter) use(p *types.Package) {
	takes := func(count int, prefix, suffix string) func(types.Object) bool {
		return func(o types.Object) bool {
			signature, ok := o.Type().(*types.Signature)
			return ok && signature.Params().Len() == count && strings.HasPrefix(o.Name(), prefix) && strings.HasSuffix(o.Name(), suffix)
		}
	}
	if constructor := w.choose(p, takes(4, "New", "")); constructor != nil {
		signature := constructor.Type().(*types.Signature)
		w.resources++
		// The version lets a Kubernetes resource have the fields that are newer than the default plugin.
		fmt.Fprintf(&w.body, "{\nr, err := %s(ctx, \"r%d\", &%s, pulumi.Version(\"4.99.0\"))\nif err != nil { return err }\n",
			w.name(constructor), w.resources, w.literal(signature.Params().At(2).Type().(*types.Pointer).Elem(), 0))
		fields := signature.Results().At(0).Type().(*types.Pointer).Elem().Underlying().(*types.Struct)
		for range 4 {
			field := fields.Field(1 + w.random.IntN(fields.NumFields()-1))
			w.show("r." + field.Name() + w.accessors(field.Type()))
		}
		w.body.WriteString("}\n")
	}
	if function := w.choose(p, takes(3, "", "Output")); function != nil {
		signature := function.Type().(*types.Signature)
		w.show(fmt.Sprintf("%s(ctx, %s)%s", w.name(function), w.literal(signature.Params().At(1).Type(), 0), w.accessors(signature.Results().At(0).Type())))
	}
	if plain := w.choose(p, func(o types.Object) bool {
		return isStruct(o.Type()) && !hasMethod(types.NewPointer(o.Type()), "ElementType")
	}); plain != nil {
		w.show("applied(" + w.inside("("+w.name(plain)+"{})", plain.Type(), 6) + ")")
	}
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

func hasMethod(t types.Type, name string) bool { return types.NewMethodSet(t).Lookup(nil, name) != nil }

// literal returns a value of an Args, Array or Map type. At the top it sets every field, since some are required.
func (w *programWriter) literal(t types.Type, depth int) string {
	var parts []string
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			// The Kubernetes provider refuses generateName.
			if depth == 0 || depth < 5 && w.random.IntN(u.NumFields()) < 2 && field.Name() != "GenerateName" {
				parts = append(parts, field.Name()+": "+w.input(field.Type(), depth+1))
			}
		}
	case *types.Slice:
		parts = append(parts, w.input(u.Elem(), depth))
	case *types.Map:
		parts = append(parts, `"key": `+w.input(u.Elem(), depth))
	}
	return w.name(types.Unalias(t).(*types.Named).Obj()) + "{" + strings.Join(parts, ",\n") + "}"
}

// scalars holds a value for the Input interfaces of Pulumi's own, by their first method.
var scalars = map[string]string{
	"ToStringOutput": `pulumi.String("text")`, "ToStringPtrOutput": `pulumi.String("text")`, "ToIntOutput": "pulumi.Int(3)", "ToIntPtrOutput": "pulumi.Int(3)",
	"ToBoolOutput": "pulumi.Bool(true)", "ToBoolPtrOutput": "pulumi.Bool(true)", "ToFloat64Output": "pulumi.Float64(0.5)", "ToFloat64PtrOutput": "pulumi.Float64(0.5)",
	"ToStringArrayOutput": `pulumi.StringArray{pulumi.String("a")}`, "ToStringMapOutput": `pulumi.StringMap{"a": pulumi.String("b")}`, "ToMapOutput": "pulumi.Map{}",
}

// input returns a value for an Input interface.
func (w *programWriter) input(want types.Type, depth int) string {
	methods, isInterface := want.Underlying().(*types.Interface)
	named, isNamed := want.(*types.Named)
	switch {
	case !isInterface:
		return "nil"
	case !isNamed || methods.NumMethods() < 2:
		return `pulumi.String("any")`
	case named.Obj().Pkg().Path() == pulumiPackage:
		for method := range methods.Methods() {
			if value := scalars[method.Name()]; value != "" {
				return value
			}
		}
		return "nil"
	}
	switch found := w.choose(named.Obj().Pkg(), func(o types.Object) bool {
		_, isEnum := o.Type().Underlying().(*types.Basic)
		_, isConstant := o.(*types.Const)
		return isEnum == isConstant && !types.IsInterface(o.Type()) && types.Implements(o.Type(), methods) && !hasMethod(o.Type(), "ApplyT")
	}).(type) {
	case *types.Const:
		return w.name(found)
	case *types.TypeName:
		return w.literal(found.Type(), depth)
	}
	return "nil"
}

// accessors returns a random chain of an Output's accessors.
func (w *programWriter) accessors(output types.Type) string {
	var candidates []*types.Func
	if named, ok := output.(*types.Named); ok && named.Obj().Pkg().Path() != pulumiPackage {
		hasItems := !strings.HasPrefix(named.Obj().Pkg().Path(), sdkModule) // a preview knows Kubernetes objects, whose lists may be empty
		for method := range named.Methods() {
			s := method.Signature()
			if s.Results().Len() == 1 && hasMethod(s.Results().At(0).Type(), "ApplyT") && (s.Params().Len() == 0 || method.Name() == "Index" && hasItems) {
				candidates = append(candidates, method)
			}
		}
	}
	if len(candidates) == 0 || w.random.IntN(6) == 0 {
		return ""
	}
	slices.SortFunc(candidates, func(a, b *types.Func) int { return strings.Compare(a.Name(), b.Name()) })
	method, arguments := candidates[w.random.IntN(len(candidates))], "()"
	if method.Signature().Params().Len() > 0 {
		arguments = "(pulumi.Int(0))"
	}
	return "." + method.Name() + arguments + w.accessors(method.Signature().Results().At(0).Type())
}

// inside returns an expression for a part of a plain value, whose type the program never names.
func (w *programWriter) inside(expression string, t types.Type, steps int) string {
	if steps == 0 {
		return expression
	}
	var inner []*types.Var
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		return w.inside("target("+expression+")", u.Elem(), steps-1)
	case *types.Slice:
		return w.inside("item("+expression+")", u.Elem(), steps-1)
	case *types.Map:
		return w.inside("entry("+expression+")", u.Elem(), steps-1)
	case *types.Struct:
		inner = slices.DeleteFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !strings.Contains(f.Type().String(), ".") })
	}
	if len(inner) == 0 {
		return expression
	}
	field := inner[w.random.IntN(len(inner))]
	return w.inside(expression+"."+field.Name(), field.Type(), w.random.IntN(steps))
}
