package dialect

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
)

// A file is one parsed file of the package that is being read.
type file struct {
	*reader
	name   string
	text   []byte
	syntax *ast.File
	base   int
	// number is the file's place in the index's Files.
	number int32
	// imports maps a qualifier to its path. The paths in unqualified are imported with a dot.
	imports     map[string]string
	unqualified []string
	// isGenerated turns on what holds only in generated code.
	isGenerated bool
}

func newFile(r *reader, input File, syntax *ast.File, positions *token.FileSet) *file {
	f := &file{reader: r, name: input.Name, text: input.Text, syntax: syntax, imports: map[string]string{}}
	positions.Iterate(func(only *token.File) bool { f.base = only.Base(); return false })
	for _, spec := range syntax.Imports {
		if path, qualifier := f.importOf(spec); qualifier == "." {
			f.unqualified = append(f.unqualified, path)
		} else {
			f.imports[qualifier] = path
		}
	}
	return f
}

func (f *file) importOf(spec *ast.ImportSpec) (path, qualifier string) {
	path, _ = strconv.Unquote(spec.Path.Value) // the go command has checked it
	if spec.Name != nil {
		return path, spec.Name.Name
	}
	return path, f.source.Imports[path].Name
}

// add enters a part that has the text between two positions, and returns its place.
func (f *file) add(from, to token.Pos, part index.Part) int {
	part.File, part.From, part.To = f.number, int32(int(from)-f.base), int32(int(to)-f.base)
	return f.rule(part)
}

// rule enters a part with no text.
func (r *reader) rule(part index.Part) int {
	slices.Sort(part.Needs)
	part.Needs = slices.Compact(part.Needs)
	r.Parts = append(r.Parts, part)
	return len(r.Parts) - 1
}

func (r *reader) own(name string, level index.Level) index.Fact { return r.Fact(r.Path, name, level) }

// member returns the fact that a field or method is wanted. Case is ignored, since the compiler's
// message about a misspelt name mentions one that differs only in case.
func (r *reader) member(name string, level index.Level) index.Fact {
	return r.Fact("", strings.ToLower(name), level)
}

// imported returns the fact that the file uses a qualifier.
func (f *file) imported(qualifier string) index.Fact {
	return f.own(f.name+" imports "+qualifier, index.Needed)
}

// qualified returns the package and the name in an expression such as pulumi.String.
func (f *file) qualified(node ast.Node) (path, name string) {
	if selector, ok := node.(*ast.SelectorExpr); ok {
		//nolint:staticcheck // Only shadowing is asked about, which the parser resolves rightly.
		if qualifier, ok := selector.X.(*ast.Ident); ok && qualifier.Obj == nil && f.imports[qualifier.Name] != "" {
			return f.imports[qualifier.Name], selector.Sel.Name
		}
	}
	return "", ""
}

// fromPulumi returns the name in an expression such as pulumi.String, or "".
func (f *file) fromPulumi(node ast.Node) string {
	if path, name := f.qualified(node); path == self.PulumiPackage {
		return name
	}
	return ""
}

// uses returns the facts that the nodes need, with each package-level name at the given level.
// Local names are among them, and match no declaration. Nodes in skip are passed over.
func (f *file) uses(level index.Level, root ast.Node, skip ...ast.Node) (facts []index.Fact) {
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		if len(skip) > 0 && slices.Contains(skip, node) {
			return false
		}
		switch node := node.(type) {
		case *ast.Ident:
			facts = append(facts, f.own(node.Name, level))
			for _, path := range f.unqualified {
				facts = append(facts, f.Fact(path, node.Name, level))
			}
		case *ast.SelectorExpr:
			path, name := f.qualified(node)
			if path == "" {
				// The parser takes the cases of "switch eks := r.(type)" to be in the variable's scope.
				if qualifier, ok := node.X.(*ast.Ident); ok && f.imports[qualifier.Name] != "" {
					facts = append(facts, f.Fact(f.imports[qualifier.Name], node.Sel.Name, level))
				}
				ast.Inspect(node.X, visit)
				return false
			}
			facts = append(facts, f.imported(node.X.(*ast.Ident).Name))
			if !f.source.Imports[path].IsStandard && (path != self.PulumiPackage || !f.isGenerated) {
				facts = append(facts, f.Fact(path, name, level))
			}
		// The names of fields, methods and keys often equal those of types.
		case *ast.Field:
			ast.Inspect(node.Type, visit)
		case *ast.KeyValueExpr:
			if _, isName := node.Key.(*ast.Ident); !isName || !f.isGenerated {
				return true
			}
			ast.Inspect(node.Value, visit)
		case *ast.FuncDecl:
			if node.Recv != nil {
				ast.Inspect(node.Recv, visit)
			}
			ast.Inspect(node.Type, visit)
			if node.Body != nil {
				ast.Inspect(node.Body, visit)
			}
		default:
			return true
		}
		return false
	}
	ast.Inspect(root, visit)
	return facts
}

// typeName returns the fact about the type that an expression is made from: T for *T, []T, (*T)(nil), &T{} and T[A].
func (f *file) typeName(expression ast.Expr, level index.Level) (index.Fact, bool) {
	for {
		switch e := expression.(type) {
		case *ast.Ident:
			return f.own(e.Name, level), true
		case *ast.SelectorExpr:
			path, name := f.qualified(e)
			return f.Fact(path, name, level), path != ""
		case *ast.StarExpr:
			expression = e.X
		case *ast.ParenExpr:
			expression = e.X
		case *ast.UnaryExpr:
			expression = e.X
		case *ast.IndexExpr:
			expression = e.X
		case *ast.IndexListExpr:
			expression = e.X
		case *ast.ArrayType:
			expression = e.Elt
		case *ast.MapType:
			expression = e.Value
		case *ast.CallExpr:
			expression = e.Fun
		case *ast.CompositeLit:
			expression = e.Type
		default:
			return 0, false
		}
	}
}

// wanted returns conditions under which a name is wanted at all.
func wanted(name index.Fact) []index.Condition {
	return index.Any(name.At(index.Needed), name.At(index.Shape), name.At(index.Hollow), name.At(index.Held))
}
