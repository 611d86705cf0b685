package conceal

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// Decoy returns a JSON value in which every letter and digit of each string and number is another one.
// Lengths and punctuation stay, so that a template most likely takes the same path. A decoy
// gives its secret away to anyone who thinks about it: never show it.
func Decoy(tree any) any {
	switch tree := tree.(type) {
	case map[string]any:
		fields := make(map[string]any, len(tree))
		for key, value := range tree {
			fields[key] = Decoy(value)
		}
		return fields
	case []any:
		items := make([]any, len(tree))
		for i, value := range tree {
			items[i] = Decoy(value)
		}
		return items
	case float64:
		number, _ := strconv.ParseFloat(strings.Map(nextRune, strconv.FormatFloat(tree, 'f', -1, 64)), 64)
		if math.IsInf(number, 0) {
			return tree / 2
		}
		return number
	case string:
		if decoy := strings.Map(nextRune, tree); decoy != tree {
			return decoy
		}
		return strings.Repeat("x", len(tree))
	}
	return tree
}

func nextRune(r rune) rune {
	switch {
	case r == 'z', r == 'Z':
		return r - ('z' - 'a')
	case r == '9':
		return '1' // a leading zero would make YAML read a number as octal
	case r > '~':
		return 'x'
	case isWordPart(r):
		return r + 1
	}
	return r
}

// evidence is what a comparison has shown about single fields.
//
// A transformation may rename an object or insert an item before it is marked. A field that
// changed is still recognised then. One that did not is judged by its text again.
type evidence struct {
	changed, unchanged map[fact]bool
}

// A fact is a text in a place.
type fact struct{ place, text string }

// A place is the path of a field. Only the exact one has the object's name and the indexes of items.
type place struct{ exact, loose string }

func rootOf(id object.ID) place { return place{id.Kind + "\x00" + id.Path(), id.Kind} }

func (p place) field(key string) place { return place{p.exact + "\x00" + key, p.loose + "\x00" + key} }
func (p place) item(i int) place       { return place{p.exact + "\x01" + strconv.Itoa(i), p.loose} }
func (p place) keys() place            { return place{p.exact + "\x02", p.loose + "\x02"} }

// Compare learns which fields depend on the secrets, from a chart's objects and from those that
// it gives when each secret is replaced by its [Decoy]. Random fields count as secret too.
func (s *Secrets) Compare(objects, decoys []map[string]any) {
	s.evidence = evidence{map[fact]bool{}, map[fact]bool{}}
	for i, fields := range objects {
		id := object.IDOf(fields)
		twin := slices.IndexFunc(decoys, func(decoy map[string]any) bool { return object.IDOf(decoy) == id })
		if i < len(decoys) && (object.IDOf(decoys[i]) == id || twin < 0 && decoys[i]["kind"] == id.Kind) {
			twin = i // the name itself may be random, or secret
		}
		if twin < 0 {
			s.compare(rootOf(id), fields, nil)
		} else {
			s.compare(rootOf(id), fields, decoys[twin])
		}
	}
}

func (s *Secrets) compare(at place, value, twin any) {
	switch value := value.(type) {
	case map[string]any:
		twins, _ := twin.(map[string]any)
		replaced := false
		for key := range twins {
			_, kept := value[key]
			replaced = replaced || !kept
		}
		for key, field := range value {
			// A key that the decoy merely lacks is a template's own word.
			if _, kept := twins[key]; kept || replaced {
				s.note(at.keys(), key, kept)
			}
			s.compare(at.field(key), field, twins[key])
		}
	case []any:
		twins, _ := twin.([]any)
		for i, item := range value {
			if i < len(twins) {
				s.compare(at.item(i), item, twins[i])
			} else {
				s.compare(at.item(i), item, nil)
			}
		}
	default:
		if text, ok := scalarText(value); ok {
			s.note(at, text, value == twin)
		}
	}
}

func (s *Secrets) note(at place, text string, same bool) {
	exact := fact{at.exact, text}
	if !same {
		s.changed[fact{at.loose, text}], s.unchanged[exact] = true, false
	} else if _, noted := s.unchanged[exact]; !noted { // two hooks may have one name
		s.unchanged[exact] = true
	}
}
