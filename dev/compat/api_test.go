package compat

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

func TestExportedAPIStillWorks(t *testing.T) {
	current := loadAPI(t, checkout)
	forEachRelease(t, func(t *testing.T, r release) { compareAPI(t, loadAPI(t, r.source(t)), current) })
}

func compareAPI(t *testing.T, released, current *apidiff.Module) {
	additions := 0
	for _, change := range apidiff.ModuleChanges(released, current).Changes {
		if change.Compatible {
			additions++
		} else {
			t.Error(change.Message)
		}
	}
	t.Logf("%d released packages, %d now, %d compatible changes", len(released.Packages), len(current.Packages), additions)
}

// loadAPI type-checks the declarations of the SDK in dir from source, since compiling every group takes minutes.
// Both versions get the same Pulumi, so that the methods which they embed from it are the same.
func loadAPI(t *testing.T, dir string) *apidiff.Module {
	t.Helper()
	user := newestModule(t, dir)
	var public []string
	for line := range strings.Lines(user.run(t, "go", "list", "-mod=mod", "-e", "-find", "-f", "{{.Name}} {{.ImportPath}}", lazyModule+"/...")) {
		name, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name != "main" && !slices.ContainsFunc(strings.Split(path, "/"), func(s string) bool { return s == "internal" || s == "examples" }) {
			public = append(public, path)
		}
	}
	loaded, err := packages.Load(&packages.Config{
		Dir:        user.dir,
		BuildFlags: []string{"-mod=mod"},
		Mode:       packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes,
		ParseFile:  parseDeclarations,
	}, public...)
	check(t, err)

	api := &apidiff.Module{Path: lazyModule}
	for pkg := range packages.Postorder(loaded) {
		if i := slices.IndexFunc(pkg.Errors, func(e packages.Error) bool { return e.Kind != packages.TypeError }); i >= 0 {
			t.Fatal(pkg.Errors[i])
		}
	}
	for _, pkg := range loaded {
		for _, e := range pkg.TypeErrors {
			if !e.Soft { // the soft ones are about the missing bodies, and the imports that only those used
				t.Fatal(e)
			}
		}
		api.Packages = append(api.Packages, pkg.Types)
	}
	if len(api.Packages) < 100 {
		t.Fatalf("found only %d packages in %s", len(api.Packages), dir)
	}
	return api
}

func parseDeclarations(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return file, nil
}
