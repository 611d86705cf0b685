package monitor

import (
	"maps"
	"slices"
)

// A value is nil, a bool, a float64, a string, a []any or map[string]any of
// values, or one of the four types below. Values are never modified in place.
type (
	// Secret marks a value as secret.
	Secret struct{ Value any }
	// Unknown is a value that only a deployment could give.
	Unknown struct{}
	// Reference points to a resource. Its ID is nil for a component, else a string or Unknown.
	Reference struct {
		URN string
		ID  any
	}
	// Asset is a Pulumi asset or archive, in its wire form.
	Asset map[string]any
)

// rewrite returns a copy of v in which each value, innermost first, is replaced by f of it.
func rewrite(v any, f func(any) any) any {
	switch v := v.(type) {
	case Secret:
		return f(Secret{rewrite(v.Value, f)})
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = rewrite(item, f)
		}
		return f(list)
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			fields[key] = rewrite(field, f)
		}
		return f(fields)
	}
	return f(v)
}

// Reveal returns v with every [Secret] replaced by its value.
func Reveal(v any) any {
	return rewrite(v, func(v any) any {
		if secret, ok := v.(Secret); ok {
			return secret.Value
		}
		return v
	})
}

// Plain returns v as JSON would hold it: secrets in clear, unknown values nil, and references as URNs.
func Plain(v any) any {
	return rewrite(Reveal(v), func(v any) any {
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
	if _, ok := v.(T); ok {
		return true
	}
	switch v := v.(type) {
	case Secret:
		return Contains[T](v.Value)
	case []any:
		return slices.ContainsFunc(v, Contains[T])
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), Contains[T])
	}
	return false
}

// conceal marks v as secret, once.
func conceal(v any) any {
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
			fields[key] = conceal(field)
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
			items[i] = conceal(item)
		}
		return items, ok
	}
	items, ok := v.([]any)
	return slices.Clone(items), ok
}

// at returns the value below a path of keys, or nil.
func at(v any, path ...string) any {
	for _, key := range path {
		fields, _ := Fields(v)
		v = fields[key]
	}
	return v
}

// text returns the string below a path of keys, secret or not, or "".
func text(v any, path ...string) string {
	s, _ := Reveal(at(v, path...)).(string)
	return s
}

// merge returns base with over laid on top. Maps are merged, other values are
// replaced, and what was secret stays secret.
func merge(base, over any) any {
	if secret, ok := base.(Secret); ok {
		return conceal(merge(secret.Value, over))
	}
	merged, baseIsMap := Fields(base)
	fields, overIsMap := Fields(over)
	if !baseIsMap || !overIsMap {
		return over
	}
	for key, field := range fields {
		merged[key] = merge(merged[key], field)
	}
	return merged
}

// mergeFields is merge for two maps, either of which may be nil.
func mergeFields(base, over map[string]any) map[string]any {
	if base == nil {
		base = map[string]any{}
	}
	merged, _ := merge(base, over).(map[string]any)
	return merged
}

// nest returns v inside maps with the given keys, outermost first.
func nest(v any, key string, keys ...string) map[string]any {
	if len(keys) > 0 {
		v = nest(v, keys[0], keys[1:]...)
	}
	return map[string]any{key: v}
}
