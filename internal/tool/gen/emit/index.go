package emit

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// An Index holds the Go names and types that the generator gives to kinds and fields, for tools that
// write or describe Go code. It leaves out the Patch packages.
type Index struct {
	// Resources and Structs are in order of module, then of name. Structs includes each resource's Args.
	Resources []*Resource
	Structs   []*Struct

	byToken map[string]*Resource
	byRef   map[model.Type]*Struct
	aliases map[string]bool
}

// A Package is a Go package.
type Package struct {
	ImportPath, Name string
	// Alias is the name that people import it under, such as appsv1. No two packages of an Index share one.
	Alias string
}

// Pulumi is the package of the scalar input types.
var Pulumi = &Package{ImportPath: self.PulumiPackage, Name: "pulumi", Alias: "pulumi"}

// A Symbol is an exported Go name.
type Symbol struct {
	Package *Package
	Name    string
}

// String returns the name as a program writes it: appsv1.DeploymentArgs.
func (s Symbol) String() string { return s.Package.Alias + "." + s.Name }

// A Resource is a type with a constructor: a Kubernetes kind, or one of the plugin's own, such as a Helm release.
type Resource struct {
	Token string
	// APIVersion and Kind are as in a manifest. They are empty for the plugin's own resources, and Facts is nil.
	APIVersion, Kind string
	Facts            *model.Kind
	// List marks a kind that holds several objects, such as PodList.
	List bool
	// Type is appsv1.Deployment, and Constructor is appsv1.NewDeployment.
	Type, Constructor Symbol
	// Args holds what the constructor takes, by pointer. It has no status when the server writes that.
	Args *Struct
	// Object is a kind as other types embed it, with its status. It is nil for the plugin's own resources.
	Object *Struct
}

// A Struct is an Args type.
type Struct struct {
	// Symbol is appsv1.DeploymentSpecArgs.
	Symbol
	// Module and Object name it in the model: "apps/v1" and "DeploymentSpec".
	Module, Object string
	// Doc is the description from a CRD, or from our own notes on the plugin's resources.
	Doc string
	// Since is as in the model.
	Since string
	// Fields are in order of their wire names.
	Fields []*Field
	// Open means that undeclared fields go in a further field, OtherFields, which is a pulumi.Map.
	Open bool
	// FromMap is the function that reads the map of an open nested object. It is unset for any other struct.
	FromMap Symbol
	// Plugin marks a type of the plugin's own resources.
	Plugin bool
}

// A Field is a field of an Args type. The constructor sets one that has a Const.
type Field struct {
	*model.Field
	// Name is the Go name, and Key is the name in a manifest.
	Name, Key string
	// Input is the field's declared type, such as pulumi.IntPtrInput.
	Input Symbol
	Value *Value
	// Example says in a few words what to write, for people: "pulumi.Int(...)".
	Example string
	// DeclaredArgs is set where Value is or holds the pulumi.Map of an open object. Its ToMap method gives that map.
	DeclaredArgs *Struct
}

// A Value says what to write where an input is expected.
type Value struct {
	Shape Shape
	// Symbol is the type of the literal or conversion: pulumi.Int, pulumi.StringMap, corev1.ContainerArray or
	// corev1.ContainerArgs. It is pulumi.Any for an untyped value, where any other input will do too.
	Symbol Symbol
	// Scalar is set for ScalarShape. Write model.IntOrString as pulumi.Int or pulumi.String.
	Scalar model.Type
	// Struct is set for StructShape. Its literal is accepted with or without &, also in an optional field.
	Struct *Struct
	// Elem is set for ArrayShape and MapShape.
	Elem *Value
}

// A Shape is the outermost form of a value.
type Shape int

// The shapes.
const (
	ScalarShape Shape = iota
	StructShape
	ArrayShape
	MapShape
)

// NewIndex returns the index of the built-in API.
func NewIndex(builtIn model.API) (*Index, error) {
	empty := &Index{byToken: map[string]*Resource{}, byRef: map[model.Type]*Struct{}, aliases: map[string]bool{}}
	return empty.With(builtIn, self.Module)
}

