package object

import (
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// IsListKind reports whether a kind is v1 List or the list of a built-in kind.
func IsListKind(apiVersion, kind string) bool {
	builtin, _ := kinds.Builtin(kinds.Token(apiVersion, kind))
	return builtin.List && builtin.APIVersion == apiVersion || apiVersion == "v1" && kind == "List"
}

// IsList reports whether a document in a manifest stands for its items. Besides the kinds of
// [IsListKind] it accepts lists of custom resources, which have no name. A custom resource
// whose kind happens to end in "List" has one.
func IsList(fields map[string]any) bool {
	id := IDOf(fields)
	if !strings.HasSuffix(id.Kind, "List") {
		return false
	}
	// A custom resource's group always has a dot.
	if !strings.Contains(id.Group(), ".") {
		return true
	}
	if fields["items"] == nil {
		if StrayListField(fields) != "" {
			return false
		}
	} else if strings.HasSuffix(id.Group(), ".k8s.io") {
		return true
	}
	metadata, ok := AsMap(fields["metadata"])
	unset := func(key string) bool {
		text, isString := AsString(metadata[key])
		return metadata[key] == nil || isString && text == ""
	}
	return (ok || fields["metadata"] == nil) && unset("name") && unset("generateName")
}

// StrayListField returns the first field, in sorted order, that has a value and that a list does not have, or "".
func StrayListField(fields map[string]any) (stray string) {
	for key, value := range fields {
		switch key {
		case "apiVersion", "kind", "metadata", "items", "":
		default:
			if value != nil && (stray == "" || key < stray) {
				stray = key
			}
		}
	}
	return stray
}

// ItemKind returns the kind of a typed list's items, which the API server leaves out of
// the items themselves. It is "" for a plain List.
func ItemKind(listKind string) string { return strings.TrimSuffix(listKind, "List") }
