package slim

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

const (
	pulumiPackage   = pulumiModule + "/go/pulumi"
	providerPackage = pulumiPackage + "/provider"
	rootPackage     = sdkModule + "/kubernetes"
	nativePackage   = rootPackage + "/native"
)

// runtimePackage matches the SDK's hand-written packages, whose reflection this package knows and allows for.
var runtimePackage = regexp.MustCompile(`^` + regexp.QuoteMeta(sdkModule) + `/(internal/sdk|kubernetes|yaml|helm|kustomize|apiextensions)(/|$)`)

// A symbol is a package-level name.
type symbol struct{ path, name string }

// uses is what a program's hand-written source takes from the generated packages.
type uses struct {
	symbols map[symbol]bool
	// members are the names of the fields and methods that are selected, or that an interface asks for.
	members map[string]bool
	// blank holds the packages imported as _, which is how a program asks for typed children.
	blank map[string]bool

	// The rest is for what reflection can reach without naming it.
	allFields, allMethods, allKinds bool
	// liftsValues is true if the program calls pulumi.ToOutput, which picks a type by a value's own.
	liftsValues bool
	doubts      map[string]bool
}

func newUses() uses {
	return uses{symbols: map[symbol]bool{}, members: map[string]bool{}, blank: map[string]bool{}, doubts: map[string]bool{}}
}

// With these, package reflect looks inside a value or a type. TypeOf is not among them: every Input type calls it.
var (
	inspectingFunctions = []string{"ValueOf", "New", "Zero", "MakeFunc", "VisibleFields"}
	inspectingMethods   = []string{"Field", "Fields", "FieldByName", "Method", "Methods", "MethodByName"}
)

// scan adds what one file uses. A file that cannot see the SDK's types may still be handed their values.
func (p *Program) scan(pkg Package, name string, seesSDK bool) error {
	path := filepath.Join(pkg.Dir, name)
	isOurs := runtimePackage.MatchString(pkg.ImportPath)
	if !seesSDK {
		// Other providers' SDKs run to many megabytes, and know nothing of ours.
		if skip, err := isGenerated(path); skip || isOurs || err != nil {
			return err
		}
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	u, imports := &p.uses, importsOf(file, p.names)
	for _, path := range imports["_"] {
		u.blank[path] = true
	}
	unqualified := imports["."]
	if n := len(p.generated); n > 0 && p.generated[n-1].path == pkg.ImportPath {
		unqualified = append(unqualified, pkg.ImportPath)
	}
	mayReflect := !isOurs && slices.Contains(pkg.Imports, "reflect")
	reflects := func() {
		u.allFields, u.allMethods = true, true
		u.doubts["package "+pkg.ImportPath+" uses reflection, so every field and method of the types in use is kept"] = true
	}
	use := func(s symbol) {
		switch {
		case isOurs:
		case s.path == "reflect" && slices.Contains(inspectingFunctions, s.name):
			reflects()
		case s.path == pulumiPackage && (s.name == "ToOutput" || s.name == "ToOutputWithContext"):
			u.liftsValues = true
		case s.path == nativePackage && (s.name == "Decode" || s.name == "DecodeOutput"):
			u.allKinds, u.doubts["native.Decode reads resources of any kind, so every linked kind is kept"] = true, true
		}
		if seesSDK && !within(s.path, pulumiModule) {
			u.symbols[s] = true
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			for _, path := range unqualified {
				use(symbol{path, node.Name})
			}
		case *ast.SelectorExpr:
			// A variable may shadow an import, so the selector counts both ways.
			if qualifier, ok := node.X.(*ast.Ident); ok {
				for _, path := range imports[qualifier.Name] {
					use(symbol{path, node.Sel.Name})
				}
			}
			if mayReflect && slices.Contains(inspectingMethods, node.Sel.Name) {
				reflects()
			}
			if seesSDK {
				u.members[node.Sel.Name] = true
			}
		case *ast.InterfaceType:
			for _, method := range node.Methods.List {
				for _, name := range method.Names {
					u.members[name.Name] = true
				}
			}
		}
		return true
	})
	return nil
}

// settle draws the conclusions that depend on which packages are linked.
func (u *uses) settle(linked map[string]string) {
	if linked[providerPackage] != "" {
		u.allFields = true
		u.doubts["a component provider fills its arguments by reflection, so every field of the types in use is kept"] = true
	}
	// Manifests and NewResource hand out resources of kinds that the source need not name.
	if linked[rootPackage] != "" && (u.liftsValues || u.allMethods) {
		u.allKinds = true
		u.doubts["pulumi.ToOutput or reflection may be given a resource of any kind, so every linked kind is kept"] = true
	}
}

// importsOf returns the paths that a file imports, by the name that it gives them.
func importsOf(file *ast.File, packageNames map[string]string) map[string][]string {
	imports := map[string][]string{}
	for _, spec := range file.Imports {
		path, name := importOf(spec, packageNames)
		imports[name] = append(imports[name], path)
	}
	return imports
}

func importOf(spec *ast.ImportSpec, packageNames map[string]string) (path, name string) {
	path, _ = strconv.Unquote(spec.Path.Value) // the parser has checked it
	if spec.Name != nil {
		return path, spec.Name.Name
	}
	return path, packageNames[path]
}

var generatedMark = regexp.MustCompile(`(?m)^// Code generated .* DO NOT EDIT\.\r?$`)

// isGenerated reports whether a file starts with Go's mark of generated code.
func isGenerated(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	start, err := io.ReadAll(io.LimitReader(file, 512))
	return generatedMark.Match(start), errors.Join(err, file.Close())
}
