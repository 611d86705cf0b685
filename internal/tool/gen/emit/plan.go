package emit

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// A plan holds every package to write, with all names and types settled.
type plan struct {
	api      model.API
	packages []*goPackage
	// named holds each struct by its object's reference, and its Patch twin by that plus "/patch".
	named map[string]*named
	// imports holds import paths by the name that generated code uses for them.
	imports map[string]string
}

type goPackage struct {
	Module    *model.Module
	Name      string
	Patch     bool
	Structs   []*named
	Enums     []enum
	Resources []*resource

	dir, importPath, alias string
	builtIn                bool
}

// named is a struct or a resource, with the variants of it that are in use.
type named struct {
	Name   string
	Doc    []string
	Fields []*field
	HasPtr bool

	pkg        *goPackage
	object     *model.Object
	objectName string
	isResource bool
	containers map[string]goType
}

type field struct {
	*model.Field
	Name, Wire string
	// Index is the field's position in its struct.
	Index  int
	GoType goType
	// declared is the struct of the open object that the field holds as a map, if there is one.
	declared *named
}

type enum struct {
	Name   string
	Values []string
}

func newPlan(api model.API, importRoot string, withPatch bool) (*plan, error) {
	p := &plan{api: api, named: map[string]*named{}, imports: map[string]string{
		"context": "context",
		"reflect": "reflect",
		"pulumi":  Pulumi.ImportPath,
		"config":  "github.com/pulumi/pulumi/sdk/v3/go/pulumi/config",
		"impl":    self.Module + "/kubernetes/impl",
	}}
	for _, name := range model.Names(api) {
		p.declare(p.newPackage(api[name], importRoot, false))
		if withPatch && !api[name].Plugin {
			p.declare(p.newPackage(api[name], importRoot, true))
		}
	}
	paths := explainPaths(api)
	for _, pkg := range p.packages {
		if err := p.define(pkg, paths); err != nil {
			return nil, fmt.Errorf("%s: %w", pkg.Module.Name, err)
		}
	}
	for _, pkg := range p.packages {
		pkg.markVariants()
	}
	return p, nil
}

func (p *plan) newPackage(module *model.Module, importRoot string, patch bool) *goPackage {
	pkg := &goPackage{Module: module, Name: cmp.Or(module.Package, path.Base(module.Dir)), Patch: patch, dir: module.Dir, builtIn: importRoot == self.Module}
	if patch {
		pkg.Name, pkg.dir = "patch", pkg.dir+"/patch"
	}
	pkg.importPath = path.Join(importRoot, pkg.dir)
	pkg.alias = importAlias(pkg.dir)
	for p.imports[pkg.alias] != "" && p.imports[pkg.alias] != pkg.importPath {
		pkg.alias += "_"
	}
	p.imports[pkg.alias] = pkg.importPath
	return pkg
}

// declare names a package's types, so that fields anywhere can refer to them.
func (p *plan) declare(pkg *goPackage) {
	p.packages = append(p.packages, pkg)
	for _, name := range model.Names(pkg.Module.Objects) {
		object := pkg.Module.Objects[name]
		if pkg.Patch && object.List {
			continue
		}
		n := &named{Name: name + pkg.suffix(), pkg: pkg, object: object, objectName: name}
		if object.Kind != nil {
			n.Name += "Type" // The resource has the bare name.
		}
		pkg.Structs = append(pkg.Structs, n)
		p.named[namedKey(pkg.Module.Name, name, pkg.Patch)] = n
	}
	if !pkg.Patch {
		for _, name := range model.Names(pkg.Module.Enums) {
			pkg.Enums = append(pkg.Enums, enum{name, pkg.Module.Enums[name]})
		}
	}
}

// Alias is the name that other generated packages import this one under.
func (pkg *goPackage) Alias() string { return pkg.alias }

func (pkg *goPackage) suffix() string {
	if pkg.Patch {
		return "Patch"
	}
	return ""
}

