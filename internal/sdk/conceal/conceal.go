// Package conceal finds the fields of a chart's objects that show one of its secret values.
//
// A template is free to cut, join and encode a value, so there are two ways to tell. A field may hold
// the secret's text in one of the usual encodings. Or, where rendering twice is cheap, the field may change
// when each secret is replaced by a [Decoy]. The second way is exact, and overrules the first.
//
// Marking whole objects would be simpler. But it hides every diff, breaks the
// transformations that read them, and gives CRDs a diff that never goes away: the
// provider does not restore x-kubernetes keys inside a secret.
package conceal

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// Secrets are the secret values of one chart. The zero value has none.
type Secrets struct {
	texts
	evidence
}

// Everything returns secrets that show in every field.
func Everything() Secrets { return Secrets{texts: texts{anywhere: []string{""}}} }

// IsEmpty reports whether there is nothing to conceal.
func (s Secrets) IsEmpty() bool { return len(s.anywhere) == 0 }

// Mark replaces each field of an object that shows a secret by wrap of it. It leaves the fields
// that are part of a URN, and a CRD's schemas. It modifies the top-level map and no other.
func (s Secrets) Mark(fields map[string]any, wrap func(any) any) {
	if s.IsEmpty() {
		return
	}
	id := object.IDOf(fields)
	plain := map[string][]string{"metadata": {"name", "generateName", "namespace"}}
	if id.Kind == object.DefinitionKind.Kind {
		plain["spec"] = []string{"versions", "validation"}
	}
	for key, value := range fields {
		if key != "apiVersion" && key != "kind" {
			fields[key] = s.marked(rootOf(id).field(key), value, plain[key], wrap)
		}
	}
}

func (s Secrets) marked(at place, value any, except []string, wrap func(any) any) any {
	if fields, ok := object.AsMap(value); ok && fields != nil {
		fields = maps.Clone(fields)
		secretKey := false
		for key, field := range fields {
			if !slices.Contains(except, key) {
				fields[key] = s.marked(at.field(key), field, nil, wrap)
				secretKey = secretKey || except == nil && s.shows(at.keys(), key)
			}
		}
		if secretKey {
			return wrap(fields)
		}
		return fields
	}
	if items, ok := object.AsSlice(value); ok && !reflect.ValueOf(value).IsNil() {
		for i, item := range items {
			items[i] = s.marked(at.item(i), item, nil, wrap)
		}
		return items
	}
	if text, ok := scalarText(value); ok && s.shows(at, text) {
		return wrap(value)
	}
	return value
}

func (s Secrets) shows(at place, text string) bool {
	if s.unchanged[fact{at.exact, text}] {
		return false
	}
	return s.changed[fact{at.loose, text}] || s.showIn(text)
}

// scalarText returns the text of a string or of a number.
func scalarText(value any) (string, bool) {
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return v.String(), true
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, 64), true
	}
	return "", false
}
