package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

// A Report is the outcome of a check. Its JSON form is the command's.
type Report struct {
	KubeVersion string `json:"kubeVersion"`
	// Objects counts them all, those in NotChecked too.
	Objects  int `json:"objects"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	// UnknownValues counts the values that were skipped.
	UnknownValues int          `json:"unknownValues"`
	Findings      []Finding    `json:"findings"`
	NotChecked    []NotChecked `json:"notChecked"`
}

// A Finding is one error or warning. It holds no secret value.
type Finding struct {
	Severity Severity `json:"severity"`
	Rule     Rule     `json:"rule"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	// Object reads "Deployment shop/web".
	Object  string `json:"object,omitempty"`
	URN     string `json:"urn,omitempty"`
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
}

// NotChecked counts the objects of one kind that the server's rules did not run on.
type NotChecked struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Count      int    `json:"count"`
	Reason     string `json:"reason"`
}

// String returns one line: "main.go:42: Deployment shop/web: spec.replicas: ...". A warning ends with its rule.
func (f Finding) String() string {
	line := join(manifest.Position{Source: f.File, Line: f.Line}.String(), f.text())
	if f.Severity == Warning {
		line += " [warning: " + string(f.Rule) + "]"
	}
	return oneLine(line)
}

func (f Finding) text() string { return join(f.Object, f.Field, f.Message) }

func (n NotChecked) String() string {
	return oneLine(fmt.Sprintf("not checked: %d %s (%s), because %s", n.Count, n.Kind, n.APIVersion, n.Reason))
}

// Summary returns one sentence with the counts.
func (r *Report) Summary() string {
	checked := r.Objects
	for _, n := range r.NotChecked {
		checked -= n.Count
	}
	what := count(r.Objects, "object")
	if checked < r.Objects {
		what = fmt.Sprintf("%d of %s", checked, what)
	}
	text := fmt.Sprintf("Checked %s for Kubernetes %s: %s, %s", what, r.KubeVersion, count(r.Errors, "error"), count(r.Warnings, "warning"))
	if r.UnknownValues > 0 {
		text += ", " + count(r.UnknownValues, "unknown value") + " skipped"
	}
	return text + "."
}

// Passed reports whether there are no errors and, if strict, no warnings.
func (r *Report) Passed(strict bool) bool { return r.Errors == 0 && (!strict || r.Warnings == 0) }

func (c *Checker) report(input Input, subjects []*subject) *Report {
	r := &Report{KubeVersion: c.release.String(), Objects: len(subjects), Findings: []Finding{}, NotChecked: []NotChecked{}}
	for _, f := range input.unreadable {
		if !slices.Contains(c.ignores, ignore{rule: f.Rule}) {
			r.Findings = append(r.Findings, f)
		}
	}
	lines := lineFinder{texts: input.texts}
	unchecked := map[NotChecked]int{}
	for _, s := range subjects {
		r.UnknownValues += len(s.unknowns)
		if s.unchecked != "" {
			unchecked[NotChecked{APIVersion: s.APIVersion, Kind: s.Kind, Reason: s.unchecked}]++
		}
		silenced := s.silenced(c.ignores)
		for _, f := range s.faults {
			if slices.Contains(silenced, f.rule) {
				continue
			}
			position := lines.find(s.Position(), f.at)
			finding := Finding{rules[f.rule].severity, f.rule, position.Source, position.Line, s.String(), "", f.field, shorten(f.message)}
			if s.Resource != nil {
				finding.URN = s.Resource.URN
			}
			r.Findings = append(r.Findings, finding)
		}
	}
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.text(), b.text()), cmp.Compare(a.URN, b.URN))
	})
	r.Findings = slices.Compact(r.Findings) // Kubernetes reports some faults twice
	for _, f := range r.Findings {
		if f.Severity == Error {
			r.Errors++
		} else {
			r.Warnings++
		}
	}
	for _, n := range slices.SortedFunc(maps.Keys(unchecked), func(a, b NotChecked) int { return cmp.Compare(a.String(), b.String()) }) {
		n.Count = unchecked[n]
		r.NotChecked = append(r.NotChecked, n)
	}
	return r
}

// shorten drops the middle of a message that quotes a large value, since the reason comes last.
func shorten(message string) string {
	const head, tail = 200, 600
	if runes := []rune(message); len(runes) > head+tail {
		return string(runes[:head]) + " … " + string(runes[len(runes)-tail:])
	}
	return message
}

// oneLine escapes line breaks and terminal codes, which names and values may hold.
func oneLine(text string) string {
	var line strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return line.String()
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
