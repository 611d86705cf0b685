package generated

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// Resources returns the package's kinds by token, with the types of their arguments. metadata is the field that every kind has.
func (p *Package) Resources(importPath, alias string, metadata *emit.Field) (map[string]*emit.Resource, error) {
	r := typeReader{
		pkg:   &emit.Package{ImportPath: importPath, Name: p.Name, Alias: alias},
		types: map[string]ast.Expr{}, values: map[string]*emit.Value{metadata.Input.Name: metadata.Value}, deprecated: map[string]bool{},
	}
	for _, name := range []string{"resources" + self.GeneratedSuffix, "types" + self.GeneratedSuffix} {
		text, err := p.read(name)
		if err == nil {
			err = r.add(name, text)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	byToken := map[string]*emit.Resource{}
	for _, declared := range p.Kinds {
		kind, err := r.kind(declared)
		if err != nil {
			return nil, err
		}
		byToken[kind.Token] = kind
	}
	return byToken, nil
}

// A typeReader builds the generator's description of a package from the declarations that the generator wrote.
type typeReader struct {
	pkg   *emit.Package
	types map[string]ast.Expr
	// values is by the name of an Input type.
	values     map[string]*emit.Value
	deprecated map[string]bool
}

func (r typeReader) add(name string, text []byte) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil && strings.Contains(d.Doc.Text(), "\nDeprecated:") {
				r.deprecated[d.Name.Name] = true
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					r.types[spec.Name.Name] = spec.Type
				}
			}
		}
	}
	return nil
}

func (r typeReader) kind(declared Kind) (*emit.Resource, error) {
	name := declared.Name
	kind := &emit.Resource{
		Token: declared.Token, Facts: &model.Kind{},
		Type: emit.Symbol{Package: r.pkg, Name: name}, Constructor: emit.Symbol{Package: r.pkg, Name: "New" + name},
		Args: &emit.Struct{Symbol: emit.Symbol{Package: r.pkg, Name: name + "Args"}},
	}
	if r.deprecated[kind.Constructor.Name] {
		kind.Facts.Warning = "deprecated"
	}
	// A constructor's arguments have no tags, but the resource has them, on fields of the same names.
	if err := r.fill(kind.Args, name); err != nil {
		return nil, err
	}
	for _, field := range kind.Args.Fields {
		field.Required = slices.Contains(declared.required, field.Name)
	}
	return kind, nil
}

// fill reads the fields of a struct, and takes their keys from the tags of the type named tagged.
func (r typeReader) fill(s *emit.Struct, tagged string) error {
	declared, ok := r.types[s.Name].(*ast.StructType)
	tags, hasTags := r.types[tagged].(*ast.StructType)
	if !ok || !hasTags {
		return fmt.Errorf("it has no struct %s", s.Name)
	}
	keys := map[string]string{}
	for _, f := range tags.Fields.List {
		if len(f.Names) == 1 && f.Tag != nil {
			keys[f.Names[0].Name] = reflect.StructTag(stringOf(f.Tag)).Get("pulumi")
		}
	}
	for _, f := range declared.Fields.List {
		if len(f.Names) != 1 {
			continue
		}
		name := f.Names[0].Name
		if keys[name] == "" {
			s.Open = s.Open || name == "OtherFields"
			continue
		}
		value, err := r.value(f.Type)
		if err != nil {
			return err
		}
		field := &emit.Field{Field: &model.Field{}, Name: name, Key: keys[name], Input: emit.Symbol{Name: nameOf(f.Type)}, Value: value}
		if hint := toMapHint.FindStringSubmatch(f.Doc.Text()); hint != nil && r.types[hint[1]] != nil {
			declared, err := r.value(ast.NewIdent(strings.TrimSuffix(hint[1], "Args")))
			if err != nil {
				return err
			}
			field.DeclaredArgs = declared.Struct
		}
		s.Fields = append(s.Fields, field)
	}
	return nil
}

// toMapHint finds the struct for an object that keeps unknown fields. The field is a map, so only its comment names that.
var toMapHint = regexp.MustCompile(`(\w+Args)\{\.\.\.\}\.ToMap\(\)`)

// value returns what to write for an Input type.
func (r typeReader) value(input ast.Expr) (*emit.Value, error) {
	name := nameOf(input)
	stem := strings.TrimSuffix(name, "Input")
	if selector, ok := input.(*ast.SelectorExpr); ok && nameOf(selector.X) == emit.Pulumi.Alias {
		return pulumiValue(strings.TrimSuffix(stem, "Ptr"))
	}
	if value := r.values[name]; value != nil {
		return value, nil
	}
	value := &emit.Value{Symbol: emit.Symbol{Package: r.pkg, Name: stem}}
	r.values[name] = value
	var err error
	switch declared := r.types[stem].(type) {
	case *ast.ArrayType:
		value.Shape = emit.ArrayShape
		value.Elem, err = r.value(declared.Elt)
	case *ast.MapType:
		value.Shape = emit.MapShape
		value.Elem, err = r.value(declared.Value)
	default:
		if declared == nil {
			stem = strings.TrimSuffix(stem, "Ptr")
		}
		value.Shape, value.Symbol.Name = emit.StructShape, stem+"Args"
		value.Struct = &emit.Struct{Symbol: value.Symbol}
		err = r.fill(value.Struct, value.Symbol.Name)
	}
	return value, err
}

// pulumiValue reads one of Pulumi's own names, such as StringArrayMap.
func pulumiValue(stem string) (*emit.Value, error) {
	value := &emit.Value{Symbol: emit.Symbol{Package: emit.Pulumi, Name: stem}}
	for suffix, shape := range map[string]emit.Shape{"Array": emit.ArrayShape, "Map": emit.MapShape} {
		if elem, ok := strings.CutSuffix(stem, suffix); ok {
			var err error
			value.Shape = shape
			value.Elem, err = pulumiValue(elem)
			return value, err
		}
	}
	value.Scalar = map[string]model.Type{"": model.Any, "String": model.String, "Int": model.Int, "Float64": model.Float, "Bool": model.Bool}[stem]
	if value.Scalar == "" {
		return nil, fmt.Errorf("it has a field of the unknown type pulumi.%sInput", stem)
	}
	return value, nil
}

func elementsOf(literal ast.Expr) []ast.Expr {
	if composite, ok := literal.(*ast.CompositeLit); ok {
		return composite.Elts
	}
	return nil
}

// keyed returns the value of a field in a struct literal, or nil.
func keyed(literal ast.Expr, field string) ast.Expr {
	for _, element := range elementsOf(literal) {
		if pair, ok := element.(*ast.KeyValueExpr); ok && nameOf(pair.Key) == field {
			return pair.Value
		}
	}
	return nil
}

func stringOf(expr ast.Expr) (text string) {
	if literal, ok := expr.(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(literal.Value)
	}
	return text
}

// nameOf returns an identifier, without its package.
func nameOf(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}
