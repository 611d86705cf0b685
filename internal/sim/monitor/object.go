package monitor

import (
	"fmt"
	"maps"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// An Object is a Kubernetes object as the provider would send it to a cluster.
type Object struct {
	// Namespace and Name are empty when unset or unknown, and may be secret: print the Object instead.
	APIVersion, Kind, Namespace, Name string
	// Fields holds the whole object, without null fields.
	Fields map[string]any
	// Patch is true for a change to an object that the program does not own.
	Patch bool
	// Autonamed is true when the program gave no name, and Name comes from the resource's.
	Autonamed bool
	// Listed is true for an item of a List resource.
	Listed   bool
	Resource *Resource
}

type groupKind struct{ group, kind string }

// identify returns the object with the given fields.
func identify(fields map[string]any) Object {
	return Object{
		APIVersion: text(fields, "apiVersion"),
		Kind:       text(fields, "kind"),
		Namespace:  text(fields, "metadata", "namespace"),
		Name:       text(fields, "metadata", "name"),
		Fields:     fields,
	}
}

// Group returns the object's API group, which is empty for the core group.
func (o Object) Group() string { return kinds.Group(o.APIVersion) }

// Token returns the type token of the object's kind, or of its Patch.
func (o Object) Token() string {
	if o.Patch {
		return kinds.Token(o.APIVersion, o.Kind+"Patch")
	}
	return kinds.Token(o.APIVersion, o.Kind)
}

// Is reports whether the object has the given namespace and name. An empty namespace equals "default".
func (o Object) Is(namespace, name string) bool {
	return o.Name == name && kinds.Namespace(o.Namespace) == kinds.Namespace(namespace)
}

// Path returns "namespace/name" or "name", or nothing when either is secret or unknown.
func (o Object) Path() string {
	id := []any{at(o.Fields, "metadata", "namespace"), at(o.Fields, "metadata", "name")}
	if Contains[Secret](id) || Contains[Unknown](id) {
		return ""
	}
	return kinds.Path(o.Namespace, o.Name)
}

// String names the object without showing a secret.
func (o Object) String() string {
	kind := o.Kind
	if o.Patch {
		kind += " patch"
	}
	if path := o.Path(); path != "" || o.Resource == nil {
		return fmt.Sprintf("%s %q", kind, path)
	}
	return fmt.Sprintf("%s of resource %q", kind, o.Resource.Name)
}

// HoldsSecretData reports whether the top-level field is one that Kubernetes treats as secret.
func (o Object) HoldsSecretData(field string) bool {
	return o.groupKind() == groupKind{"", "Secret"} && (field == "data" || field == "stringData")
}

// withSecretData returns the object with those fields marked, whether or not the program marked them.
func (o Object) withSecretData() Object {
	o.Fields = maps.Clone(o.Fields)
	for key, field := range o.Fields {
		if o.HoldsSecretData(key) {
			o.Fields[key] = conceal(field)
		}
	}
	return o
}

func (o Object) groupKind() groupKind { return groupKind{o.Group(), o.Kind} }

func (o Object) isCRD() bool {
	return o.groupKind() == groupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}
}

// definedKind returns the kind that a CRD defines.
func (o Object) definedKind() groupKind {
	return groupKind{text(o.Fields, "spec", "group"), text(o.Fields, "spec", "names", "kind")}
}

// withMetadata returns the object with a metadata field set, unless that has a value or may have one.
func (o Object) withMetadata(key string, value any) Object {
	metadata, isMap := Fields(o.Fields["metadata"])
	if !isMap {
		if o.Fields["metadata"] != nil {
			return o
		}
		metadata = map[string]any{}
	}
	if old := Reveal(metadata[key]); old != nil && old != "" {
		return o
	}
	metadata[key] = value
	o.Fields = maps.Clone(o.Fields)
	o.Fields["metadata"] = metadata
	o.Namespace, o.Name = text(metadata, "namespace"), text(metadata, "name")
	return o
}
