package diff

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/render"
)

// A fieldComparison compares two versions of an object, and writes the lines of a [Change].
type fieldComparison struct {
	base, head map[string]string // as in [Side.Ciphertexts]

	lines   []string
	unknown []string // the paths of values that neither side knows
	err     error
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
	case wasSecret || isSecret:
		f.compareSecrets(path, old, next)
	case wasMap && isMap:
		f.compareMaps(path, oldMap, nextMap)
	case wasList && isList:
		f.compareLists(path, oldList, nextList)
	case value.IsUnknown(old) && value.IsUnknown(next):
		f.compareUnknowns(path, old.(value.Unknown), next.(value.Unknown))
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

// same reports whether nothing shows that two values differ.
func (f *fieldComparison) same(old, next any) bool {
	trial := f.trial(old, next)
	return len(trial.lines) == 0 && trial.err == nil
}

// trial compares values in the clear. Its lines and its error must not be shown.
func (f *fieldComparison) trial(old, next any) *fieldComparison {
	trial := &fieldComparison{base: f.base, head: f.head}
	trial.compare("value", value.Reveal(old), value.Reveal(next))
	return trial
}

// compareSecrets shows neither side, even if only one is marked: the other may hold the same secret, or most of it.
func (f *fieldComparison) compareSecrets(path string, old, next any) {
	trial := f.trial(old, next)
	switch {
	case len(trial.lines) == 0 && trial.err == nil:
		if len(trial.unknown) > 0 {
			f.unknown = append(f.unknown, path)
		}
	case value.Contains[value.Unknown](old) || value.Contains[value.Unknown](next):
		f.remark(path + ": the secret value may have changed")
	default:
		f.remark(path + ": the secret value changed")
	}
}

// compareUnknowns can still tell that encrypted configuration was set again, or that the program makes another value from the same stand-ins.
func (f *fieldComparison) compareUnknowns(path string, old, next value.Unknown) {
	stored := func(u value.Unknown, ciphertexts map[string]string) (texts []string) {
		for key := range strings.SplitSeq(u.Encrypted, ", ") {
			texts = append(texts, ciphertexts[key])
		}
		return texts
	}
	switch {
	case !slices.Equal(stored(old, f.base), stored(next, f.head)):
		f.remark(path + ": the secret value may have changed")
	case old.Fingerprint != next.Fingerprint:
		f.remark(path + ": the value is unknown, but the program now makes it in another way")
	default:
		f.unknown = append(f.unknown, path) // it may still come from another resource
	}
}

func (f *fieldComparison) compareMaps(path string, old, next map[string]any) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(next))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		before, was := old[key]
		after, is := next[key]
		switch below := render.FieldPath(path, key); {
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
	lines := f.yaml(map[string]any{"v": v})
	if len(lines) > 0 {
		lines[0] = path + strings.TrimPrefix(lines[0], "v")
	}
	f.write(marker, lines)
}

// whole writes an added object.
func (f *fieldComparison) whole(fields map[string]any) {
	for _, key := range render.TopLevelOrder(fields) {
		f.show("+", render.FieldPath("", key), fields[key])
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
