package report

import (
	"fmt"
	"slices"
	"strings"
)

// A FieldPattern matches a field and all that is below it.
type FieldPattern []string

// ParseFieldPattern reads a path as a report prints it. A "*" stands for one key or item, and a key with dots needs no quotes.
func ParseFieldPattern(text string) (FieldPattern, error) {
	pattern := splitPath(text)
	if len(pattern) == 0 || strings.Count(text, "[") != strings.Count(text, "]") {
		return nil, fmt.Errorf(`%q is not the path of a field, such as metadata.labels["helm.sh/chart"] or spec.ports[*].name`, text)
	}
	return pattern, nil
}

// splitPath splits a path at each dot and bracket that is outside quotes.
func splitPath(path string) (parts []string) {
	for i, piece := range strings.Split(path, `"`) {
		if i%2 == 1 {
			parts = append(parts, piece)
		} else {
			parts = append(parts, strings.FieldsFunc(piece, func(r rune) bool { return strings.ContainsRune(".[]", r) })...)
		}
	}
	return parts
}

func (p FieldPattern) matches(path []string) bool {
	if len(p) == 0 || len(path) == 0 {
		return len(p) == 0
	}
	n := 1 // a key with dots may be several parts of the pattern
	if p[0] != "*" && p[0] != path[0] {
		if n += strings.Count(path[0], "."); n > len(p) || strings.Join(p[:n], ".") != path[0] {
			return false
		}
	}
	return p[n:].matches(path[1:])
}

// ignores reports whether a field that differs is to be left out, and notes that one was.
func (f *fieldComparison) ignores(path string) bool {
	ignored := slices.ContainsFunc(f.ignore, func(p FieldPattern) bool { return p.matches(splitPath(path)) })
	f.ignored = f.ignored || ignored
	return ignored
}
