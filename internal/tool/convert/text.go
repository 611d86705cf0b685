package convert

import (
	"go/build/constraint"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// maxBackticks is how many backticks a raw string may be broken up for.
const maxBackticks = 200

// quote returns a Go expression for a string. Text of several lines, or with quotes or backslashes, is a raw string.
func quote(text string) string {
	multiline := strings.Contains(strings.TrimSuffix(text, "\n"), "\n")
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && isHidden(r) }):
		return strconv.Quote(text) // Go drops a carriage return from a raw string, and the others would not be seen.
	case strings.Count(text, "`") > maxBackticks, !multiline && (!strings.ContainsAny(text, `"\`) || strings.ContainsAny(text, "`\n")):
		return strconv.Quote(text)
	}
	var pieces []string
	for text != "" {
		plain, _, _ := strings.Cut(text, "`")
		rest := strings.TrimLeft(text[len(plain):], "`")
		if plain != "" {
			pieces = append(pieces, "`"+plain+"`")
		}
		if backticks := text[len(plain) : len(text)-len(rest)]; backticks != "" {
			pieces = append(pieces, `"`+backticks+`"`)
		}
		text = rest
	}
	return strings.Join(pieces, " + ")
}

func isHidden(r rune) bool { return r != '\t' && !unicode.IsPrint(r) }

// printable makes text safe for one line of a comment or a message.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !isHidden(r), unicode.Is(unicode.Join_Control, r): // Emoji and some scripts need the joiners.
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return unicode.ReplacementChar
	}, text)
}

// comment returns YAML comments as lines of Go comments, each with its line end.
func comment(yaml string) string {
	var lines strings.Builder
	for line := range strings.Lines(strings.TrimSpace(yaml)) {
		line = strings.TrimSpace(printable(line))
		if line == "" {
			lines.WriteString("\n")
			continue
		}
		// The space keeps a directive such as go:generate from taking effect. Only +build works with one.
		text := "// " + strings.TrimPrefix(strings.TrimPrefix(line, "#"), " ")
		if constraint.IsPlusBuild(text) || strings.Contains(text, "//go:build") {
			text = "// " + strconv.Quote(strings.ReplaceAll(text[3:], "//go:build", "// go:build"))
		}
		// gofmt would take a comment in the first column for documentation, and rewrite it.
		lines.WriteString("\t" + strings.TrimRight(text, " ") + "\n")
	}
	return lines.String()
}

// isWhole reports whether a number fits an int.
func isWhole(number float64) bool {
	return number == math.Trunc(number) && number >= math.MinInt64 && number < math.MaxInt64
}

func numberLiteral(number float64) string {
	if isWhole(number) {
		return strconv.FormatInt(int64(number), 10)
	}
	return strconv.FormatFloat(number, 'g', -1, 64)
}
