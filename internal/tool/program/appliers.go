package program

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim"
)

// In a preview, Pulumi skips an ApplyT on an unknown value, and tells the engine nothing. So the
// only way to learn that resources may be missing is to look for such calls in the program's source.

// An applier is a function, passed to ApplyT or its kin, that may create resources.
type applier struct {
	file     string
	from, to int // its lines
}

// A source is the syntax of a program's hand-written packages in its own module.
type source struct {
	fset  *token.FileSet
	files []*ast.File
	// Only code that can reach a *pulumi.Context can create a resource. These names help to tell.
	contexts, functions, methods map[string]bool
}

// findAppliers reads the program in dir. It has compiled, so a file that does not parse is not part of it.
func findAppliers(dir string) []applier {
	s := source{token.NewFileSet(), nil, map[string]bool{"ctx": true}, map[string]bool{}, map[string]bool{}}
	root, module := sim.UserCode(dir)
	dirs := []string{dir}
	for i := 0; i < len(dirs); i++ {
		for _, imported := range s.parseDir(dirs[i]) {
			if rest, own := strings.CutPrefix(imported+"/", module+"/"); own && !slices.Contains(dirs, filepath.Join(root, rest)) {
				dirs = append(dirs, filepath.Join(root, rest))
			}
		}
	}

	var appliers []applier
	for _, file := range s.files {
		ast.Inspect(file, func(node ast.Node) bool {
			call, ok := node.(*ast.CallExpr)
			if !ok || len(call.Args) == 0 || !isApply(call.Fun) {
				return true
			}
			if function := call.Args[len(call.Args)-1]; s.mayCreate(function) {
				from, to := s.fset.Position(function.Pos()), s.fset.Position(function.End())
				appliers = append(appliers, applier{from.Filename, from.Line, to.Line})
			}
			return true
		})
	}
	return appliers
}

// parseDir adds a package's files, and returns their imports.
func (s *source) parseDir(dir string) (imports []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, ".gen.go") {
			continue
		}
		file, err := parser.ParseFile(s.fset, filepath.Join(dir, name), nil, parser.SkipObjectResolution|parser.ParseComments)
		if err != nil || ast.IsGenerated(file) {
			continue
		}
		s.files = append(s.files, file)
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			imports = append(imports, path)
		}
		ast.Inspect(file, s.noteNames)
	}
	return imports
}

func (s *source) noteNames(node ast.Node) bool {
	note := func(names []*ast.Ident, of ast.Expr) {
		if pointer, ok := of.(*ast.StarExpr); ok && strings.HasSuffix(types.ExprString(pointer.X), ".Context") {
			for _, name := range names {
				s.contexts[name.Name] = name.Name != "_"
			}
		}
	}
	switch node := node.(type) {
	case *ast.Field:
		note(node.Names, node.Type)
	case *ast.ValueSpec:
		note(node.Names, node.Type)
	case *ast.TypeSpec:
		s.functions[node.Name.Name] = true // a conversion
	case *ast.FuncDecl:
		if node.Recv == nil {
			s.functions[node.Name.Name] = true
		} else {
			s.methods[node.Name.Name] = true
		}
	}
	return true
}

// isApply matches the methods ApplyT and ApplyTWithContext, and the Apply functions of package pulumix.
func isApply(function ast.Expr) bool {
	if generic, ok := function.(*ast.IndexListExpr); ok {
		function = generic.X
	}
	selector, ok := function.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	pkg, _ := selector.X.(*ast.Ident)
	return strings.HasPrefix(selector.Sel.Name, "ApplyT") || pkg != nil && pkg.Name == "pulumix" && strings.HasPrefix(selector.Sel.Name, "Apply")
}

// mayCreate reports whether a function uses a context, or calls a closure or one of the program's methods, which may hold one.
func (s *source) mayCreate(function ast.Expr) bool {
	literal, ok := function.(*ast.FuncLit)
	if !ok {
		return s.mayHoldContext(function)
	}
	found := false
	ast.Inspect(literal.Body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if slices.Contains([]string{"Log", "Export", "Stack", "Project", "Organization", "DryRun"}, node.Sel.Name) {
				return false
			}
		case *ast.Ident:
			found = found || s.contexts[node.Name]
		case *ast.CallExpr:
			found = found || s.mayHoldContext(node.Fun)
		}
		return !found
	})
	return found
}

func (s *source) mayHoldContext(function ast.Expr) bool {
	switch function := function.(type) {
	case *ast.Ident:
		return !s.functions[function.Name] && types.Universe.Lookup(function.Name) == nil
	case *ast.SelectorExpr:
		return s.methods[function.Sel.Name]
	case *ast.CallExpr:
		return true
	}
	return false
}
