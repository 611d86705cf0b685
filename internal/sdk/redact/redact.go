// Package redact removes credentials from URLs, so that a message can show them.
package redact

import (
	"regexp"
	"strings"
)

// URL drops the user information, the query and the fragment of a URL, even a malformed one.
// Text with no scheme, such as a path that holds "@" or "?", stays as it is.
func URL(text string) string {
	scheme, rest, found := strings.Cut(text, "://")
	if !found {
		return text
	}
	// A password may hold a bare "/" or "?", and the path of an image may hold "@sha256:".
	host, _, _ := strings.Cut(withoutQuery(rest), "/")
	if at := strings.LastIndex(host, "@"); at >= 0 {
		rest = rest[at+1:]
	} else if hasPassword(host) {
		rest = rest[strings.LastIndex(rest, "@")+1:]
	}
	return scheme + "://" + withoutQuery(rest)
}

// URLs applies [URL] to each URL in a message. One ends at a space or a double quote.
func URLs(message string) string {
	return regexp.MustCompile(`://[^\s"]*`).ReplaceAllStringFunc(message, URL)
}

func withoutQuery(address string) string { return address[:strings.IndexAny(address+"?", "?#")] }

// hasPassword reports whether what looks like a host has something other than a port after its colon.
func hasPassword(host string) bool {
	_, port, _ := strings.Cut(host[strings.LastIndex(host, "]")+1:], ":")
	return strings.Trim(port, "0123456789") != ""
}
