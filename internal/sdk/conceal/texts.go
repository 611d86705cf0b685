package conceal

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A piece of a secret with fewer characters than this turns up in unrelated text by chance.
	minPiece = 4
	// A piece of base64 needs this many characters before its case can be ignored as well.
	minCaselessPiece = 8
)

// Secrets holds the texts by which secrets show in a field or a message. All but encoded are in lower case. The zero value has none.
type Secrets struct {
	// anywhere holds each whole secret, however short, and its longer pieces.
	anywhere []string
	// encoded holds short pieces of base64, which count only in their own case.
	encoded []string
	// words holds the short lines of longer secrets, which count only where they stand alone.
	words []string
	// tiny holds the secrets that leave too little trace in base64, which has to be decoded to find them.
	tiny []string
}

// Add notes each string and number in a JSON value as a secret.
func (s *Secrets) Add(tree any) {
	switch tree := tree.(type) {
	case map[string]any:
		for _, value := range tree {
			s.Add(value)
		}
	case []any:
		for _, value := range tree {
			s.Add(value)
		}
	case float64:
		// Helm prints a large number with an exponent unless told otherwise.
		s.Add([]any{strconv.FormatFloat(tree, 'f', -1, 64), strconv.FormatFloat(tree, 'g', -1, 64)})
	case string:
		if parts, ok := parseJSON(tree); ok {
			s.Add(parts)
		}
		if decoded, ok := decodeText(strings.TrimRight(tree, "=")); ok && isLong(decoded) { // as a Secret's data is read
			s.Add(decoded)
		}
		// A template may indent a text, so each line counts by itself.
		lines := strings.Split(tree, "\n")
		hasLongLine := slices.ContainsFunc(lines, isLong)
		for _, line := range lines {
			switch line = strings.TrimSpace(line); {
			case line == "":
			case isLong(line) || !hasLongLine:
				s.addWhole(line)
			default:
				s.words = append(s.words, lower(line), lower(base64.StdEncoding.EncodeToString([]byte(line))))
			}
		}
	}
}

func isLong(line string) bool {
	return len(slices.DeleteFunc([]rune(line), func(r rune) bool { return !isWordPart(r) })) >= minPiece
}

// lower leaves a letter such as İ, whose lower case has another length, since Redact compares texts of one length.
func lower(text string) string {
	return strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}, text)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (s *Secrets) addWhole(text string) {
	asJSON, _ := json.Marshal(text) // A string always has a JSON form.
	unwrap := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	quoted := unwrap(strconv.Quote(text))
	forms := []string{
		text, quoted, unwrap(strconv.Quote(quoted)), unwrap(string(asJSON)), strings.ReplaceAll(text, "'", "''"),
		url.QueryEscape(text), url.PathEscape(text), url.User(text).String(), base64.StdEncoding.EncodeToString([]byte(text)),
	}
	// Inside longer base64 a text starts at one of three offsets, and shares its end characters with its neighbours.
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte("xx"[:shift] + text))
		switch piece := encoded[(shift*8+5)/6 : (shift+len(text))*8/6]; {
		case len(piece) >= minCaselessPiece:
			forms = append(forms, piece)
		case len(piece) >= minPiece-1:
			s.encoded = append(s.encoded, piece)
		default:
			s.tiny = append(s.tiny, lower(text))
		}
	}
	for _, form := range forms {
		s.anywhere = append(s.anywhere, lower(form))
	}
}

func (s Secrets) showIn(text string) bool {
	folded := lower(text)
	return containsAny(folded, s.anywhere) || containsAny(text, s.encoded) ||
		slices.ContainsFunc(s.words, func(word string) bool { return standsAlone(word, folded) }) ||
		len(s.tiny) > 0 && containsAny(lower(decodedParts(text)), s.tiny)
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// standsAlone reports whether a word is in a text with no letter or digit next to it.
// Mere punctuation, such as the brace on a line of JSON, has to be the whole text.
func standsAlone(word, text string) bool {
	if !strings.ContainsFunc(word, isWordPart) {
		return strings.TrimSpace(text) == word
	}
	for i := range text {
		if strings.HasPrefix(text[i:], word) && isBounded(text, i, i+len(word)) {
			return true
		}
	}
	return false
}

func isBounded(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return !isWordPart(before) && !isWordPart(after)
}

// decodedParts returns the text of each part that is base64 for readable text.
func decodedParts(text string) string {
	var all []byte
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordPart(r) && r != '+' && r != '/' }) {
		if decoded, ok := decodeText(part); ok {
			all = append(append(all, decoded...), 0)
		}
	}
	return string(all)
}

func decodeText(encoded string) (text string, readable bool) {
	decoded, err := base64.RawStdEncoding.Strict().DecodeString(encoded)
	unreadable := func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) && !unicode.IsSpace(r) }
	return string(decoded), err == nil && !strings.ContainsFunc(string(decoded), unreadable)
}

// Redact returns a message, such as an error of Helm's, with "[secret]" wherever it quotes a secret.
func (s Secrets) Redact(message string) string {
	hidden := make([]bool, len(message))
	for _, form := range slices.Concat(s.anywhere, s.encoded, s.words) {
		for start := 0; form != "" && start+len(form) <= len(message); start++ {
			end := start + len(form)
			// A short secret such as "1" must not blot out every word that has it.
			if strings.EqualFold(message[start:end], form) && (len(form) >= minPiece || isBounded(message, start, end)) {
				for i := start; i < end; i++ {
					hidden[i] = true
				}
			}
		}
	}
	var redacted strings.Builder
	for i := range len(message) {
		if !hidden[i] {
			redacted.WriteByte(message[i])
		} else if i == 0 || !hidden[i-1] {
			redacted.WriteString("[secret]")
		}
	}
	return redacted.String()
}
