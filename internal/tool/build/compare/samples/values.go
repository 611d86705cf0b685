package samples

import (
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
)

const (
	// Some types nest without end, and some have millions of fields. An answer is as deep as these limits allow.
	maxDepth, maxValues = 12, 5000
	// A made-up resource is named this, with a "+" for each made-up resource that led to it.
	resourceName = "made-up-by-lazyk8s"
	// maxReferences ends a chain of made-up resources that refer to each other.
	maxReferences = 2
)

// Answer returns the outputs of a resource, or the result of a function or a method, in the wire's JSON form.
// It keeps the given values that are known and fit their field, and makes up the rest. Some of a resource's are secret,
// and some refer to resources whose URNs start with prefix. The same arguments always give the same answer.
func (s *Source) Answer(token, name, prefix string, given map[string]any) map[string]any {
	found := s.ofToken(token)
	hasSecrets := found.kind == resource // a function that is called directly fails on a secret in its result
	switch found.kind {
	case opaque:
		return given
	case resource:
		found = &shape{kind: object, fields: found.fields}
	case dictionary: // a scalar result is the only entry of its answer
		found = &shape{kind: object, fields: []field{{"result", found.item}}}
	}
	child := resourceName
	if IsMadeUp(name) {
		child = name + "+"
	}
	for depth := maxDepth; ; depth-- {
		m := maker{prefix: prefix, child: child, maxDepth: depth, hasSecrets: hasSecrets, isKubernetes: strings.HasPrefix(token, "kubernetes:")}
		if answer, _ := m.value(found, given, "", 0).(map[string]any); m.made <= maxValues || depth == 1 {
			return answer
		}
	}
}

// A maker makes one answer.
type maker struct {
	prefix, child            string // the parts of a made-up resource's URN
	maxDepth, made           int
	hasSecrets, isKubernetes bool
}

// value returns the value of the field with a name, or nil for none.
func (m *maker) value(s *shape, given any, name string, depth int) any {
	fields, isObject := given.(map[string]any)
	switch {
	case given == plugin.UnknownStringValue:
		given = nil
	case fields[sig.Key] == sig.Secret:
		return m.secret(m.value(s, fields["value"], name, depth))
	case fields[sig.Key] == sig.OutputValue:
		return m.value(s, fields["value"], name, depth)
	case fields[sig.Key] != nil && slices.Contains([]kind{opaque, anything, resource}, s.kind):
		return given
	}
	if given == nil {
		if m.made++; depth > m.maxDepth || m.made > maxValues && depth > 1 {
			return nil
		}
	}

	switch s.kind {
	case text:
		return or(given, m.text(name))
	case number:
		return or(given, float64(1+hash(name)%9))
	case boolean:
		return or(given, true)
	case list:
		items := slices.Clone(or(given, []any{nil}))
		for i, item := range items {
			items[i] = m.value(s.item, item, name, depth)
		}
		return slices.DeleteFunc(items, func(item any) bool { return item == nil })
	case dictionary:
		entries := map[string]any{}
		fields = or(given, map[string]any{"key": nil})
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if entry := m.value(s.item, fields[key], name, depth+1); entry != nil {
				entries[key] = entry
			}
		}
		return entries
	case object:
		return m.object(s, fields, name, depth)
	case resource:
		return m.reference(s)
	case anything:
		if _, isList := given.([]any); isList {
			return m.value(&shape{kind: list, item: s}, given, name, depth)
		} else if isObject {
			return m.value(&shape{kind: dictionary, item: s}, given, name, depth)
		} else if given == nil {
			return m.text(name)
		}
	}
	return given
}

// text returns a field's string. Programs decode Kubernetes objects into typed structs, which check some strings.
func (m *maker) text(name string) string {
	switch {
	case !m.isKubernetes:
		return "sample-" + name
	case strings.Contains(strings.ToLower(name), "time") || strings.HasSuffix(name, "At"):
		return "2000-01-01T00:00:00.000000Z"
	}
	return strconv.Itoa(1000 + int(hash(name)%9000)) // also a quantity, a port and base64
}

func (m *maker) object(s *shape, given map[string]any, name string, depth int) map[string]any {
	fields := map[string]any{}
	last := ""
	for _, f := range s.fields {
		if value := m.value(f.shape, given[f.name], f.name, depth+1); value != nil {
			if fields[f.name] = value; given[f.name] == nil {
				last = f.name
			}
		}
	}
	// A whole Output is secret if one field inside it is, so that field is missed even by a program that never reads it.
	if last != "" && depth > 0 && hash(name)%3 == 0 {
		fields[last] = m.secret(fields[last])
	}
	return fields
}

func (m *maker) reference(s *shape) any {
	if s.token == "" || len(m.child)-len(resourceName) >= maxReferences {
		return nil
	}
	reference := map[string]any{sig.Key: sig.ResourceReference, "urn": m.prefix + s.token + "::" + m.child}
	if s.custom {
		reference["id"] = ID(m.child)
	}
	return reference
}

// IsMadeUp reports whether a resource exists only as a reference in an answer.
func IsMadeUp(name string) bool { return strings.TrimRight(name, "+") == resourceName }

// ID returns the ID of the resource with a name.
func ID(name string) string { return name + "-id" }

func (m *maker) secret(value any) any {
	if !m.hasSecrets {
		return value
	}
	return map[string]any{sig.Key: sig.Secret, "value": value}
}

func hash(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) }

// or returns the given value if it has the sample's type, and otherwise the sample.
func or[T any](given any, sample T) T {
	if value, fits := given.(T); fits {
		return value
	}
	return sample
}
