package manifest

import (
	"regexp"
	"strings"

	"github.com/texttheater/golang-levenshtein/levenshtein"
	"gopkg.in/yaml.v3"
)

// findSimilarKey returns the key of map n that is want, or else one that looks like a typo of it, or nil.
func findSimilarKey(n *yaml.Node, want string) (similar *yaml.Node) {
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Value == want {
			return key
		}
		if similar == nil && isTypo(key.Value, want) {
			similar = key
		}
	}
	return similar
}

// isTypo ignores case, and allows one character to be added, removed, replaced or moved.
func isTypo(text, want string) bool {
	a, b := []rune(strings.ToLower(text)), []rune(strings.ToLower(want))
	// The default options count a replacement as two edits.
	return max(len(a)-len(b), len(b)-len(a)) <= 1 && levenshtein.DistanceForStrings(a, b, levenshtein.DefaultOptions) <= 2
}

// hidesObject reports whether n is a string, or a map with a key, that spells out an object.
// A stray line above compact JSON is enough to turn all of it into one string.
func hidesObject(n *yaml.Node) bool {
	for i := 0; i < len(n.Content); i += 2 {
		if hidesObject(n.Content[i]) {
			return true
		}
	}
	hasKey := func(key string) bool {
		return strings.Contains(n.Value, key) && regexp.MustCompile(key+`["' ]*:`).MatchString(n.Value)
	}
	return hasKey("apiVersion") && hasKey("kind")
}
