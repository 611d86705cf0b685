package render

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// notText matches what some YAML reader takes for another type. The library quotes
// only what it would misread itself, but kubectl and others follow YAML 1.1.
var notText = regexp.MustCompile(`^(?i:|~|=|<<|null|y|n|yes|no|on|off|true|false` +
	`|[-+]?\.(inf|nan)` +
	`|[-+]?[\d.][\d._:]*(e[-+]?\d+)?` + // decimal, octal and base 60
	`|[-+]?0[box][\da-f_]+` +
	`|\d{4}-\d\d?-\d\d?([t\s].*)?)$`)

func stringNode(s string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	if notText.MatchString(s) || !fitsBlock(s) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// fitsBlock reports whether s keeps its white space without escapes. The library would
// otherwise write blocks with indentation and chomping hints, some of which read back wrongly.
func fitsBlock(s string) bool {
	return strings.TrimLeftFunc(s, unicode.IsSpace) == s && !strings.HasSuffix(s, "\n\n") &&
		!strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) })
}

// numberNode writes no exponent, so that a whole number is an integer to every reader.
func numberNode(n float64) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatFloat(n, 'f', -1, 64)}
}

// These strings are printed in place of a value, whatever its type.
const (
	secretText  = "[secret]"
	unknownText = "[unknown]"
)
