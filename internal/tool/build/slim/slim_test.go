package slim

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

// sources maps "import/path/file.go" to a file's text.
type sources map[string]string

// newProgram returns a program whose root is the package "example.com/main". A package with no file is taken to be empty.
func newProgram(t *testing.T, all ...sources) *Program {
	t.Helper()
	packages := map[string]*Package{}
	named := func(importPath string) *Package {
		if packages[importPath] == nil {
			first, _, _ := strings.Cut(importPath, "/")
			packages[importPath] = &Package{
				ImportPath: importPath, Name: path.Base(importPath), Texts: map[string][]byte{}, IsStandard: !strings.Contains(first, "."),
				IsRoot: importPath == "example.com/main", IsEdited: importPath == "example.com/main",
			}
		}
		return packages[importPath]
	}
	for _, files := range all {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			pkg := named(path.Dir(name))
			pkg.GoFiles, pkg.Texts[path.Base(name)], pkg.Key = append(pkg.GoFiles, path.Base(name)), []byte(files[name]), pkg.Key+files[name]
			syntax, _ := parser.ParseFile(token.NewFileSet(), name, files[name], parser.ImportsOnly)
			for _, spec := range syntax.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				pkg.Imports = append(pkg.Imports, named(imported).ImportPath)
			}
		}
	}
	if json := packages["encoding/json"]; json != nil {
		json.Imports = []string{"reflect"}
	}
	store, err := cache.OpenIn(t.TempDir(), "indexes", time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	var list []*Package
	for _, importPath := range slices.Sorted(maps.Keys(packages)) {
		list = append(list, packages[importPath])
	}
	return New(list, store, "test")
}

// mainWith returns a main package with the given imports, and Pulumi's, whose function has a body.
func mainWith(body string, imports ...string) sources {
	text := "package main\n"
	for _, imported := range append(imports, self.PulumiPackage) {
		text += "import " + strconv.Quote(imported) + "\n"
	}
	return sources{"example.com/main/main.go": text + "func main() {\n" + body + "\n}\n"}
}

// textAfter returns all the files of a package once it is cut. It checks that they parse, and that each declaration is on its line.
func textAfter(t *testing.T, p *Program, cut Cut, importPath string) (all string) {
	t.Helper()
	files := maps.Clone(p.packages[importPath].Texts)
	maps.Copy(files, cut.Files[importPath])
	for _, name := range slices.Sorted(maps.Keys(files)) {
		positions := token.NewFileSet()
		syntax, err := parser.ParseFile(positions, name, files[name], 0)
		if err != nil {
			t.Fatalf("%v\n%s", err, files[name])
		}
		before := strings.Split(string(p.packages[importPath].Texts[name]), "\n")
		for _, declaration := range syntax.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && len(before) > 1 {
				if line := before[positions.Position(function.Pos()).Line-1]; !strings.Contains(line, strings.TrimPrefix(function.Name.Name, "state_")+"(") {
					t.Errorf("%s has moved to the line of %q", function.Name.Name, line)
				}
			}
		}
		all += string(files[name])
	}
	return all
}

func expect(t *testing.T, text string, kept, gone []string) {
	t.Helper()
	for _, part := range kept {
		if !strings.Contains(text, part) {
			t.Errorf("%q is gone", part)
		}
	}
	for _, part := range gone {
		if strings.Contains(text, part) {
			t.Errorf("%q is kept", part)
		}
	}
}
