// Package spelling suggests what a misspelt name was meant to be.
package spelling

import (
	"strings"

	"github.com/texttheater/golang-levenshtein/levenshtein"
)

// Nearest returns the name of which the given one is most likely a typo, or "".
func Nearest(given string, names []string) (found string) {
	best := min(len(given)/3, 2) + 1
	for _, name := range names {
		if distance := Distance(given, name); distance < best {
			best, found = distance, name
		}
	}
	return found
}

// Distance returns the number of characters to add, remove or replace to turn one name into the other, ignoring case.
func Distance(a, b string) int {
	return levenshtein.DistanceForStrings([]rune(strings.ToLower(a)), []rune(strings.ToLower(b)), levenshtein.DefaultOptionsWithSub)
}
