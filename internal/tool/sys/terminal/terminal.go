// Package terminal makes other people's text safe to print.
package terminal

import (
	"strconv"
	"strings"
	"unicode"
)

// Line escapes, as Go does, whatever could start a new line or make a terminal or a browser show something else. Tabs stay.
func Line(text string) string { return escape(text, "\t") }

// Text is [Line] for text that keeps its line breaks.
func Text(text string) string { return escape(text, "\t\n") }

func escape(text, kept string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) || strings.ContainsRune(kept, r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
