package manifest

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

// toText returns data as UTF-8 in which every line, the last included, ends in "\n".
func toText(source string, data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return "", fmt.Errorf("%s: %w", source, err)
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if strings.Contains(text, "\r") {
		// kubectl, too, reads a line end that was converted to CRLF twice as one.
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	at := Position{Source: source}
	for line := range strings.Lines(text) {
		at.Line++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", at.errorf("this line is not valid UTF-8; open the file and save it as UTF-8")
		}
	}
	return text, nil
}

// documents yields the text of each document, after the number of lines that come before it.
// Each is parsed by itself, as in kubectl, so JSON and YAML can mix and an anchor ends with its document.
func documents(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var start, end, linesBefore, lines int
		begun, directives := false, false
		for whole := range strings.Lines(text) {
			// Files that were joined together have a byte order mark where each began.
			line := strings.TrimLeft(whole, byteOrderMark)
			lineStart := end + len(whole) - len(line)
			end += len(whole)
			lines++
			marker, bare := documentMarker(line)
			switch {
			case marker == "---" && directives:
				begun, directives = true, false
			case marker != "":
				if !yield(linesBefore, text[start:end-len(whole)]) {
					return
				}
				start, linesBefore, begun, directives = end, lines, !bare, false
				if !bare {
					start, linesBefore = lineStart, lines-1
				}
			case !begun && !directives && isBlank(line):
				start, linesBefore = end, lines
			case !begun && !directives:
				start, directives = lineStart, line[0] == '%'
				begun = !directives
			}
		}
		yield(linesBefore, text[start:])
	}
}

// documentMarker returns the "---" or "..." that starts a line, and whether only a comment follows.
func documentMarker(line string) (marker string, bare bool) {
	if !strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "...") {
		return "", false
	}
	marker, rest := line[:3], line[3:]
	bare = isBlank(rest)
	if strings.IndexByte(" \t\n", rest[0]) >= 0 || marker == "---" && bare {
		return marker, bare
	}
	return "", false
}

// isBlank reports whether a line holds at most a comment.
func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#' && !strings.ContainsAny(line, unicodeBreaks)
}

// unicodeBreaks end a line, and so a comment, in YAML 1.1.
const unicodeBreaks = "\u0085\u2028\u2029"
