package monitor

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// This file turns a resource into objects, as the provider would.

// objectsOf returns the objects that r manages: none, one, or the items of a list.
func (m *Monitor) objectsOf(r *Resource) []Object {
	if !r.IsKubernetes() || r.Read {
		return nil
	}
	apiVersion, kind := typeOf(r.Type)
	fields, _ := rewrite(r.Inputs, asProviderSees).(map[string]any)
	return m.complete(r, r.Name, withType(fields, apiVersion, kind), false)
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
