package object

import (
	"cmp"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// A GroupKind is a kind in any of its versions. The core group is "".
type GroupKind struct{ Group, Kind string }

// The kinds that have rules of their own.
var (
	NamespaceKind  = GroupKind{"", "Namespace"}
	SecretKind     = GroupKind{"", "Secret"}
	DefinitionKind = GroupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}
)

// String returns the kind as kubectl writes it: "Deployment.apps", or "Service".
func (k GroupKind) String() string {
	if k.Group == "" {
		return k.Kind
	}
	return k.Kind + "." + k.Group
}

// An ID names an object as it was written. To tell whether two name the same object, compare their keys.
type ID struct{ APIVersion, Kind, Namespace, Name string }

// IDOf reads an object's ID. A field that is missing or is not a string gives "".
func IDOf(fields map[string]any) ID {
	return ID{Text(fields, "apiVersion"), Text(fields, "kind"), Text(fields, "metadata", "namespace"), Text(fields, "metadata", "name")}
}

// Group returns the API group, which is "" for the core group.
func (id ID) Group() string { return kinds.Group(id.APIVersion) }

// GroupKind returns the kind without its version.
func (id ID) GroupKind() GroupKind { return GroupKind{id.Group(), id.Kind} }

// Token returns the Pulumi type token of the kind.
func (id ID) Token() string { return kinds.Token(id.APIVersion, id.Kind) }

// Path returns "namespace/name", or the name alone if there is no namespace.
func (id ID) Path() string { return kinds.Path(id.Namespace, id.Name) }

// String returns the form that messages use: "Service shop/web".
func (id ID) String() string { return id.Kind + " " + id.Path() }

// Is reports whether the object has this namespace and name. No namespace is the same as "default".
func (id ID) Is(namespace, name string) bool {
	return id.Name == name && kinds.Namespace(id.Namespace) == kinds.Namespace(namespace)
}

// A Key is equal for two IDs that name the same object in one cluster.
type Key struct {
	GroupKind
	Namespace, Name string
}

// Key leaves out the version, and takes no namespace to be "default".
func (id ID) Key() Key { return Key{id.GroupKind(), kinds.Namespace(id.Namespace), id.Name} }

// Compare orders objects by kind, group, namespace and name.
func Compare(a, b ID) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Group(), b.Group()), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}
