package slim

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// tableName is the variable in which a generated package lists its kinds, Outputs and Inputs.
const tableName = "declarations"

// A level says how much of a declaration is kept.
type level int

const (
	dropped level = iota
	// shape keeps a type only so that it can be a field's type or a token's. A plain struct keeps its
	// fields. An Input interface, which nothing then implements, loses its methods, and a resource its outputs.
	shape
	whole
)

type generatedPackage struct {
	path  string
	files []*generatedFile

	// The fields below are set by parse.
	byName map[string]*declaration
	// table holds the variable that tableName names, and outputs the types that it lists as Outputs.
	table   *declaration
	outputs []*declaration
	kinds   []*kind
}

type generatedFile struct {
	name string
	text []byte

	syntax       *ast.File
	positions    *token.File
	imports      map[string][]string
	packageNames map[string]string
	declarations []*declaration
}

// A declaration is a type, function, method, variable or group of constants.
type declaration struct {
	pkg    *generatedPackage
	file   *generatedFile
	syntax ast.Decl
	// spec is set for a type, and methods lists those that are generated for it.
	spec    *ast.TypeSpec
	methods []*declaration
	family  *family
	kept    level
}

// A family is a plain type or a resource, with the types that stand for it as an input or an output.
// Any other declaration is a family by itself.
type family struct {
	members []*declaration
	// kinds are those whose resource, arguments or plain type is a member.
	kinds []*kind
}

// A kind is one element of the table's Kinds.
type kind struct {
	entry    *ast.CompositeLit
	resource *declaration
	kept     bool
}

func (p *generatedPackage) has(name string) bool {
	return slices.ContainsFunc(p.files, func(f *generatedFile) bool { return f.name == name })
}

func (p *generatedPackage) parse(packageNames map[string]string) error {
	p.byName = map[string]*declaration{}
	methods := map[string][]*declaration{}
	for _, f := range p.files {
		positions := token.NewFileSet()
		var err error
		if f.syntax, err = parser.ParseFile(positions, p.path+"/"+f.name, f.text, parser.SkipObjectResolution); err != nil {
			return err
		}
		f.positions, f.imports = positions.File(f.syntax.Pos()), importsOf(f.syntax, packageNames)
		f.packageNames = packageNames
		for _, syntax := range f.syntax.Decls {
			d := &declaration{pkg: p, file: f, syntax: syntax}
			f.declarations = append(f.declarations, d)
			if function, ok := syntax.(*ast.FuncDecl); ok && function.Recv != nil {
				receiver := firstName(function.Recv.List[0].Type)
				methods[receiver] = append(methods[receiver], d)
			} else {
				p.declare(d)
			}
		}
	}
	for name, d := range p.byName {
		d.methods = methods[name]
	}
	p.findFamilies()
	return p.readTable()
}

// declare enters a declaration under its names. Imports, init and blank names cannot be referred to, and always stay.
func (p *generatedPackage) declare(d *declaration) {
	var names []*ast.Ident
	switch syntax := d.syntax.(type) {
	case *ast.FuncDecl:
		names = append(names, syntax.Name)
	case *ast.GenDecl:
		for _, spec := range syntax.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names, d.spec = append(names, spec.Name), spec
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	d.family = &family{members: []*declaration{d}}
	d.kept = whole
	for _, name := range names {
		if name.Name != "_" && name.Name != "init" {
			p.byName[name.Name], d.kept = d, dropped
		}
	}
}

// findFamilies joins each type to the one that its ElementType names, and each interface to the Output that it gives.
func (p *generatedPackage) findFamilies() {
	join := func(d *declaration, through ast.Node) {
		for s := range d.file.symbols(p.path, through) {
			if other := p.byName[s.name]; s.path == p.path && other != nil {
				if other.family != d.family {
					d.family = other.family
					d.family.members = append(d.family.members, d)
				}
				return
			}
		}
	}
	for _, d := range p.byName {
		if method := d.elementType(); method != nil {
			join(d, method.syntax.(*ast.FuncDecl).Body)
		}
	}
	for _, d := range p.byName {
		if methods := d.asInterface(); methods != nil {
			join(d, methods)
		}
	}
}

func (p *generatedPackage) readTable() error {
	if p.table = p.byName[tableName]; p.table == nil {
		return fmt.Errorf("package %s has no variable %s", p.path, tableName)
	}
	p.table.kept = whole // rewrite leaves out the entries of what is dropped
	for _, entry := range p.entries("Outputs") {
		output := p.byName[firstName(entry.Type)]
		if output == nil {
			return fmt.Errorf("package %s lists an Output type that it does not declare", p.path)
		}
		p.outputs = append(p.outputs, output)
	}
	for _, entry := range p.entries("Kinds") {
		k := &kind{entry: entry, resource: p.byName[firstName(field(entry, "Resource"))]}
		if k.resource == nil {
			return fmt.Errorf("package %s lists a kind that it does not declare", p.path)
		}
		p.kinds = append(p.kinds, k)
		for _, role := range []string{"Resource", "Args", "Plain"} {
			if d := p.byName[firstName(field(entry, role))]; d != nil {
				d.family.kinds = append(d.family.kinds, k)
			}
		}
	}
	return nil
}

// entries returns the elements of one of the table's lists.
func (p *generatedPackage) entries(list string) (entries []*ast.CompositeLit) {
	for node := range ast.Preorder(p.table.syntax) {
		if table, ok := node.(*ast.CompositeLit); ok {
			if elements, ok := field(table, list).(*ast.CompositeLit); ok {
				for _, element := range elements.Elts {
					if entry, ok := element.(*ast.CompositeLit); ok {
						entries = append(entries, entry)
					}
				}
			}
			break
		}
	}
	return entries
}

func (d *declaration) elementType() *declaration {
	for _, method := range d.methods {
		if method.methodName() == "ElementType" {
			return method
		}
	}
	return nil
}

func (d *declaration) methodName() string { return d.syntax.(*ast.FuncDecl).Name.Name }

// isAccessor reports whether a method gives one field of an output.
func (d *declaration) isAccessor() bool {
	for s := range d.file.symbols(d.pkg.path, d.syntax) {
		if s == (symbol{implPackage, "Field"}) {
			return true
		}
	}
	return false
}

func (d *declaration) asInterface() (methods *ast.InterfaceType) {
	if d.spec != nil {
		methods, _ = d.spec.Type.(*ast.InterfaceType)
	}
	return methods
}

func (d *declaration) asStruct() (fields *ast.StructType) {
	if d.spec != nil {
		fields, _ = d.spec.Type.(*ast.StructType)
	}
	return fields
}
