package upstream

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// goPackage is what the importer needs of a Kubernetes Go package. Parsing is
// enough for that, so a release's own dependencies are never downloaded.
type goPackage struct {
	path  string
	types map[string]*goType
	// constants holds string constants by the name of their type, or by their
	// own name when they have no type.
	constants map[string][]string
	// lifecycle holds what each APILifecycle method returns, by "Type.Method".
	lifecycle map[string][]string
}

type goType struct {
	pkg   *goPackage
	name  string
	expr  ast.Expr
	alias bool
	doc   *ast.CommentGroup
	// markers are the comment lines that start with "+", without it.
	markers []string
	imports map[string]string
}

func (t *goType) has(marker string) bool { return slices.Contains(t.markers, marker) }

// parsePackage reads the files of a folder whose names are wanted.
func parsePackage(files fs.FS, dir, importPath string, wanted func(name string) bool) (*goPackage, error) {
	names, err := fs.Glob(files, path.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	pkg := &goPackage{
		path: importPath, types: map[string]*goType{},
		constants: map[string][]string{}, lifecycle: map[string][]string{},
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || !wanted(path.Base(name)) {
			continue
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", importPath, err)
		}
		pkg.addFile(file)
	}
	return pkg, nil
}

func (pkg *goPackage) addFile(file *ast.File) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		importPath := literal(spec.Path)
		name := path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		imports[name] = importPath
	}
	previous := file.Name.End()
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			pkg.addLifecycle(decl)
		case *ast.GenDecl:
			// A type's markers may stand in a comment block above its doc comment.
			var markers []string
			for _, group := range file.Comments {
				if previous < group.Pos() && group.End() <= decl.Pos() {
					markers = append(markers, markersOf(group)...)
				}
			}
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					pkg.types[spec.Name.Name] = &goType{pkg, spec.Name.Name, spec.Type, spec.Assign.IsValid(), decl.Doc, markers, imports}
				case *ast.ValueSpec:
					pkg.addConstant(spec)
				}
			}
		}
		previous = decl.End()
	}
}

func (pkg *goPackage) addConstant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	key, value := spec.Names[0].Name, spec.Values[0]
	if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
		key, value = identifier(conversion.Fun), conversion.Args[0]
	}
	if spec.Type != nil {
		key = identifier(spec.Type)
	}
	if value, ok := value.(*ast.BasicLit); ok && value.Kind == token.STRING {
		pkg.constants[key] = append(pkg.constants[key], literal(value))
	}
}

func (pkg *goPackage) addLifecycle(method *ast.FuncDecl) {
	name, ok := strings.CutPrefix(method.Name.Name, "APILifecycle")
	if !ok || method.Recv == nil {
		return
	}
	key := identifier(method.Recv.List[0].Type) + "." + name
	ast.Inspect(method.Body, func(node ast.Node) bool {
		if value, ok := node.(*ast.BasicLit); ok {
			pkg.lifecycle[key] = append(pkg.lifecycle[key], literal(value))
		}
		return true
	})
}

func jsonTag(f *ast.Field) (wire, options string) {
	if f.Tag != nil {
		wire, options, _ = strings.Cut(reflect.StructTag(literal(f.Tag)).Get("json"), ",")
	}
	return wire, options
}

func markersOf(group *ast.CommentGroup) []string {
	var markers []string
	for line := range strings.Lines(group.Text()) {
		if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
			markers = append(markers, marker)
		}
	}
	return markers
}

func identifier(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return identifier(expr.X)
	case *ast.Ident:
		return expr.Name
	}
	return ""
}

func literal(value *ast.BasicLit) string {
	if text, err := strconv.Unquote(value.Value); err == nil {
		return text
	}
	return value.Value
}
