package provider

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// An Object is a Kubernetes object as the provider would send it to a cluster.
type Object struct {
	// The namespace and name are empty when unset or unknown. They may be secret, so print the Object instead.
	object.ID
	// Fields holds the whole object, as package value describes.
	Fields map[string]any
	// Resource has the URN, the aliases and the dependencies.
	Resource *engine.Resource
	// Provider names the object's provider, and so its cluster. Each provider of a program has its own
	// name here, which is [DefaultProvider] or, unless that is taken, the name of the provider's resource.
	Provider string
	// Source is the manifest's file and line or the chart's template, if the object came from one.
	Source manifest.Position
	// Patch is true for a change to an object that the program does not own.
	Patch bool
	// Autonamed is true when the program gave no name, and the real name would have a random part that Name lacks.
	Autonamed bool
	// Listed is true for an item of a List resource.
	Listed bool
	// ClientSide is true if the object is not sent with server-side apply.
	ClientSide bool

	secretKeys bool // the keys of a Secret's data may be made from a secret
	shared     bool // a hook or a CRD of a Release
	unnamed    bool // the provider chose the name, with a random part or not
}

// identify returns the object with the given fields.
func identify(fields map[string]any) Object { return Object{}.WithFields(fields) }

// WithFields returns the object with other fields, and the identity that they give.
func (o Object) WithFields(fields map[string]any) Object {
	o.ID, o.Fields = object.IDOf(fields), fields
	return o
}

// Position returns the best place to point a user to: the object's source, or else its line of Go.
func (o Object) Position() manifest.Position {
	if o.Source.Source == "" && o.Resource != nil {
		return o.Resource.Position
	}
	return o.Source
}

// Token returns the type token of the object's kind, or of its Patch.
func (o Object) Token() string {
	if o.Patch {
		return kinds.Token(o.APIVersion, o.Kind+"Patch")
	}
	return o.ID.Token()
}

// Path returns "namespace/name" or "name", or nothing when either is secret or unknown.
func (o Object) Path() string {
	id := []any{value.At(o.Fields, "metadata", "namespace"), value.At(o.Fields, "metadata", "name")}
	if value.Contains[value.Secret](id) || value.Contains[value.Unknown](id) || o.Name == "" {
		return ""
	}
	return o.ID.Path()
}

// String names the object without showing a secret: "Service shop/web".
func (o Object) String() string {
	kind := o.Kind
	if o.Patch {
		kind += " patch"
	}
	if path := o.Path(); path != "" {
		return kind + " " + path
	} else if o.Resource != nil {
		return fmt.Sprintf("%s of resource %q", kind, o.Resource.ShownName())
	}
	return kind
}

// HoldsSecretData reports whether the top-level field is one that is always secret in the object's kind.
func (o Object) HoldsSecretData(field string) bool {
	return slices.Contains(object.SecretFields(o.GroupKind()), field)
}

// Shown returns the fields to print: those of a Secret have the keys of its data in clear, unless they are secret too.
func (o Object) Shown() map[string]any {
	fields := maps.Clone(o.Fields)
	for key, field := range fields {
		if data, ok := value.Fields(field); ok && o.HoldsSecretData(key) && !o.secretKeys {
			fields[key] = data
		}
	}
	return fields
}

// NoteSecretKeys hides the keys of a Secret's data, unless a run that never saw the secrets made them all in twin.
func (o *Object) NoteSecretKeys(twin map[string]any) {
	for _, field := range object.SecretFields(o.GroupKind()) {
		own, _ := value.Fields(o.Fields[field])
		others, _ := value.Fields(twin[field])
		for key := range own {
			_, found := others[key]
			o.secretKeys = o.secretKeys || !found
		}
	}
}

// WithSecretData returns an object's fields with those marked that are always secret in its kind.
func WithSecretData(fields map[string]any) map[string]any {
	return identify(fields).withSecretData().Fields
}

// withSecretData returns the object with those fields marked, whether or not the program marked them.
func (o Object) withSecretData() Object {
	o.Fields = maps.Clone(o.Fields)
	for key, field := range o.Fields {
		if o.HoldsSecretData(key) {
			o.Fields[key] = value.Conceal(field)
		}
	}
	if applied := object.At(o.Fields, "metadata", "annotations", object.LastApplied); applied != nil && o.HoldsSecretData("data") {
		o.Fields = value.MergeFields(o.Fields, value.Nest(value.Conceal(applied), "metadata", "annotations", object.LastApplied))
	}
	return o
}

// withMetadata returns the object with a metadata field set, unless that has a value or may have one.
func (o Object) withMetadata(key string, v any) Object {
	metadata, isMap := value.Fields(o.Fields["metadata"])
	if !isMap {
		if o.Fields["metadata"] != nil {
			return o
		}
		metadata = map[string]any{}
	}
	if isSet(metadata[key]) {
		return o
	}
	metadata[key] = v
	fields := maps.Clone(o.Fields)
	fields["metadata"] = metadata
	return o.WithFields(fields)
}

// isSet reports whether a string field has a value, which may be unknown.
func isSet(field any) bool {
	field = object.At(field)
	return field != nil && field != ""
}
