package monitor

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/kinds"
)

// DefaultNamespace is where an object with no namespace is taken to be.
const DefaultNamespace = "default"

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
func (o Object) Group() string {
	if group, _, ok := strings.Cut(o.APIVersion, "/"); ok && group != "core" {
		return group
	}
	return ""
}

// Token returns the type token of the object's kind, or of its Patch.
func (o Object) Token() string {
	if o.Patch {
		return kinds.Token(o.APIVersion, o.Kind+"Patch")
	}
	return kinds.Token(o.APIVersion, o.Kind)
}

// Is reports whether the object has the given namespace and name. An empty namespace equals "default".
func (o Object) Is(namespace, name string) bool {
	return o.Name == name && cmp.Or(o.Namespace, DefaultNamespace) == cmp.Or(namespace, DefaultNamespace)
}

// Path returns "namespace/name" or "name", or nothing when either is secret or unknown.
func (o Object) Path() string {
	id := []any{at(o.Fields, "metadata", "namespace"), at(o.Fields, "metadata", "name")}
	switch {
	case Contains[Secret](id) || Contains[Unknown](id):
		return ""
	case o.Namespace == "":
		return o.Name
	}
	return o.Namespace + "/" + o.Name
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

// typeOf returns what a token says of its objects, for requests that do not say it themselves.
func typeOf(token string) (apiVersion, kind string) {
	if builtin, ok := kinds.Builtin(token); ok {
		return builtin.APIVersion, builtin.Name
	}
	module, name, err := kinds.Parse(token)
	if err != nil {
		return "", ""
	}
	return kinds.APIVersion(module), name
}

// objectsOf returns the objects that r manages: none, one, or the items of a list.
func (m *Monitor) objectsOf(r *Resource) []Object {
	if !r.IsKubernetes() || r.Read {
		return nil
	}
	apiVersion, kind := typeOf(r.Type)
	fields, _ := rewrite(r.Inputs, asProviderSees).(map[string]any)
	return m.complete(r, r.Name, withType(fields, apiVersion, kind), false)
}

// asProviderSees drops null fields and turns references into IDs, as happens on the way to the provider.
func asProviderSees(v any) any {
	switch v := v.(type) {
	case map[string]any:
		maps.DeleteFunc(v, func(_ string, field any) bool { return field == nil })
	case Reference:
		if v.ID == nil {
			return v.URN
		}
		return v.ID
	}
	return v
}

// withType gives fields a plain apiVersion and kind, using the given ones where it has none.
func withType(fields map[string]any, apiVersion, kind string) map[string]any {
	if apiVersion = cmp.Or(text(fields, "apiVersion"), apiVersion); apiVersion != "" {
		fields["apiVersion"] = strings.TrimPrefix(apiVersion, "core/")
	}
	if kind = cmp.Or(text(fields, "kind"), kind); kind != "" {
		fields["kind"] = kind
	}
	return fields
}

// complete flattens lists, and fills in each object's name, namespace and secrecy.
func (m *Monitor) complete(r *Resource, name string, fields map[string]any, listed bool) []Object {
	o := identify(fields)
	o.Resource, o.Listed = r, listed
	o.Patch = !listed && strings.HasSuffix(r.Type, ":"+o.Kind+"Patch")
	if items, ok := o.items(); ok {
		var objects []Object
		for i, item := range items {
			item = withType(item, o.APIVersion, strings.TrimSuffix(o.Kind, "List"))
			objects = append(objects, m.complete(r, fmt.Sprintf("%s-%d", name, i), item, true)...)
		}
		return objects
	}

	o = o.withSecretData()
	if o.Name == "" && !o.Patch {
		o = o.withMetadata("name", stableName(name, o.Kind))
		o.Autonamed = o.Name != ""
	}
	if namespace := m.providerNamespace(r.Provider); namespace != nil && m.isNamespaced(o) {
		o = o.withMetadata("namespace", namespace)
	}
	return []Object{o}
}

// items returns the objects in a built-in list. If any is unknown or no map, the list
// stays whole, so that the fault is reported with its path.
func (o Object) items() ([]map[string]any, bool) {
	if builtin, _ := kinds.Builtin(o.Token()); !builtin.List && o.groupKind() != (groupKind{"", "List"}) {
		return nil, false
	}
	items, ok := Items(o.Fields["items"])
	if !ok {
		return nil, o.Fields["items"] == nil
	}
	objects := make([]map[string]any, len(items))
	for i, item := range items {
		if objects[i], ok = Fields(item); !ok {
			return nil, false
		}
	}
	return objects, true
}

// providerNamespace returns a provider's namespace setting, which may be secret or unknown, or nil.
func (m *Monitor) providerNamespace(provider *Resource) any {
	var namespace any = m.opts.Namespace
	if provider != nil {
		namespace = provider.Inputs["namespace"]
	}
	if Reveal(namespace) == "" {
		return nil
	}
	return namespace
}

// isNamespaced reports an object's scope. Like the provider, it takes an unfamiliar kind to be namespaced.
func (m *Monitor) isNamespaced(o Object) bool {
	if builtin, ok := kinds.Builtin(kinds.Token(o.APIVersion, o.Kind)); ok {
		return builtin.Namespaced
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	namespaced, known := m.namespaced[o.groupKind()]
	return namespaced || !known
}

// learnScopes notes the scope of each kind that the objects define.
func (m *Monitor) learnScopes(objects []Object) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, o := range objects {
		if o.isCRD() && !o.Patch {
			m.namespaced[o.definedKind()] = text(o.Fields, "spec", "scope") != "Cluster"
		}
	}
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// stableName turns a resource's name into one that the API server accepts for the kind.
// It takes the place of the provider's autoname, whose suffix is random.
func stableName(resourceName, kind string) string {
	name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(resourceName), "-"), "-")
	if name == "" || kind == "Service" && name[0] <= '9' {
		name = strings.TrimSuffix("x-"+name, "-")
	}
	limit := 63
	if kind == "CronJob" || kind == "StatefulSet" {
		limit = 52 // their controllers add 11 characters, and the result must fit a label
	}
	if len(name) > limit {
		sum := sha256.Sum256([]byte(resourceName))
		name = fmt.Sprintf("%s-%x", strings.TrimRight(name[:limit-9], "-"), sum[:4])
	}
	return name
}
