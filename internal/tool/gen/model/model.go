// Package model describes an API as facts: names, types, required fields,
// enums, aliases, scope and lifecycle. Importers fill it in and package emit
// turns it into Go. It treats built-in kinds and users' CRDs alike.
package model

import (
	"maps"
	"slices"
	"strings"
)

// API holds modules by name. A name is the middle part of a Pulumi type token:
// "apps/v1", "core/v1", "storage.k8s.io/v1".
type API map[string]*Module

// Module returns the named module, adding an empty one if there is none.
func (api API) Module(name string) *Module {
	if api[name] == nil {
		api[name] = &Module{Name: name, Dir: DefaultDir(name), Objects: map[string]*Object{}}
	}
	return api[name]
}

// Object returns the object at the leaf of a type, or nil if there is none.
func (api API) Object(t Type) *Object {
	if module, name, ok := t.Ref(); ok && api[module] != nil {
		return api[module].Objects[name]
	}
	return nil
}

// WithoutAdditions returns the API that the official SDK has: all that is not marked with Since.
// The result shares its kinds and fields with api.
func (api API) WithoutAdditions() API {
	result := API{}
	for name, module := range api {
		kept := *module
		kept.Objects = map[string]*Object{}
		for objectName, object := range module.Objects {
			if object.Since == "" {
				older := *object
				older.Fields = maps.Clone(object.Fields)
				maps.DeleteFunc(older.Fields, func(_ string, f *Field) bool { return f.Since != "" })
				kept.Objects[objectName] = &older
			}
		}
		if len(kept.Objects) > 0 || kept.Plugin {
			result[name] = &kept
		}
	}
	return result
}

// A Module is one API group version, or one family of the plugin's own resources.
type Module struct {
	Name string `yaml:"name"`
	// Dir is the Go package's folder below the output root, with slashes.
	Dir string `yaml:"dir"`
	// Package is the Go package's name, when it is not that of its folder.
	Package string `yaml:"package,omitempty"`
	// Plugin marks a module of the plugin's own, such as Helm. It has no Patch
	// twins, and its package has hand-written files too.
	Plugin bool `yaml:"plugin,omitempty"`
	// Objects, Enums and Resources are keyed by Go name.
	Objects   map[string]*Object   `yaml:"objects,omitempty"`
	Enums     map[string][]string  `yaml:"enums,omitempty"`
	Resources map[string]*Resource `yaml:"resources,omitempty"`
	// Config holds the stack settings that the plugin reads.
	Config Fields `yaml:"config,omitempty"`
}

// An Object is a type with named fields.
type Object struct {
	// Doc is the author's description, as plain text. Built-in Kubernetes types have none.
	Doc string `yaml:"doc,omitempty"`
	// Since is the Kubernetes release that added the object, if the official SDK does not have it.
	Since string `yaml:"since,omitempty"`
	// Kind is set when the object can be a resource.
	Kind *Kind `yaml:"kind,omitempty"`
	// Open marks a nested object that keeps unknown fields beside its own. See Field.Declared.
	Open bool `yaml:"open,omitempty"`
	// List marks a collection of objects. It has no Patch twin.
	List   bool   `yaml:"list,omitempty"`
	Fields Fields `yaml:"fields,omitempty"`
}

// Kind holds the facts about an object that the API server stores.
type Kind struct {
	// Name is the kind on the wire, when it differs from the object's Go name.
	Name string `yaml:"name,omitempty"`
	// OtherNames holds a CRD's plural, singular and short names.
	OtherNames []string `yaml:"otherNames,omitempty,flow"`
	Scope      Scope    `yaml:"scope,omitempty"`
	// Open marks a kind whose objects may have top-level fields beside the known ones.
	Open bool `yaml:"open,omitempty"`
	// WritableStatus marks a kind whose status is written with the rest of the object.
	WritableStatus bool `yaml:"writableStatus,omitempty"`
	// Aliases names the other modules that serve the same kind.
	Aliases []string `yaml:"aliases,omitempty,flow"`
	// Deprecated and Removed are Kubernetes releases, such as "1.22".
	Deprecated string `yaml:"deprecated,omitempty"`
	Removed    string `yaml:"removed,omitempty"`
	// Replacement is the apiVersion and kind to use instead.
	Replacement string `yaml:"replacement,omitempty"`
	// Warning is the deprecation notice of a CRD, which knows no releases.
	Warning string `yaml:"warning,omitempty"`
}

// Scope says whether a kind's objects live in a namespace.
type Scope string

// The scopes. A List has none.
const (
	Namespaced Scope = "Namespaced"
	Cluster    Scope = "Cluster"
)

// A Resource belongs to the plugin rather than to the API server.
type Resource struct {
	Doc     string `yaml:"doc,omitempty"`
	Form    Form   `yaml:"form"`
	Inputs  Fields `yaml:"inputs,omitempty"`
	Outputs Fields `yaml:"outputs,omitempty"`
}

// Form says how a resource is registered with the engine.
type Form string

// The forms of resource.
const (
	Custom    Form = "custom"
	Component Form = "component"
	Provider  Form = "provider"
)

// Fields holds fields by their name on the wire.
type Fields map[string]*Field

// A Field is one property of an object or a resource.
type Field struct {
	Type Type `yaml:"type"`
	// Declared refers to an open object, when Type is or holds the map[string]any that stands for it.
	Declared Type `yaml:"declared,omitempty"`
	Required bool `yaml:"required,omitempty"`
	Secret   bool `yaml:"secret,omitempty"`
	// Quantity marks strings for which Kubernetes accepts a number too, as in "cpu: 1".
	Quantity bool `yaml:"quantity,omitempty"`
	// OmitsZero marks a scalar whose zero value Kubernetes takes for no value, as in "readOnly: false".
	OmitsZero bool `yaml:"omitsZero,omitempty"`
	// Const is the value that a constructor always sends.
	Const string `yaml:"const,omitempty"`
	// Env names the environment variable that gives a default.
	Env     string   `yaml:"env,omitempty"`
	Allowed []string `yaml:"allowed,omitempty"`
	// JSON is the field's name in Kubernetes, when the plugin takes it under another.
	JSON string `yaml:"json,omitempty"`
	// GoName replaces the name that would be derived from the wire name.
	GoName string `yaml:"goName,omitempty"`
	// Since is as in Object. It is set only where the field is newer than its object.
	Since string `yaml:"since,omitempty"`
	// Doc is as in Object.
	Doc string `yaml:"doc,omitempty"`
}

// DefaultDir returns the folder of a module that does not choose one: the
// group's first label, then the version.
func DefaultDir(module string) string {
	group, version, versioned := strings.Cut(module, "/")
	label, _, _ := strings.Cut(group, ".")
	if !versioned {
		return label
	}
	return label + "/" + version
}

// Names returns a map's keys in order, which keeps every stage deterministic.
func Names[M ~map[string]V, V any](m M) []string {
	return slices.Sorted(maps.Keys(m))
}
