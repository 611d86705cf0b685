package report

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/render"
)

// A fieldComparison compares two versions of an object, and writes the lines of a [Step].
type fieldComparison struct {
	ignore []FieldPattern

	lines   []string
	ignored bool // a difference was left out
	// unknown and opaque hold the paths of values that neither side knows. The first are made in the same way on both.
	unknown, opaque []string
	err             error
}

func (f *fieldComparison) compare(path string, old, next any) {
	_, wasSecret := old.(value.Secret)
	_, isSecret := next.(value.Secret)
	oldMap, wasMap := old.(map[string]any)
	nextMap, isMap := next.(map[string]any)
	oldList, wasList := old.([]any)
	nextList, isList := next.([]any)
	oldText, wasText := old.(string)
	nextText, isText := next.(string)
	switch {
	case f.ignore != nil && !provider.Same(old, next) && f.ignores(path):
	case wasSecret || isSecret:
		f.compareSecrets(path, old, next)
	case wasMap && isMap:
		f.compareMaps(path, oldMap, nextMap)
	case wasList && isList:
		f.compareLists(path, oldList, nextList)
	case value.IsUnknown(old) && old == next:
		f.noteUnknown(path, next)
	case value.IsUnknown(old) && value.IsUnknown(next):
		f.remark(path + ": the value is unknown, and may have changed")
	case reflect.DeepEqual(old, next):
	case wasText && isText && (isMultiline(oldText) || isMultiline(nextText)):
		f.compareTexts(path, oldText, nextText)
	default:
		if value.Contains[value.Secret](old) || value.Contains[value.Secret](next) {
			// What is secret on one side may be in the clear on the other, in another shape.
			old, next = value.Conceal(old), value.Conceal(next)
		}
		f.show("-", path, old)
		f.show("+", path, next)
	}
}

// compareSecrets shows neither side, even if only one is marked: the other may hold the same secret, or most of it.
func (f *fieldComparison) compareSecrets(path string, old, next any) {
	switch same, unknown := provider.Same(old, next), value.Contains[value.Unknown]([]any{old, next}); {
	case same && unknown:
		f.noteUnknown(path, next)
	case same:
	case unknown:
		f.remark(path + ": the secret value may have changed")
	default:
		f.remark(path + ": the secret value changed")
	}
}

func (f *fieldComparison) noteUnknown(path string, v any) {
	if isOpaque(v) {
		f.opaque = append(f.opaque, path)
	} else {
		f.unknown = append(f.unknown, path)
	}
}

func (f *fieldComparison) compareMaps(path string, old, next map[string]any) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(next))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		before, was := old[key]
		after, is := next[key]
		switch below := value.FieldPath(path, key); {
		case !is:
			f.show("-", below, before)
		case !was:
			f.show("+", below, after)
		default:
			f.compare(below, before, after)
		}
	}
}

func isMultiline(text string) bool { return strings.Contains(strings.TrimSuffix(text, "\n"), "\n") }

// compareTexts shows the changed lines of a text, such as a file in a ConfigMap.
func (f *fieldComparison) compareTexts(path, old, next string) {
	f.lines = append(f.lines, "  "+path+":")
	lines := slices.Collect(strings.Lines(udiff.Unified("old", "new", old, next)))
	for _, line := range lines[2:] { // after the two names
		marker, text := line[:1], strings.TrimSuffix(line[1:], "\n")
		if marker == "@" || marker == `\` {
			marker, text = " ", marker+text
		}
		f.lines = append(f.lines, marker+"   "+text)
	}
}

// show writes a value that only one side has.
func (f *fieldComparison) show(marker, path string, v any) {
	if f.ignores(path) {
		return
	}
	lines := f.yaml(map[string]any{"v": v})
	if len(lines) > 0 {
		lines[0] = path + strings.TrimPrefix(lines[0], "v")
	}
	f.write(marker, lines)
}

// whole writes an object that only one side has.
func (f *fieldComparison) whole(marker string, fields map[string]any) {
	for _, key := range render.TopLevelOrder(fields) {
		f.show(marker, value.FieldPath("", key), fields[key])
	}
}

func (f *fieldComparison) yaml(v any) []string {
	text, err := render.Value(v)
	if f.err = cmp.Or(f.err, err); err != nil {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

func (f *fieldComparison) write(marker string, lines []string) {
	for _, line := range lines {
		f.lines = append(f.lines, marker+" "+line)
	}
}

func (f *fieldComparison) remark(text string) { f.lines = append(f.lines, "! "+text) }

func index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }
