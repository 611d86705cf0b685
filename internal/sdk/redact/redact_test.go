package redact

import "testing"

func TestURLs(t *testing.T) {
	for text, want := range map[string]string{
		"https://me:p@ss@example.com/a.yaml?token=t":         "https://example.com/a.yaml",
		"https://me:a/b?c@example.com/a?x=y":                 "https://example.com/a",
		`Get "http://t@a.test:80/x?k=v": ssh://git@b.test/r`: `Get "http://a.test:80/x": ssh://b.test/r`,
		"oci://example.com:5000/chart@sha256:00":             "oci://example.com:5000/chart@sha256:00",
		"http://[::1]:80/a@b":                                "http://[::1]:80/a@b",
		"./charts/@scope/what?.yaml":                         "./charts/@scope/what?.yaml",
		"://":                                                "://",
	} {
		if got := URLs(text); got != want {
			t.Errorf("URLs(%q) = %q, want %q", text, got, want)
		}
	}
}
