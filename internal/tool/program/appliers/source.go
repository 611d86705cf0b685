package appliers

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim"
)

// A source is the syntax of a package, and of the hand-written packages of its own module that it imports.
type source struct {
	fset      *token.FileSet
	functions []ast.Node
	// Only code that can reach a *pulumi.Context can create a resource. These names help to tell.
	contexts map[string]bool
	// bodies has the functions and types of each name, and nil for a field or a parameter that holds a function.
	bodies map[string][]ast.Node
}

// read reads the package in dir. It has compiled, so a file that does not parse is not part of it.
func read(dir string, tests bool) *source {
	s := &source{fset: token.NewFileSet(), contexts: map[string]bool{"ctx": true}, bodies: map[string][]ast.Node{}}
	root, module := sim.UserCode(dir)
	for i, dirs := 0, []string{dir}; i < len(dirs); i++ {
		entries, _ := os.ReadDir(dirs[i])
		for _, entry := range entries {
			name := entry.Name()
			if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, ".gen.go") || strings.HasSuffix(name, "_test.go") && (i > 0 || !tests) {
				continue
			}
			file, err := parser.ParseFile(s.fset, filepath.Join(dirs[i], name), nil, parser.SkipObjectResolution)
			if err != nil {
				continue
			}
			for _, spec := range file.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				if rest, own := strings.CutPrefix(path+"/", module+"/"); own && !slices.Contains(dirs, filepath.Join(root, rest)) {
					dirs = append(dirs, filepath.Join(root, rest))
				}
			}
			for node := range ast.Preorder(file) {
				s.note(node)
			}
		}
	}
	return s
}

func (s *source) note(node ast.Node) {
	declare := func(names []*ast.Ident, of ast.Expr) {
		for _, name := range names {
			if pointer, ok := of.(*ast.StarExpr); ok && strings.HasSuffix(types.ExprString(pointer.X), ".Context") {
				s.contexts[name.Name] = name.Name != "_"
			} else if _, ok := of.(*ast.FuncType); ok {
				s.bodies[name.Name] = append(s.bodies[name.Name], nil)
			}
		}
	}
	switch node := node.(type) {
	case *ast.Field:
		declare(node.Names, node.Type)
	case *ast.ValueSpec:
		declare(node.Names, node.Type)
	case *ast.TypeSpec:
		s.bodies[node.Name.Name] = append(s.bodies[node.Name.Name], &ast.BlockStmt{}) // a conversion
	case *ast.AssignStmt:
		if literal, ok := node.Rhs[0].(*ast.FuncLit); ok {
			name := types.ExprString(node.Lhs[0])
			s.bodies[name] = append(s.bodies[name], literal)
		}
	case *ast.FuncDecl:
		s.bodies[node.Name.Name], s.functions = append(s.bodies[node.Name.Name], node), append(s.functions, node)
	case *ast.FuncLit:
		s.functions = append(s.functions, node)
	}
}

func (s *source) position(at token.Pos) manifest.Position {
	position := s.fset.Position(at)
	return manifest.Position{Source: sim.ShortPath(position.Filename), Line: position.Line}
}

// covers reports whether a position is on one of the lines of a node.
func (s *source) covers(node ast.Node, at manifest.Position) bool {
	from := s.position(node.Pos())
	return from.Source == at.Source && from.Line <= at.Line && at.Line <= s.fset.Position(node.End()).Line
}

// reach returns a function with all that it calls or names, as far as names tell. It also reports
// whether one of them uses a context or calls a closure, and so may create a resource.
func (s *source) reach(function ast.Node) (reached []ast.Node, mayCreate bool) {
	reached = []ast.Node{function}
	var visit func(node ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncType:
			return false
		case *ast.SelectorExpr:
			return !readsContext.MatchString(node.Sel.Name) || s.bodies[node.Sel.Name] != nil
		case *ast.Ident:
			mayCreate = mayCreate || s.contexts[node.Name]
			for _, body := range s.bodies[node.Name] {
				if mayCreate = mayCreate || body == nil; body != nil && !slices.Contains(reached, body) {
					reached = append(reached, body)
				}
			}
		case *ast.CallExpr:
			mayCreate = mayCreate || s.isClosure(node.Fun)
			if name := types.ExprString(node.Fun); onlyReads.MatchString(name) && len(node.Args) > 0 && s.bodies[name[strings.LastIndex(name, ".")+1:]] == nil {
				ast.Inspect(&ast.CompositeLit{Elts: node.Args[1:]}, visit) // all but the context
				return false
			}
		}
		return true
	}
	for i := 0; i < len(reached); i++ {
		ast.Inspect(reached[i], visit)
	}
	return reached, mayCreate || s.isClosure(function)
}

var (
	// readsContext matches the members of a context that create nothing, and onlyReads the functions that take one and create nothing.
	readsContext = regexp.MustCompile(`^(Log|Export|Stack|Project|Organization|DryRun|Context|GetConfig|RootDirectory)$`)
	onlyReads    = regexp.MustCompile(`^config\.\w+$|^\w+\.(Get|Lookup)[A-Z]\w*$`)
)

// isClosure reports whether an expression that is called may be any function at all.
func (s *source) isClosure(function ast.Node) bool {
	switch function := function.(type) {
	case *ast.Ident:
		return s.bodies[function.Name] == nil && types.Universe.Lookup(function.Name) == nil
	case *ast.IndexExpr:
		return s.isClosure(function.X)
	case *ast.CallExpr:
		return true
	}
	return false
}

// callback returns the function that a call gives to ApplyT or its kin, or to an Apply function of package pulumix.
func callback(node ast.Node) ast.Expr {
	if call, ok := node.(*ast.CallExpr); ok && len(call.Args) > 0 {
		function := call.Fun
		if generic, ok := function.(*ast.IndexListExpr); ok {
			function = generic.X
		}
		if selector, ok := function.(*ast.SelectorExpr); ok && (strings.HasPrefix(selector.Sel.Name, "ApplyT") ||
			strings.HasPrefix(selector.Sel.Name, "Apply") && types.ExprString(selector.X) == "pulumix") {
			return call.Args[len(call.Args)-1]
		}
	}
	return nil
}
