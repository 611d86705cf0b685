package manifest

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// ID names an object in a manifest.
type ID struct {
	object.ID
	// Generated means that Name is metadata.generateName, a prefix that the server completes.
	Generated bool
}

// Identify checks and returns the ID of each object. It is an error if two IDs name the same
// object (see [object.Key]). Two objects with one generateName are an error too, because
// nothing would tell them apart from one deployment to the next.
func Identify(objects []Object) ([]ID, error) {
	ids := make([]ID, len(objects))
	seen := make(map[object.Key]Position, len(objects))
	for i, o := range objects {
		id, err := o.identify()
		if err != nil {
			return nil, err
		}
		if first, ok := seen[id.Key()]; ok {
			advice := "remove or rename one of them"
			if id.Generated {
				advice = "give each its own generateName"
			}
			return nil, o.Position.errorf("%s is already defined at %s; %s", id, first, advice)
		}
		seen[id.Key()], ids[i] = o.Position, id
	}
	return ids, nil
}

func (o Object) identify() (id ID, err error) {
	if id.APIVersion, id.Kind, err = o.typeMeta(); err != nil {
		return ID{}, err
	}
	if strings.ContainsFunc(id.Kind, isNotOfKind) {
		return ID{}, o.Position.errorf("kind must be a single word of ASCII letters, digits or hyphens, such as ConfigMap")
	}
	// The apiVersion becomes part of a type token, which these characters would break up.
	const separators = ":$ \t\r\n"
	if v := id.APIVersion; strings.ContainsAny(v, separators) || strings.Count(v, "/") > 1 || strings.Trim(v, "/") != v {
		return ID{}, o.Position.errorf("the apiVersion of the %s must be a version or group/version, such as v1 or apps/v1", id.Kind)
	}
	metadata, ok := object.AsMap(o.Fields["metadata"])
	if !ok && o.Fields["metadata"] != nil {
		return ID{}, o.Position.errorf("the metadata of the %s must be a map, not %s", id.Kind, describe(o.Fields["metadata"]))
	}
	if id.Namespace, err = o.text("metadata.namespace", metadata["namespace"]); err != nil {
		return ID{}, err
	}
	if id.Name, err = o.text("metadata.name", metadata["name"]); err != nil || id.Name != "" {
		return id, err
	}
	id.Generated = true
	if id.Name, err = o.text("metadata.generateName", metadata["generateName"]); err != nil || id.Name != "" {
		return id, err
	}
	return ID{}, o.Position.errorf("the %s has no metadata.name", id.Kind)
}

func isNotOfKind(r rune) bool {
	return r > unicode.MaxASCII || r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func (o Object) typeMeta() (apiVersion, kind string, err error) {
	if apiVersion, err = o.text("apiVersion", o.Fields["apiVersion"]); err != nil {
		return "", "", err
	}
	kind, err = o.text("kind", o.Fields["kind"])
	switch {
	case err != nil:
	case apiVersion == "":
		err = o.Position.errorf("the object has no apiVersion")
	case kind == "":
		err = o.Position.errorf("the object has no kind")
	}
	return apiVersion, kind, err
}

// text returns the value of a field that is a string or absent.
func (o Object) text(field string, value any) (string, error) {
	if s, ok := object.AsString(value); ok || value == nil {
		return s, nil
	}
	advice := ""
	switch value.(type) {
	case bool, float64:
		advice = "; quote it"
	}
	return "", o.Position.errorf("%s must be a string, not %s%s", field, describe(value), advice)
}

// describe names the type of a value without showing the value.
func describe(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case float64:
		return "a number"
	case string:
		return "a string"
	case []any:
		return "an array"
	case map[string]any:
		if value == nil {
			return "null"
		}
		return "a map"
	}
	return fmt.Sprintf("a value of type %T", value)
}
