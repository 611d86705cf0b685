package check

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// Formats holds the ways to write a report, by name.
var Formats = map[string]func(io.Writer, *Report) error{
	"text":  writeText,
	"json":  func(w io.Writer, r *Report) error { return writeJSON(w, r) },
	"sarif": func(w io.Writer, r *Report) error { return writeJSON(w, sarif(r)) },
}

func writeText(w io.Writer, r *Report) error {
	var text strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintln(&text, f)
	}
	for _, n := range r.NotChecked {
		fmt.Fprintln(&text, n)
	}
	_, err := fmt.Fprintln(w, text.String()+r.Summary())
	return err
}

func writeJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// sarif returns the report as a log of SARIF 2.1.0, which code hosts show beside the lines of a pull request.
func sarif(r *Report) any {
	type m = map[string]any
	descriptors, results, notifications := []m{}, []m{}, []m{}
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		descriptors = append(descriptors, m{
			"id": rule, "shortDescription": m{"text": rules[rule].summary}, "defaultConfiguration": m{"level": rules[rule].severity},
		})
	}
	for _, f := range r.Findings {
		result := m{"ruleId": f.Rule, "level": f.Severity, "message": m{"text": f.text()}}
		if f.File != "" {
			location := m{"artifactLocation": m{"uri": uriOf(f.File)}}
			if f.Line > 0 {
				location["region"] = m{"startLine": f.Line}
			}
			result["locations"] = []m{{"physicalLocation": location}}
		}
		results = append(results, result)
	}
	for _, n := range r.NotChecked {
		notifications = append(notifications, m{"level": "note", "message": m{"text": n.String()}})
	}
	return m{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []m{{
			"tool":        m{"driver": m{"name": "lazyk8s check", "rules": descriptors}},
			"invocations": []m{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
			"results":     results,
		}},
	}
}

func uriOf(file string) string {
	switch slashed := filepath.ToSlash(file); {
	case strings.Contains(file, "://"):
		return file
	case filepath.IsAbs(file):
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(slashed, "/")}).String()
	default:
		return (&url.URL{Path: slashed}).String()
	}
}
