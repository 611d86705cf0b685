package migrate

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// A source is a parsed Go file.
type source struct {
	name    string // for messages
	text    []byte
	syntax  *ast.File
	lines   *token.File
	imports []*importSpec
}

// An importSpec is one import.
type importSpec struct {
	*ast.ImportSpec
	decl *ast.GenDecl
	path string
}

// A use is a reference to an imported name. Under a dot import it has no qualifier.
type use struct{ qualifier, name *ast.Ident }

func parseSource(name string, text []byte) (*source, error) {
	fset := token.NewFileSet()
	// The parser's own scope resolution is the only kind that needs neither imports nor valid types.
	syntax, err := parser.ParseFile(fset, name, text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	s := &source{name: name, text: text, syntax: syntax, lines: fset.File(syntax.FileStart)}
	for _, decl := range syntax.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.IMPORT {
			break
		}
		for _, spec := range decl.Specs {
			spec := spec.(*ast.ImportSpec)
			importPath, err := strconv.Unquote(spec.Path.Value)
			if err != nil {
				return nil, err
			}
			s.imports = append(s.imports, &importSpec{ImportSpec: spec, decl: decl, path: importPath})
		}
	}
	return s, nil
}

// alias returns the name written before the path, if any.
func (i *importSpec) alias() string {
	if i.Name == nil {
		return ""
	}
	return i.Name.Name
}

// localName returns the qualifier of the import. Without an alias it is a guess, which is right
// for every SDK package whose uses matter.
func (i *importSpec) localName() string {
	if i.Name == nil {
		return path.Base(i.path)
	}
	return i.Name.Name
}

func (s *source) offset(pos token.Pos) int { return s.lines.Offset(pos) }

// line ignores //line directives.
func (s *source) line(pos token.Pos) int { return s.lines.PositionFor(pos, false).Line }

func (s *source) importsFrom(root string) bool {
	return slices.ContainsFunc(s.imports, func(i *importSpec) bool { return gocmd.Within(i.path, root) })
}

// qualified returns the uses of the form qualifier.Name in which nothing in the file shadows the qualifier.
func (s *source) qualified(qualifier string) []use {
	free := map[*ast.Ident]bool{}
	for _, id := range s.syntax.Unresolved {
		if id.Name == qualifier {
			free[id] = true
		}
	}
	var uses []use
	ast.Inspect(s.syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.TypeSwitchStmt:
			// The parser takes the variable of a type switch to be in scope in its case lists. It is not.
			for _, clause := range n.Body.List {
				for _, typ := range clause.(*ast.CaseClause).List {
					for n := range ast.Preorder(typ) {
						if id, ok := n.(*ast.Ident); ok && id.Name == qualifier {
							free[id] = true
						}
					}
				}
			}
		case *ast.SelectorExpr:
			if id, ok := n.X.(*ast.Ident); ok && free[id] {
				uses = append(uses, use{id, n.Sel})
			}
		}
		return true
	})
	return uses
}

// mentions reports whether any identifier in the file, in any role, has this name.
func (s *source) mentions(name string) bool {
	for n := range ast.Preorder(s.syntax) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name {
			return true
		}
	}
	return false
}

// madeByGen reports whether "lazyk8s gen" wrote the file.
func (s *source) madeByGen() bool {
	header := string(s.text[:s.offset(s.syntax.Package)])
	return strings.HasSuffix(s.name, self.GeneratedSuffix) && ast.IsGenerated(s.syntax) &&
		(strings.Contains(header, "lazyk8s") || s.importsFrom(lazyModule+"/kubernetes/impl"))
}

// A nameSet holds identifiers.
type nameSet map[string]bool

// addDeclared adds the names that a file declares at package level.
func (names nameSet) addDeclared(file *ast.File) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				names[decl.Name.Name] = true
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names[spec.Name.Name] = true
				case *ast.ValueSpec:
					for _, id := range spec.Names {
						names[id.Name] = true
					}
				}
			}
		}
	}
}