func namedKey(module, name string, patch bool) string {
	if patch {
		name += "/patch"
	}
	return string(model.RefTo(module, name))
}

func (p *plan) define(pkg *goPackage, paths map[model.Type]string) (err error) {
	for _, n := range pkg.Structs {
		if n.Fields, err = p.fields(n.object.Fields, pkg.Patch); err != nil {
			return fmt.Errorf("%s: %w", n.Name, err)
		}
		n.Doc = structDoc(n, paths[n.ref()])
		if n.object.Kind != nil {
			pkg.Resources = append(pkg.Resources, kindResource(n))
		}
	}
	for _, name := range model.Names(pkg.Module.Resources) {
		r, err := p.pluginResource(pkg, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		pkg.Resources = append(pkg.Resources, r)
	}
	return nil
}

func (p *plan) fields(declared model.Fields, patch bool) ([]*field, error) {
	var fields []*field
	for i, wire := range model.Names(declared) {
		facts := *declared[wire]
		facts.Required = facts.Required && !patch
		t, err := p.resolve(facts.Type, patch)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", wire, err)
		}
		if !facts.Required {
			t = t.Optional()
		}
		f := &field{Field: &facts, Name: fieldName(wire, &facts), Wire: wire, Index: i, GoType: t}
		if module, name, ok := facts.Declared.Ref(); ok {
			if f.declared, err = p.lookup(module, name, patch); err != nil {
				return nil, fmt.Errorf("field %q: %w", wire, err)
			}
		}
		fields = append(fields, f)
	}
	return fields, nil
}

// markVariants records which variants of a struct are in use. Each costs dozens
// of compiled functions, so no others are declared.
func (pkg *goPackage) markVariants() {
	mark := func(fields []*field) {
		for _, f := range fields {
			f.GoType.mark()
		}
	}
	for _, n := range pkg.Structs {
		mark(n.Fields)
	}
	for _, r := range pkg.Resources {
		mark(r.Inputs)
		mark(r.Fields)
	}
}

func (t goType) mark() {
	switch n := t.named; {
	case n == nil || len(t.layers) == 0:
	case t.layers[0] == ptrLayer:
		if !n.HasPtr {
			n.HasPtr = true
			// The accessors of an optional struct are optional too.
			for _, f := range n.Fields {
				f.GoType.Optional().mark()
			}
		}
	default:
		if n.containers == nil {
			n.containers = map[string]goType{}
		}
		n.containers[strings.Join(t.layers, "")] = t
		t.Elem().mark()
	}
}

func (n *named) ref() model.Type { return model.RefTo(n.pkg.Module.Name, n.objectName) }

// FromMap names the function that reads an open object's map as its struct. It is "" for any other struct.
func (n *named) FromMap() string {
	switch {
	case !n.object.Open:
		return ""
	case n.pkg.Module.Objects["As"+n.objectName] != nil:
		return "As_" + n.Name
	}
	return "As" + n.Name
}

// Containers returns the array and map variants.
func (n *named) Containers() []goType {
	var all []goType
	for _, suffix := range model.Names(n.containers) {
		all = append(all, n.containers[suffix])
	}
	return all
}

// Defaults returns the fields that the environment can fill in.
func (n *named) Defaults() []*field {
	return slices.DeleteFunc(slices.Clone(n.Fields), func(f *field) bool { return f.Env == "" })
}

func fieldName(wire string, f *model.Field) string {
	if f.GoName != "" {
		return f.GoName
	}
	name := strings.TrimPrefix(wire, "$")
	return strings.ToUpper(name[:1]) + name[1:]
}

func importAlias(dir string) string {
	alias := strings.Map(keepAlphanumeric, dir)
	if alias[0] <= '9' {
		return "x" + alias
	}
	return alias
}

func keepAlphanumeric(r rune) rune {
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return r
	}
	return -1
}
