// Package spelling suggests what a misspelt name was meant to be.
package spelling

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the name of which the given one is most likely a typo, or "".
func Nearest(given string, names []string) (found string) {
	best := min(len(given)/3, 2) + 1
	for _, name := range names {
		if distance := levenshtein.Distance(strings.ToLower(given), strings.ToLower(name), nil); distance < best {
			best, found = distance, name
		}
	}
	return found
}
