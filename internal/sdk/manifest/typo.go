package manifest

import (
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// findSimilarKey returns the key of map n that is want or else one that is a typo of it, if any.
func findSimilarKey(n *yaml.Node, want string) (similar *yaml.Node) {
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Value == want {
			return key
		}
		if similar == nil && withinOneEdit(letters(key.Value), letters(want)) {
			similar = key
		}
	}
	return similar
}

// hidesObject reports whether n is a string, or a map with a key, that spells out an object.
// A stray line above compact JSON is enough to turn all of it into one string.
func hidesObject(n *yaml.Node) bool {
	for i := 0; i < len(n.Content); i += 2 {
		if hidesObject(n.Content[i]) {
			return true
		}
	}
	return spellsKey(n.Value, "apiVersion") && spellsKey(n.Value, "kind")
}

func spellsKey(text, key string) bool {
	for {
		_, after, found := strings.Cut(text, key)
		if !found {
			return false
		}
		if text = strings.TrimLeft(after, `"' `); strings.HasPrefix(text, ":") {
			return true
		}
	}
}

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

// withinOneEdit allows one letter to be added, removed, replaced or swapped with the next.
func withinOneEdit(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return len(a)+len(b) <= 1
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
	return swapped || a[1:] == b || a == b[1:] || a[1:] == b[1:]
}
