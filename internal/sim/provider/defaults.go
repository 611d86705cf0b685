package provider

import (
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A nested field that is missing from an output reads as a zero value. So the state
// of an object must have each field that the cluster adds, or a stand-in for it.

//go:embed defaults.yaml
var defaultsYAML []byte

// defaults returns the rules of that file, which describes them.
var defaults = sync.OnceValue(func() map[string]any {
	rules, err := parseValues(defaultsYAML)
	if err != nil {
		panic(err)
	}
	return rules.(map[string]any)
})

// withDefaults returns an object's fields with what a cluster adds to them.
func (k *Kubernetes) withDefaults(o Object) map[string]any {
	s := k.run.StandIns
	names := map[string]any{"$text": s.Text, "$ip": s.IP, "$time": s.Time, "$number": s.Number}
	fields := applyDefaults(o.Fields, defaults()["every kind"], names)
	names["$name"] = value.At(fields, "metadata", "name")
	k.mu.Lock()
	schema := k.schemas[o.Token()]
	k.mu.Unlock()
	filled, _ := withSchemaDefaults(applyDefaults(fields, defaults()[o.GroupKind().String()], names), schema).(map[string]any)
	return filled
}

// applyDefaults returns v as it is unless it is a map. names holds what each name with a dollar stands for.
func applyDefaults(v, rules any, names map[string]any) any {
	fields, isMap := value.Fields(v)
	byKey, _ := rules.(map[string]any)
	if !isMap || byKey == nil {
		return v
	}
	// A rule that reads the fields beside it comes after those that do not.
	rank := func(key string) string {
		text, _ := byKey[key].(string)
		return fmt.Sprint(strings.Contains(key, " if "), strings.HasPrefix(text, "="), key)
	}
	for _, key := range slices.SortedFunc(maps.Keys(byKey), func(a, b string) int { return strings.Compare(rank(a), rank(b)) }) {
		target, condition, _ := strings.Cut(key, " if ")
		if beside, pattern, ok := strings.Cut(condition, "="); ok && !regexp.MustCompile("^(?s:"+pattern+")$").MatchString(fmt.Sprint(value.Reveal(fields[beside]))) {
			continue
		}
		name := strings.TrimRight(target, "?[]")
		_, isNested := byKey[key].(map[string]any)
		switch items, isList := value.Items(fields[name]); {
		case isList && strings.HasSuffix(target, "[]"):
			fields[name] = value.Map(items, func(_ string, item any) any { return applyDefaults(item, byKey[key], names) })
		case fields[name] != nil:
			fields[name] = applyDefaults(fields[name], byKey[key], names)
		case target != name:
		case isNested:
			fields[name] = applyDefaults(map[string]any{}, byKey[key], names)
		default:
			if given := value.Rewrite(byKey[key], func(v any) any { return resolveDefault(v, fields, names) }); given != nil {
				fields[name] = given
			}
		}
	}
	return fields
}

func resolveDefault(v any, beside, names map[string]any) any {
	switch text, _ := v.(string); {
	case strings.HasPrefix(text, "="):
		return beside[text[1:]]
	case strings.HasPrefix(text, "$"):
		return names[text]
	}
	return v
}

// learnSchemas notes the schema of each version of a CRD. The caller holds the lock.
func (k *Kubernetes) learnSchemas(o Object) {
	versions, _ := value.Items(value.At(o.Fields, "spec", "versions"))
	for _, version := range versions {
		id := object.ID{APIVersion: value.Text(o.Fields, "spec", "group") + "/" + value.Text(version, "name"), Kind: value.Text(o.Fields, "spec", "names", "kind")}
		k.schemas[id.Token()] = value.At(version, "schema", "openAPIV3Schema")
	}
}

// withSchemaDefaults applies the defaults of a CRD's schema.
func withSchemaDefaults(v, schema any) any {
	if schema == nil {
		return v
	} else if items, ok := value.Items(v); ok {
		return value.Map(items, func(_ string, item any) any { return withSchemaDefaults(item, value.At(schema, "items")) })
	}
	fields, isMap := value.Fields(v)
	if !isMap {
		return v
	}
	properties, _ := value.Fields(value.At(schema, "properties"))
	for key, property := range properties {
		if fallback := value.At(property, "default"); fields[key] == nil && fallback != nil {
			fields[key] = fallback
		}
	}
	return value.Map(fields, func(key string, field any) any {
		if properties == nil {
			return withSchemaDefaults(field, value.At(schema, "additionalProperties"))
		}
		return withSchemaDefaults(field, properties[key])
	})
}
