package provider

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// This file turns a resource into objects, as the real provider's Check method does.

// objectsOf returns the objects that r manages: one, or the items of a list.
func (k *Kubernetes) objectsOf(r *engine.Resource) ([]Object, error) {
	apiVersion, kind := typeOf(r.Type)
	fields, _ := value.Rewrite(r.Inputs, asProviderSees).(map[string]any)
	objects, err := k.complete(r, r.Name, withType(fields, apiVersion, kind), false)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r, err)
	}
	return objects, nil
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

// Pulumi's schema spells these keys of a CRD with underscores. The provider restores them in every object.
var dashedKeys = []string{
	"x-kubernetes-embedded-resource", "x-kubernetes-int-or-string", "x-kubernetes-list-map-keys", "x-kubernetes-list-type",
	"x-kubernetes-map-type", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-validations",
}

// withUnderscoredKeys returns v with the x-kubernetes keys spelt with underscores, as the SDK's types have them.
func withUnderscoredKeys(v any) any {
	return value.Rewrite(v, func(v any) any { return renameKeys(v, "-", "_") })
}

// renameKeys changes the separator in the dashedKeys of a map that the caller owns.
func renameKeys(v any, from, to string) any {
	fields, _ := v.(map[string]any)
	for key, field := range fields {
		if !strings.HasPrefix(key, "x"+from) {
			continue
		}
		for _, dashed := range dashedKeys {
			if key == strings.ReplaceAll(dashed, "-", from) {
				delete(fields, key)
				fields[strings.ReplaceAll(key, from, to)] = field
			}
		}
	}
	return v
}

// asProviderSees turns a reference into an ID, and gives the keys of a map their Kubernetes spelling.
func asProviderSees(v any) any {
	if reference, ok := v.(value.Reference); ok {
		if reference.ID == nil {
			return reference.URN
		}
		return reference.ID
	}
	return renameKeys(v, "_", "-")
}

// withType gives fields a plain apiVersion and kind, using the given ones where it has none.
func withType(fields map[string]any, apiVersion, kind string) map[string]any {
	if apiVersion = cmp.Or(value.Text(fields, "apiVersion"), apiVersion); apiVersion != "" {
		fields["apiVersion"] = strings.TrimPrefix(apiVersion, "core/")
	}
	if kind = cmp.Or(value.Text(fields, "kind"), kind); kind != "" {
		fields["kind"] = kind
	}
	return fields
}

// complete flattens lists, and fills in each object's name, namespace and secrecy.
func (k *Kubernetes) complete(r *engine.Resource, name string, fields map[string]any, listed bool) ([]Object, error) {
	o := identify(fields)
	o.Resource, o.Listed, o.Source = r, listed, k.sourceOf(r)
	o.Patch = !listed && strings.HasSuffix(r.Type, ":"+o.Kind+"Patch")
	if items, ok := o.items(); ok {
		var objects []Object
		for i, item := range items {
			more, err := k.complete(r, fmt.Sprintf("%s-%d", name, i), withType(item, o.APIVersion, object.ItemKind(o.Kind)), true)
			if err != nil {
				return nil, err
			}
			objects = append(objects, more...)
		}
		return objects, nil
	}

	o, err := k.withName(o.withSecretData().withoutServerFields(), name)
	if namespace := k.defaultNamespace(r.Provider); namespace != nil && k.mayBeNamespaced(o) {
		o = o.withMetadata("namespace", namespace)
	}
	return []Object{o}, err
}

// items returns the objects in a built-in list. If any is unknown or not a map, the list
// stays whole, so that the fault is reported with its path.
func (o Object) items() ([]map[string]any, bool) {
	if !object.IsListKind(o.APIVersion, o.Kind) {
		return nil, false
	}
	items, ok := value.Items(o.Fields["items"])
	if !ok {
		return nil, o.Fields["items"] == nil
	}
	objects := make([]map[string]any, len(items))
	for i, item := range items {
		if objects[i], ok = value.Fields(item); !ok {
			return nil, false
		}
	}
	return objects, true
}

var serverMetadata = []string{
	"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generation", "managedFields", "resourceVersion", "uid",
}

// withoutServerFields removes the fields that only the API server may set.
func (o Object) withoutServerFields() Object {
	o.Fields = maps.Clone(o.Fields)
	if metadata, ok := value.Fields(o.Fields["metadata"]); ok {
		for _, key := range serverMetadata {
			delete(metadata, key)
		}
		o.Fields["metadata"] = metadata
	}
	if o.GroupKind() == object.DefinitionKind {
		delete(o.Fields, "status")
		if spec, _ := value.Fields(o.Fields["spec"]); object.At(spec, "preserveUnknownFields") == false {
			delete(spec, "preserveUnknownFields")
			o.Fields["spec"] = spec
		}
	}
	return o
}

// scope reports whether an object's kind is namespaced, and whether that is known.
func (k *Kubernetes) scope(o Object) (namespaced, known bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.definitions.Scope(o.ID)
}

// mayBeNamespaced takes a kind of unknown scope to be namespaced, as the provider does outside its components.
func (k *Kubernetes) mayBeNamespaced(o Object) bool {
	namespaced, known := k.scope(o)
	return namespaced || !known
}

// learnDefinitions notes the kinds that the objects define.
func (k *Kubernetes) learnDefinitions(objects []Object) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, o := range objects {
		if !o.Patch {
			k.definitions.Add(o.Fields)
		}
		if !o.Patch && o.GroupKind() == object.DefinitionKind {
			k.learnSchemas(o)
		}
	}
}
