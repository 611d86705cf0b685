package upstream

import (
	"cmp"
	"fmt"
	"go/ast"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

const (
	apiModule = "k8s.io/api"
	metaPath  = "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// wireTypes are the Go types whose JSON is not what their declaration suggests.
var wireTypes = map[string]model.Type{
	"string": model.String, "bool": model.Bool, "float64": model.Float,
	"int": model.Int, "int32": model.Int, "int64": model.Int,
	metaPath + ".Time":      model.String,
	metaPath + ".MicroTime": model.String,
	metaPath + ".Duration":  model.String,
	metaPath + ".FieldsV1":  model.Any,

	"k8s.io/apimachinery/pkg/api/resource.Quantity":   model.String,
	"k8s.io/apimachinery/pkg/runtime.RawExtension":    model.Any,
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": model.IntOrString,
}

// internalGroups have clients in k8s.io/api, but the provider does not serve them.
var internalGroups = []string{"apiserverinternal", "imagepolicy"}

// releaseMerger walks from the kinds that a release serves to every type they use.
type releaseMerger struct {
	Release
	addOnly  bool
	api      model.API
	packages map[string]*goPackage
	merged   map[*goType]bool
}

func mergeRelease(api model.API, release Release, addOnly bool, found encodings) error {
	dirs, err := fs.Glob(release.Modules[apiModule], "*/v[0-9]*")
	if err != nil {
		return err
	}
	m := &releaseMerger{release, addOnly, api, map[string]*goPackage{}, map[*goType]bool{}}
	for _, dir := range dirs {
		if slices.Contains(internalGroups, path.Dir(dir)) {
			continue
		}
		pkg, err := m.load(path.Join(apiModule, dir))
		if err != nil {
			return err
		}
		found.add(pkg)
		for _, name := range model.Names(pkg.types) {
			if err := m.mergeRoot(pkg.types[name]); err != nil {
				return fmt.Errorf("%s.%s: %w", pkg.path, name, err)
			}
		}
	}
	return nil
}

func (m *releaseMerger) load(importPath string) (*goPackage, error) {
	if pkg := m.packages[importPath]; pkg != nil {
		return pkg, nil
	}
	for module, files := range m.Modules {
		if dir, ok := strings.CutPrefix(importPath, module+"/"); ok {
			pkg, err := parsePackage(files, dir, importPath, func(name string) bool { return !strings.HasSuffix(name, ".pb.go") })
			m.packages[importPath] = pkg
			return pkg, err
		}
	}
	return nil, fmt.Errorf("no source for package %s", importPath)
}

func (pkg *goPackage) module() string {
	if pkg.path == metaPath {
		return "meta/v1"
	}
	return cmp.Or(strings.Join(pkg.constants["GroupName"], ""), "core") + "/" + path.Base(pkg.path)
}

// mergeRoot merges a type that the API server takes or returns as a whole.
func (m *releaseMerger) mergeRoot(t *goType) error {
	var known *model.Object
	if module := m.api[t.pkg.module()]; module != nil {
		known = module.Objects[t.name]
	}
	_, hasLifecycle := t.pkg.lifecycle[t.name+".Introduced"]
	if !t.has("genclient") && (known == nil || !hasLifecycle) {
		return nil
	}
	list := t.pkg.types[t.name+"List"]
	// k8s.io/api keeps the types of versions that are no longer served. Only
	// their lifecycle is news.
	if m.serves(t) {
		if err := m.mergeObject(t); err != nil {
			return err
		}
		if list != nil && t.has("genclient") {
			if err := m.mergeObject(list); err != nil {
				return err
			}
			objects := m.api[t.pkg.module()].Objects
			objects[list.name].List = true
			for _, object := range []*model.Object{objects[t.name], objects[list.name]} {
				// Making a kind of a known type would rename its Go struct.
				if !m.addOnly || object.Since == m.name() {
					object.Kind = cmp.Or(object.Kind, &model.Kind{})
				}
			}
		}
	}
	if module := m.api[t.pkg.module()]; module != nil && module.Objects[t.name] != nil && module.Objects[t.name].Kind != nil {
		mergeObject(module, t.name, &model.Object{Kind: t.kind()})
	}
	return nil
}

func (m *releaseMerger) serves(t *goType) bool {
	removed := t.pkg.lifecycle[t.name+".Removed"]
	if len(removed) != 2 {
		return true
	}
	minor, err := strconv.Atoi(removed[1])
	return err == nil && m.Minor < minor
}

func (t *goType) kind() *model.Kind {
	kind := &model.Kind{
		Deprecated: strings.Join(t.pkg.lifecycle[t.name+".Deprecated"], "."),
		Removed:    strings.Join(t.pkg.lifecycle[t.name+".Removed"], "."),
	}
	if gvk := t.pkg.lifecycle[t.name+".Replacement"]; len(gvk) == 3 {
		kind.Replacement = path.Join(gvk[0], gvk[1]) + " " + gvk[2]
	}
	if t.has("genclient:nonNamespaced") {
		kind.Scope = model.Cluster
	} else if t.has("genclient") {
		kind.Scope = model.Namespaced
	}
	return kind
}

func (m *releaseMerger) mergeObject(t *goType) error {
	if m.merged[t] {
		return nil
	}
	m.merged[t] = true
	fields := model.Fields{}
	if err := m.addFields(fields, t); err != nil {
		return err
	}
	module := m.api.Module(t.pkg.module())
	object := &model.Object{Fields: fields}
	switch old := module.Objects[t.name]; {
	case m.addOnly && old == nil:
		object.Since = m.name()
	case m.addOnly:
		if err := m.keepGoTypes(fields, old.Fields); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	case old != nil:
		keepRequired(fields, old.Fields)
	}
	mergeObject(module, t.name, object)
	return nil
}

// keepRequired follows the provider, where a release that requires none of an
// object's fields leaves the older requirements standing. Go types depend on it.
func keepRequired(newer, older model.Fields) {
	for _, field := range newer {
		if field.Required {
			return
		}
	}
	for wire, field := range newer {
		field.Required = older[wire] != nil && older[wire].Required
	}
}

func (m *releaseMerger) addFields(fields model.Fields, t *goType) error {
	declaration, ok := t.expr.(*ast.StructType)
	if !ok {
		return fmt.Errorf("%s is not a struct", t.name)
	}
	for _, f := range declaration.Fields.List {
		wire, options := jsonTag(f)
		var err error
		switch {
		case wire == "" && f.Names == nil:
			var embedded *goType
			if embedded, err = m.resolve(t, f.Type); err == nil {
				err = m.addFields(fields, embedded)
			}
		case wire != "" && wire != "-":
			field := &model.Field{Required: isRequired(markersOf(f.Doc), options)}
			field.Type, field.Allowed, err = m.typeOf(t, f.Type)
			fields[wire] = field
		}
		if err != nil {
			return fmt.Errorf("%s.%s: %w", t.name, wire, err)
		}
	}
	return nil
}

// isRequired follows the rule by which Kubernetes writes its OpenAPI document.
func isRequired(markers []string, jsonOptions string) bool {
	if slices.Contains(markers, "required") {
		return true
	}
	return !slices.Contains(markers, "optional") && !strings.Contains(jsonOptions, "omitempty")
}

func (m *releaseMerger) typeOf(in *goType, expr ast.Expr) (_ model.Type, allowed []string, _ error) {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return m.typeOf(in, expr.X)
	case *ast.ArrayType:
		if identifier(expr.Elt) == "byte" {
			return model.String, nil, nil
		}
		elem, allowed, err := m.typeOf(in, expr.Elt)
		return model.ArrayOf(elem), allowed, err
	case *ast.MapType:
		elem, allowed, err := m.typeOf(in, expr.Value)
		return model.MapOf(elem), allowed, err
	}
	if scalar, ok := wireTypes[identifier(expr)]; ok {
		return scalar, nil, nil
	}
	t, err := m.resolve(in, expr)
	if err != nil {
		return "", nil, err
	}
	if scalar, ok := wireTypes[t.pkg.path+"."+t.name]; ok {
		return scalar, nil, nil
	}
	if _, ok := t.expr.(*ast.StructType); ok {
		return model.RefTo(t.pkg.module(), t.name), nil, m.mergeObject(t)
	}
	underlying, allowed, err := m.typeOf(t, t.expr)
	if t.has("enum") || t.has("k8s:enum") {
		allowed = slices.Compact(slices.Sorted(slices.Values(t.pkg.constants[t.name])))
	}
	return underlying, allowed, err
}

// resolve finds the declaration of a type that another one names.
func (m *releaseMerger) resolve(in *goType, expr ast.Expr) (*goType, error) {
	pkg, name := in.pkg, identifier(expr)
	if qualified, ok := expr.(*ast.SelectorExpr); ok {
		var err error
		if pkg, err = m.load(in.imports[identifier(qualified.X)]); err != nil {
			return nil, err
		}
		name = qualified.Sel.Name
	}
	switch t := pkg.types[name]; {
	case t == nil:
		return nil, fmt.Errorf("%s declares no type %q", pkg.path, name)
	case t.alias:
		return m.resolve(t, t.expr)
	default:
		return t, nil
	}
}
