package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/terminal"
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
	Gaps          []Gap        `json:"gaps"`
	// Stacks is set in the report of [Combine].
	Stacks []Stack `json:"stacks,omitempty"`

	strict bool
}

// A Finding is one error or warning. It holds no secret value.
type Finding struct {
	Severity Severity `json:"severity"`
	Rule     Rule     `json:"rule,omitempty"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	// Object reads "Deployment shop/web".
	Object  string `json:"object,omitempty"`
	URN     string `json:"urn,omitempty"`
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
	Origin
}

// A Gap is something that the check could not establish. It is an [Error] if it fails the check, and otherwise a [Note].
type Gap struct {
	Kind gap.Kind `json:"kind"`
	Finding
}

// NotChecked counts the objects of one kind that the server's rules did not run on.
type NotChecked struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Count      int    `json:"count"`
	Reason     string `json:"reason"`
	Origin
}

// String returns one line: "main.go:42: Deployment shop/web: spec.replicas: ...". A warning ends with its rule.
func (f Finding) String() string {
	line := join(manifest.Position{Source: f.File, Line: f.Line}.String(), f.text())
	if f.Severity == Warning {
		line += " [warning: " + string(f.Rule) + "]"
	}
	return terminal.Line(line)
}

func (f Finding) text() string { return join(f.Object, f.Field, f.Message) }

func (g Gap) String() string { return g.Finding.String() + " [gap: " + string(g.Kind) + "]" }

// Counted reports whether a gap needs no line of its own, because it passes and the summary has it.
func (g Gap) Counted() bool {
	return g.Severity == Note && (g.Field != "" || g.Kind == gap.NotValidated)
}

func (n NotChecked) String() string {
	return terminal.Line(fmt.Sprintf("not checked: %d %s (%s), because %s", n.Count, n.Kind, n.APIVersion, n.Reason))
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
	if r.Stacks != nil {
		what += " in " + count(len(r.Stacks), "stack")
	}
	text := fmt.Sprintf("Checked %s for Kubernetes %s: %s, %s", what, r.KubeVersion, count(r.Errors, "error"), count(r.Warnings, "warning"))
	if r.UnknownValues > 0 {
		text += ", " + count(r.UnknownValues, "unknown value") + " skipped"
	}
	if n := r.failingGaps(); n > 0 {
		text += ", " + count(n, "gap") + " not allowed"
	}
	return text + "."
}

func (r *Report) failingGaps() (n int) {
	for _, g := range r.Gaps {
		if g.Severity == Error {
			n++
		}
	}
	return n
}

// Err returns why the check failed, or nil.
func (r *Report) Err() error {
	switch {
	case r.Errors > 0:
		return errors.New("the check found errors")
	case r.failingGaps() > 0:
		return errors.New("the check is incomplete; each gap in the report says what to supply")
	case r.strict && r.Warnings > 0:
		return errors.New("the check found warnings, and --strict is set")
	}
	return nil
}

func (c *Checker) newReport() *Report {
	return &Report{KubeVersion: c.release.String(), Findings: []Finding{}, NotChecked: []NotChecked{}, Gaps: []Gap{}, strict: c.policy.Strict}
}

func (c *Checker) report(input Input, subjects []*subject) *Report {
	r := c.newReport()
	r.Objects = len(subjects)
	for _, f := range slices.Concat(input.unreadable, input.runFindings()) {
		if !slices.Contains(c.ignores, ignore{rule: f.Rule}) {
			r.Findings = append(r.Findings, f)
		}
	}
	var gaps []gap.Gap
	if input.run != nil {
		gaps = input.run.Gaps()
	}
	lines := lineFinder{texts: input.texts}
	unchecked := map[NotChecked]int{}
	for _, s := range subjects {
		r.UnknownValues += len(s.unknowns)
		silenced := s.silenced(c.ignores)
		if s.unchecked == "" && s.faults == nil {
			continue
		}
		name, urn := s.String(), ""
		if s.Resource != nil {
			urn = s.Resource.ShownURN()
		}
		if s.unchecked != "" {
			unchecked[NotChecked{APIVersion: s.APIVersion, Kind: s.Kind, Reason: s.unchecked}]++
		}
		if s.unchecked != "" && !slices.Contains(silenced, NotValidated) {
			gaps = append(gaps, gap.Gap{
				Kind: gap.NotValidated, URN: urn, Position: s.Position(), Subject: name,
				Message: "it is not checked, because " + s.unchecked, Advice: "To accept that, ignore " + string(NotValidated) + ".",
			})
		}
		for _, f := range s.faults {
			if f = s.shown(f); !slices.Contains(silenced, f.rule) {
				position := lines.find(s.Position(), f.at)
				r.Findings = append(r.Findings, Finding{
					Severity: rules[f.rule].severity, Rule: f.rule, File: cmp.Or(position.Source, input.project), Line: position.Line,
					Object: name, URN: urn, Field: f.field, Message: shorten(f.message),
				})
			}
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
	for _, g := range gaps {
		f := Finding{
			Severity: Note, File: cmp.Or(g.Position.Source, input.project), Line: g.Position.Line,
			Object: g.Subject, URN: g.URN, Field: g.Field, Message: strings.TrimSpace(g.Message + ". " + g.Advice),
		}
		if c.policy.Refuses(g) {
			f.Severity = Error
		}
		r.Gaps = append(r.Gaps, Gap{g.Kind, f})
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

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
