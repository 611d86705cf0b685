// Package conceal holds the two means of keeping a secret out of sight once Pulumi's mark on it is lost.
//
// Code is free to cut, join, encode and hash a value, so no search can find all that it makes of one. Wherever
// the code can run twice, it gets a [StandIn] the second time, and only what both runs made is shown.
// [Secrets] searches for the usual encodings. It is for what has no second run: logs, errors, and
// the state of a v3 Chart in a real deployment.
package conceal

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// Everything returns secrets that show in every field.
func Everything() Secrets { return Secrets{anywhere: []string{""}} }

// IsEmpty reports whether there is nothing to conceal.
func (s Secrets) IsEmpty() bool { return len(s.anywhere) == 0 }

// Mark replaces each field of an object that shows a secret by wrap of it. It leaves the fields
// that are part of a URN, and a CRD's schemas. It modifies the top-level map and no other.
//
// Marking whole objects would be simpler. But it hides every diff, breaks the
// transformations that read them, and gives CRDs a diff that never goes away: the
// provider does not restore x-kubernetes keys inside a secret.
func (s Secrets) Mark(fields map[string]any, wrap func(any) any) {
	if s.IsEmpty() {
		return
	}
	plain := map[string][]string{"metadata": {"name", "generateName", "namespace"}}
	if object.IDOf(fields).Kind == object.DefinitionKind.Kind {
		plain["spec"] = []string{"versions", "validation"}
	}
	for key, value := range fields {
		if key != "apiVersion" && key != "kind" {
			fields[key] = s.marked(value, plain[key], wrap)
		}
	}
}

func (s Secrets) marked(value any, except []string, wrap func(any) any) any {
	if fields, ok := object.AsMap(value); ok && fields != nil {
		fields = maps.Clone(fields)
		secretKey := false
		for key, field := range fields {
			if !slices.Contains(except, key) {
				fields[key] = s.marked(field, nil, wrap)
				secretKey = secretKey || except == nil && s.showIn(key)
			}
		}
		if secretKey {
			return wrap(fields)
		}
		return fields
	}
	v := reflect.ValueOf(value)
	if items, ok := object.AsSlice(value); ok && !v.IsNil() {
		for i, item := range items {
			items[i] = s.marked(item, nil, wrap)
		}
		return items
	}
	if v.Kind() == reflect.String && s.showIn(v.String()) || v.CanFloat() && s.showIn(strconv.FormatFloat(v.Float(), 'f', -1, 64)) {
		return wrap(value)
	}
	return value
}
