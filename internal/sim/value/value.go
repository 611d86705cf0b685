// Package value holds the values of a simulated deployment: JSON values in which some parts
// are marked as secret or unknown.
//
// A value is nil, a bool, a float64, a string, a []any or map[string]any of values, a [Secret],
// an [Unknown], a [Reference], or Pulumi's *asset.Asset or *archive.Archive.
// Values are never modified in place, so they can be shared.
package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// Secret marks a value as secret.
type Secret struct{ Value any }

// Unwrap lets package object read through the mark.
func (s Secret) Unwrap() any { return s.Value }

// Unknown is a value that only a real deployment could give.
type Unknown struct {
	// Encrypted names the configuration keys that could not be decrypted, if those are the cause.
	Encrypted string
	// Fingerprint is a hash of what the program made of stand-ins. Two values with the same one are unknown in
	// the same way. If it is empty, nothing is known of how the value is made. It must not be printed.
	Fingerprint string
}

// Reference points to a resource. Its ID is nil for a component, and otherwise a string or Unknown.
type Reference struct {
	URN string
	ID  any
}

// IsUnknown reports whether v itself is unknown, secret or not. [Contains] looks inside v too.
func IsUnknown(v any) bool {
	_, unknown := object.At(v).(Unknown)
	return unknown
}

// FromJSON converts any Go value that has a JSON form to a value.
func FromJSON(v any) (any, error) {
	var converted any
	data, err := json.Marshal(v)
	if err != nil || json.Unmarshal(data, &converted) != nil {
		// The cause is left out because it may quote a secret.
		return nil, errors.New("a value has no JSON form")
	}
	return converted, nil
}

// Map returns a copy of a map or a list with f of each part. A list's keys are its indexes. Other values stay.
func Map(v any, f func(key string, part any) any) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = f(strconv.Itoa(i), item)
		}
		return list
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			fields[key] = f(key, field)
		}
		return fields
	}
	return v
}

// Rewrite returns a copy of v in which each value, innermost first, is replaced by f of it.
func Rewrite(v any, f func(any) any) any {
	if secret, ok := v.(Secret); ok {
		return f(Secret{Rewrite(secret.Value, f)})
	}
	return f(Map(v, func(_ string, part any) any { return Rewrite(part, f) }))
}

// Walk calls visit for each value in the fields, with its path. Inside a secret the path stops growing, as keys may be secret too.
func Walk(fields map[string]any, visit func(path string, v any)) { walk("", fields, visit) }

func walk(path string, v any, visit func(string, any)) {
	switch v := v.(type) {
	case Secret:
		walk(path, v.Value, func(_ string, inner any) { visit(path, inner) })
	case []any:
		for i, item := range v {
			walk(fmt.Sprintf("%s[%d]", path, i), item, visit)
		}
	case map[string]any:
		for key, field := range v {
			walk(FieldPath(path, key), field, visit)
		}
	}
	visit(path, v)
}

var simpleKey = regexp.MustCompile(`^[\w-]+$`)

// FieldPath extends a path in Pulumi's notation.
func FieldPath(path, key string) string {
	if !simpleKey.MatchString(key) {
		return fmt.Sprintf("%s[%q]", path, key)
	}
	return strings.TrimPrefix(path+"."+key, ".")
}

// Reveal returns v with every [Secret] replaced by its value.
func Reveal(v any) any {
	return Rewrite(v, func(v any) any {
		if secret, ok := v.(Secret); ok {
			return secret.Value
		}
		return v
	})
}

// Plain returns v as JSON would hold it: secrets in clear, unknown values nil, and references as URNs.
func Plain(v any) any {
	return Rewrite(Reveal(v), func(v any) any {
		if reference, ok := v.(Reference); ok {
			return reference.URN
		}
		if IsUnknown(v) {
			return nil
		}
		return v
	})
}

// Contains reports whether v is a T or holds one at any depth.
func Contains[T Secret | Unknown](v any) bool {
	return ContainsFunc(v, func(v any) bool { _, ok := v.(T); return ok })
}

// ContainsFunc reports whether f is true of v or of a value at any depth in it.
func ContainsFunc(v any, f func(any) bool) bool {
	found := f(v)
	switch v := v.(type) {
	case Secret:
		found = found || ContainsFunc(v.Value, f)
	case []any:
		for _, item := range v {
			found = found || ContainsFunc(item, f)
		}
	case map[string]any:
		for _, field := range v {
			found = found || ContainsFunc(field, f)
		}
	}
	return found
}

// Conceal marks v as secret, once.
func Conceal(v any) any {
	if _, ok := v.(Secret); ok || v == nil {
		return v
	}
	return Secret{v}
}

// Fields returns a copy of the map v. If the map is secret, each field of the copy is.
func Fields(v any) (map[string]any, bool) {
	if secret, ok := v.(Secret); ok {
		fields, ok := Fields(secret.Value)
		for key, field := range fields {
			fields[key] = Conceal(field)
		}
		return fields, ok
	}
	fields, ok := v.(map[string]any)
	return maps.Clone(fields), ok
}

// Items returns a copy of the list v. If the list is secret, each item of the copy is.
func Items(v any) ([]any, bool) {
	if secret, ok := v.(Secret); ok {
		items, ok := Items(secret.Value)
		for i, item := range items {
			items[i] = Conceal(item)
		}
		return items, ok
	}
	items, ok := v.([]any)
	return slices.Clone(items), ok
}

// At returns the value below a path of keys, or nil. What lies inside a secret is secret.
func At(v any, path ...string) any {
	for _, key := range path {
		fields, _ := Fields(v)
		v = fields[key]
	}
	return v
}

// Text returns the string below a path of keys, secret or not, or "".
func Text(v any, path ...string) string {
	return object.Text(v, path...)
}

// Merge returns base with over laid on top. Maps are merged, other values are
// replaced, and what was secret stays secret.
func Merge(base, over any) any {
	if secret, ok := base.(Secret); ok {
		return Conceal(Merge(secret.Value, over))
	}
	merged, baseIsMap := Fields(base)
	fields, overIsMap := Fields(over)
	if !baseIsMap || !overIsMap {
		return over
	}
	for key, field := range fields {
		merged[key] = Merge(merged[key], field)
	}
	return merged
}

// MergeFields is [Merge] for two maps, either of which may be nil.
func MergeFields(base, over map[string]any) map[string]any {
	if base == nil {
		base = map[string]any{}
	}
	merged, _ := Merge(base, over).(map[string]any)
	return merged
}

// Nest returns v inside maps with the given keys, outermost first.
func Nest(v any, key string, keys ...string) map[string]any {
	if len(keys) > 0 {
		v = Nest(v, keys[0], keys[1:]...)
	}
	return map[string]any{key: v}
}
