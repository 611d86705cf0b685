package conceal

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	mathrand "math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// StandIn returns a JSON value with the shape of a secret one and none of its content, so that code
// most likely takes the same path with both. Each character is drawn at random from the others of its
// class: hex stays hex, and base64 stays base64. Text that holds JSON stays JSON.
//
// A map keeps its keys, by which code finds its parts. It gains one, so that whatever lists them differs too.
func StandIn(secret any) any {
	switch v := secret.(type) {
	case map[string]any:
		fields, extra := make(map[string]any, len(v)+1), "a"+strings.ToLower(rand.Text()[:8])
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if fields[key] = StandIn(v[key]); v[key] != nil {
				fields[extra] = StandIn(v[key])
			}
		}
		return fields
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = StandIn(item)
		}
		return items
	case bool:
		return !v
	case float64:
		number, _ := strconv.ParseFloat(redraw(strconv.FormatFloat(v, 'f', -1, 64)), 64)
		return max(-1e308, min(number, 1e308))
	case string:
		if tree, ok := parseJSON(v); ok {
			text, _ := json.Marshal(StandIn(tree)) // it came from JSON
			return string(text)
		}
		if text := redraw(v); text != v {
			return text
		}
		return redraw(strings.Repeat("x", len(v))) // it is all punctuation
	}
	return secret
}

// parseJSON reads a text that holds a map, a list or a Boolean.
func parseJSON(text string) (tree any, ok bool) {
	_ = json.Unmarshal([]byte(text), &tree) // other text leaves it nil
	switch tree.(type) {
	case map[string]any, []any, bool:
		return tree, true
	}
	return nil, false
}

var (
	// Other punctuation stays, since it gives a URL, an address or a file its structure. No digit
	// becomes a zero, which at the start would shorten a number or make it octal.
	textClasses = []string{"123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "!$*^~"}
	hexClasses  = []string{"123456789", "abcdef", "ABCDEF"}
	hexText     = regexp.MustCompile(`^[[:xdigit:]:.\s-]*$`)
	urlEscape   = regexp.MustCompile(`%[[:alnum:]]{2}`)
)

func redraw(text string) string {
	classes := textClasses
	if hexText.MatchString(text) {
		classes = hexClasses
	}
	return urlEscape.ReplaceAllString(strings.Map(func(r rune) rune {
		class := "àáâãäåæçèéêë"
		if i := slices.IndexFunc(classes, func(class string) bool { return strings.ContainsRune(class, r) }); i >= 0 || r == '0' {
			class = classes[max(i, 0)]
		} else if r <= '~' {
			return r
		}
		others := []rune(strings.ReplaceAll(class, string(r), ""))
		return others[mathrand.IntN(len(others))]
	}, text), "%7E")
}