// With returns a copy of the index that also has the model of some CRDs, as generated below importRoot.
func (x *Index) With(api model.API, importRoot string) (*Index, error) {
	p, err := newPlan(api, importRoot, false)
	if err != nil {
		return nil, err
	}
	x = &Index{slices.Clone(x.Resources), slices.Clone(x.Structs), maps.Clone(x.byToken), maps.Clone(x.byRef), maps.Clone(x.aliases)}
	// Fields refer to structs of any package, so all structs are named before any gets its fields.
	planned := map[*Struct][]*field{}
	for _, pkg := range p.packages {
		public := &Package{ImportPath: pkg.importPath, Name: pkg.Name, Alias: x.ClaimAlias(pkg.dir)}
		add := func(name, object, doc string, fields []*field) *Struct {
			s := &Struct{Symbol: Symbol{public, name + "Args"}, Module: pkg.Module.Name, Object: object, Doc: doc, Plugin: pkg.Module.Plugin}
			if declared := pkg.Module.Objects[object]; declared != nil {
				s.Since = declared.Since
			}
			x.Structs, planned[s] = append(x.Structs, s), fields
			return s
		}
		for _, n := range pkg.Structs {
			s := add(n.Name, n.objectName, n.object.Doc, n.Fields)
			if x.byRef[n.ref()] = s; n.object.Open {
				s.Open, s.FromMap = true, Symbol{public, n.FromMap()}
			}
		}
		for _, r := range pkg.Resources {
			entry := &Resource{Token: r.Token, Type: Symbol{public, r.Name}, Constructor: Symbol{public, "New" + r.Name}}
			entry.Args = add(r.Name, r.Name, "", r.Inputs)
			entry.Args.Open = r.Open
			if r.Plain != nil {
				object := r.Plain.object
				entry.APIVersion, entry.Kind = kinds.APIVersion(pkg.Module.Name), cmp.Or(object.Kind.Name, r.Name)
				entry.Facts, entry.List = object.Kind, object.List
				entry.Object, entry.Args.Doc = x.byRef[r.Plain.ref()], object.Doc
			} else {
				entry.Args.Doc = pkg.Module.Resources[r.Name].Doc
			}
			x.Resources, x.byToken[r.Token] = append(x.Resources, entry), entry
		}
	}
	for s, fields := range planned {
		for _, f := range fields {
			s.Fields = append(s.Fields, &Field{
				Field: f.Field, Name: f.Name, Key: cmp.Or(f.JSON, f.Wire),
				Input: x.symbol(f.GoType, "Input"), Value: x.value(f.GoType.required(), f.Type.Leaf()), DeclaredArgs: x.byRef[f.Declared],
				Example: f.example(func(t goType) string { return x.symbol(t, "").String() }),
			})
		}
	}
	return x, nil
}

// Kind returns the resource for a manifest's apiVersion and kind, or nil if there is none.
func (x *Index) Kind(apiVersion, kind string) *Resource {
	if r := x.byToken[kinds.Token(apiVersion, kind)]; r != nil && r.APIVersion == apiVersion {
		return r
	}
	return nil
}

// Field returns the field that has the given name in a manifest, or nil if there is none.
func (s *Struct) Field(key string) *Field {
	if i := slices.IndexFunc(s.Fields, func(f *Field) bool { return f.Key == key }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

// Leaf returns the value inside all of v's arrays and maps.
func (v *Value) Leaf() *Value {
	for v.Elem != nil {
		v = v.Elem
	}
	return v
}

// ClaimAlias returns an unused alias for the package in the folder GROUP/VERSION. It joins the
// group's first label to the version, and adds further labels while that name is taken.
func (x *Index) ClaimAlias(dir string) string {
	group, version, _ := strings.Cut(dir, "/")
	labels := strings.Split(group, ".")
	var alias string
	for n := 1; alias == "" || x.aliases[alias]; n++ {
		if n > len(labels) {
			alias += "_"
		} else {
			alias = importAlias(path.Join(strings.Join(labels[:n], "."), version))
		}
	}
	x.aliases[alias] = true
	return alias
}

func (x *Index) symbol(t goType, suffix string) Symbol {
	suffix = strings.Join(t.layers, "") + suffix
	if t.named == nil {
		return Symbol{Pulumi, t.scalar.stem + suffix}
	}
	return Symbol{x.byRef[t.named.ref()].Package, t.named.Name + suffix}
}

func (x *Index) value(t goType, leaf model.Type) *Value {
	switch {
	case len(t.layers) > 0 && t.IsMap():
		return &Value{Shape: MapShape, Symbol: x.symbol(t, ""), Elem: x.value(t.Elem(), leaf)}
	case len(t.layers) > 0:
		return &Value{Shape: ArrayShape, Symbol: x.symbol(t, ""), Elem: x.value(t.Elem(), leaf)}
	case t.named != nil:
		s := x.byRef[t.named.ref()]
		return &Value{Shape: StructShape, Symbol: s.Symbol, Struct: s}
	case t.scalar != anyScalar:
		return &Value{Symbol: x.symbol(t, ""), Scalar: leaf}
	case leaf == model.IntOrString && !t.truncated:
		return &Value{Symbol: Symbol{Pulumi, "Any"}, Scalar: leaf}
	}
	return &Value{Symbol: Symbol{Pulumi, "Any"}, Scalar: model.Any}
}
