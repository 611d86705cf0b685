package slim

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// knownLookups holds each place where Pulumi's runtime finds a type, a field or a method that a program has not named.
// The rules in internal/tool/build/slim/dialect allow for each, and the cases in testdata show it.
var knownLookups = `
config.GetSecretObject lifts
config.RequireSecretObject lifts
config.TrySecretObject lifts
internal.CallToOutputMethod calls MethodByName
internal.CallToOutputMethod reads concreteTypeToOutputType
internal.ConcreteTypeToOutputType reads concreteTypeToOutputType
internal.InputInterfaceTypeToConcreteType reads inputInterfaceTypeToConcreteType
internal.RegisterInputType registers
internal.RegisterOutputType registers
internal.ToOutput lifts
internal.ToSecret lifts
internal.applyTWithApplier reads concreteTypeToOutputType
internal.applyTWithApplier reads inputInterfaceTypeToConcreteType
internal.toOutputWithContext reads concreteTypeToOutputType
pulumi.AllWithContext lifts
pulumi.JSONMarshalWithContext lifts
pulumi.RegisterInputType registers
pulumi.RegisterOutputType registers
pulumi.RegisterPackage registers
pulumi.RegisterResourceModule registers
pulumi.RegisterResourcePackage registers
pulumi.ToArray lifts
pulumi.ToMap lifts
pulumi.ToOutput lifts
pulumi.ToOutputWithContext lifts
pulumi.ToSecret lifts
pulumi.ToSecretWithContext lifts
pulumi.getOutputType calls MethodByName
pulumi.init reads resourceModules
pulumi.init reads resourcePackages
pulumi.marshalResourceHooks calls FieldByName
pulumi.printRequiredPlugins reads packageRegistry
pulumi.unmarshalResourceReference reads resourceModules
pulumi.unmarshalResourceReference reads resourcePackages
pulumix.InputElementType calls MethodByName
`

var (
	// byName matches the ways of package reflect to find a member, and to make a type or a function.
	byName = regexp.MustCompile(`\.(MethodByName|Method|Methods|NumMethod|FieldByName|FieldByNameFunc)$|^reflect\.(MakeFunc|StructOf|FuncOf|NewAt)$`)
	// lifting matches the functions that pick an Output type by a value's own, as the program can call them.
	lifting = regexp.MustCompile(`^(\w+\.)?(To(Output|Secret)(WithContext)?|OutputWithDependencies)$`)
)

func TestPulumiHasNoUnknownWayToReachTypes(t *testing.T) {
	found := map[string]bool{}
	for _, like := range []string{oldestPulumi, newestPulumi} {
		// These packages are handed the values of SDKs. Those below go/common get only property values.
		const format = `{{$dir := .Dir}}{{if ne .Name "main"}}{{range .GoFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
		root := strings.TrimSuffix(pulumiPackage, "pulumi")
		var files []*ast.File
		for path := range strings.Lines(goCommand(t, like, "list", "-e", "-f", format, root+"pulumi/...", root+"pulumix/...", root+"internal")) {
			if path = strings.TrimSpace(path); path != "" {
				file, err := parser.ParseFile(token.NewFileSet(), filepath.FromSlash(path), nil, parser.SkipObjectResolution)
				check(t, err)
				files = append(files, file)
			}
		}
		for _, lookup := range lookupsIn(files) {
			found[lookup] = true
		}
	}
	known := strings.Split(strings.TrimSpace(knownLookups), "\n")
	for _, lookup := range slices.Sorted(maps.Keys(found)) {
		if !slices.Contains(known, lookup) {
			t.Errorf("Pulumi has a new lookup. Make the rules keep what it needs, add a case, and then list it:\n%s", lookup)
		}
	}
	for _, lookup := range known {
		if !found[lookup] {
			t.Errorf("no supported Pulumi has this lookup, or the test no longer finds it: %s", lookup)
		}
	}
}

func lookupsIn(files []*ast.File) (lookups []string) {
	// A table of types is a global variable that a Register function touches.
	globals, tables := map[string]bool{}, map[string]bool{}
	var functions []*ast.FuncDecl
	packageOf := map[*ast.FuncDecl]string{}
	for _, file := range files {
		for _, spec := range file.Imports {
			if slices.Contains([]string{`"text/template"`, `"html/template"`, `"net/rpc"`, `"plugin"`, `"encoding/gob"`}, spec.Path.Value) {
				lookups = append(lookups, file.Name.Name+" imports "+spec.Path.Value)
			}
		}
		for _, declaration := range file.Decls {
			switch d := declaration.(type) {
			case *ast.FuncDecl:
				functions, packageOf[d] = append(functions, d), file.Name.Name
			case *ast.GenDecl:
				for _, spec := range d.Specs {
					if variable, ok := spec.(*ast.ValueSpec); ok && d.Tok == token.VAR && !strings.HasSuffix(variable.Names[0].Name, "Type") ||
						ok && variable.Values == nil {
						globals[variable.Names[0].Name] = true
					}
				}
			}
		}
	}
	for _, function := range functions {
		if function.Recv == nil && strings.HasPrefix(function.Name.Name, "Register") {
			lookups = append(lookups, packageOf[function]+"."+function.Name.Name+" registers")
			for node := range ast.Preorder(function) {
				if name, ok := node.(*ast.Ident); ok && globals[name.Name] {
					tables[name.Name] = true
				}
			}
		}
	}
	for _, function := range functions {
		name := packageOf[function] + "." + function.Name.Name
		takesAny := slices.ContainsFunc(function.Type.Params.List, func(p *ast.Field) bool {
			return regexp.MustCompile(`\bany$|interface\{\}$`).MatchString(types.ExprString(p.Type))
		})
		for node := range ast.Preorder(function) {
			switch node := node.(type) {
			case *ast.Ident:
				if tables[node.Name] && !strings.HasPrefix(function.Name.Name, "Register") {
					lookups = append(lookups, name+" reads "+node.Name)
				}
			case *ast.CallExpr:
				if called := types.ExprString(node.Fun); byName.MatchString(called) {
					lookups = append(lookups, name+" calls "+called[strings.LastIndex(called, ".")+1:])
				} else if lifting.MatchString(called) && takesAny && function.Name.IsExported() {
					lookups = append(lookups, name+" lifts")
				}
			}
		}
	}
	return lookups
}
