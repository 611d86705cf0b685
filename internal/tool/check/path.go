package check

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A path leads from an object to one of its values.
type path []step

// A step is a map's key or, unless index is negative, a list's index.
type step struct {
	key   string
	index int
}

func keyStep(key string) step { return step{key, -1} }

func pathOf(keys ...string) path { return path(nil).below(keys...) }

// below returns a new path that goes on through the given keys.
func (p path) below(keys ...string) path {
	p = slices.Clip(p)
	for _, key := range keys {
		p = append(p, keyStep(key))
	}
	return p
}

// String writes the path as Kubernetes does: "spec.ports[0].name", or "data[tls.crt]".
func (p path) String() string {
	var text strings.Builder
	for _, s := range p {
		switch {
		case s.index >= 0:
			text.WriteString("[" + strconv.Itoa(s.index) + "]")
		case strings.ContainsAny(s.key, "./ "):
			text.WriteString("[" + s.key + "]")
		default:
			text.WriteString("." + s.key)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// lastKey returns the name of the innermost field.
func (p path) lastKey() string {
	for _, s := range slices.Backward(p) {
		if s.index < 0 {
			return s.key
		}
	}
	return ""
}

// shared returns how many steps two paths have in common.
func (p path) shared(other path) (n int) {
	for n < len(p) && n < len(other) && p[n] == other[n] {
		n++
	}
	return n
}

// replace returns root with another value at p, which must exist. It copies only what leads there.
func (p path) replace(root, with any) any {
	if len(p) == 0 {
		return with
	}
	if items, ok := value.Items(root); ok {
		items[p[0].index] = p[1:].replace(items[p[0].index], with)
		return items
	}
	fields, _ := value.Fields(root)
	fields[p[0].key] = p[1:].replace(fields[p[0].key], with)
	return fields
}

// resolve follows a path in one of Kubernetes' messages as far as the object has it, and returns
// the value there and the text that is left. Such a path can be read only beside its object,
// because a key may hold dots and is not always in brackets.
func resolve(v any, text string) (at path, found any, rest string) {
	rest = "." + text
	if text == "" || text[0] == '[' {
		rest = text
	}
	for rest != "" {
		next, inner, after, ok := resolveStep(v, rest)
		if !ok {
			break
		}
		at, v, rest = append(at, next), inner, after
	}
	return at, v, rest
}

func resolveStep(v any, text string) (next step, inner any, rest string, ok bool) {
	bracketed, after, closed := strings.Cut(text[1:], "]")
	closed = closed && text[0] == '['
	switch v := v.(type) {
	case []any:
		if i, err := strconv.Atoi(bracketed); closed && err == nil && 0 <= i && i < len(v) {
			return step{index: i}, v[i], after, true
		}
	case map[string]any:
		if field, has := v[bracketed]; closed && has {
			return keyStep(bracketed), field, after, true
		}
		for end := len(text); end > 1 && text[0] == '.'; end = strings.LastIndexAny(text[:end], ".[") {
			if field, has := v[text[1:end]]; has {
				return keyStep(text[1:end]), field, text[end:], true
			}
		}
	}
	return step{}, nil, text, false
}

// A node is a value and the path to it. Its methods return empty results for what is missing or unknown.
type node struct {
	at    path
	value any
}

func (n node) get(keys ...string) node {
	v := n.value
	for _, key := range keys {
		if fields, isMap := v.(map[string]any); isMap {
			v = fields[key]
		} else if !value.IsUnknown(v) {
			v = nil
		}
	}
	if v == nil {
		return node{at: n.at}
	}
	return node{n.at.below(keys...), v}
}

func (n node) items() []node {
	list, _ := n.value.([]any)
	items := make([]node, len(list))
	for i, item := range list {
		items[i] = node{append(slices.Clip(n.at), step{index: i}), item}
	}
	return items
}

func (n node) fields() map[string]any {
	fields, _ := n.value.(map[string]any)
	return fields
}

func (n node) keys() []string { return slices.Sorted(maps.Keys(n.fields())) }

func (n node) text() string {
	text, _ := n.value.(string)
	return text
}

func (n node) unknown() bool { return value.IsUnknown(n.value) }

// find returns the path of the first value below n that holds a name, or else n's own.
func (n node) find(name string) path {
	var search func(node) path
	search = func(n node) path {
		if n.text() == name {
			return n.at
		}
		inner := n.items()
		for _, key := range n.keys() {
			// Labels often repeat an object's name, and refer to nothing.
			if key != "labels" && key != "selector" {
				inner = append(inner, n.get(key))
			}
		}
		for _, n := range inner {
			if at := search(n); at != nil {
				return at
			}
		}
		return nil
	}
	if at := search(n); at != nil && name != "" {
		return at
	}
	return n.at
}
