package object

import "github.com/lazyk8s/lazyk8s/internal/sdk/kinds"

// A Definition is what a CustomResourceDefinition says about its kind.
type Definition struct {
	GroupKind
	Namespaced bool
	// Versions are in the order of the CRD, and include those that are no longer served.
	Versions []Version
}

// A Version is one of a custom kind's versions.
type Version struct {
	Name            string
	Served, Storage bool
}

// DefinitionOf reads a CustomResourceDefinition, v1 or v1beta1. It returns false for any other object.
// It checks nothing: a field that is missing or has the wrong type counts as unset.
func DefinitionOf(fields map[string]any) (Definition, bool) {
	if IDOf(fields).GroupKind() != DefinitionKind {
		return Definition{}, false
	}
	spec := fields["spec"]
	d := Definition{
		GroupKind:  GroupKind{Text(spec, "group"), Text(spec, "names", "kind")},
		Namespaced: Text(spec, "scope") != "Cluster",
	}
	versions, _ := AsSlice(At(spec, "versions"))
	for _, version := range versions {
		if name := Text(version, "name"); name != "" {
			d.Versions = append(d.Versions, Version{name, At(version, "served") == true, At(version, "storage") == true})
		}
	}
	if only := Text(spec, "version"); only != "" && d.Versions == nil {
		d.Versions = []Version{{only, true, true}}
	}
	return d, true
}

// Definitions holds custom kinds by their group and kind.
type Definitions map[GroupKind]Definition

// Add notes the kind that an object defines, if it is a CustomResourceDefinition.
func (d Definitions) Add(fields map[string]any) {
	if definition, ok := DefinitionOf(fields); ok {
		d[definition.GroupKind] = definition
	}
}

// Scope reports whether an object's kind is namespaced. The answer is known only for the
// built-in kinds and those in d, which may be nil.
func (d Definitions) Scope(id ID) (namespaced, known bool) {
	if builtin, ok := kinds.Builtin(id.Token()); ok {
		return builtin.Namespaced, true
	}
	definition, known := d[id.GroupKind()]
	return definition.Namespaced, known
}
