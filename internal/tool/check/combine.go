package check

import "path/filepath"

// An Origin says which stack something is about, in the report of [Combine].
type Origin struct {
	// Project is the project's folder.
	Project string `json:"project,omitempty"`
	Stack   string `json:"stack,omitempty"`
}

func (o Origin) name() string { return o.Project + " (" + o.Stack + ")" }

// A Stack is one part of a combined report.
type Stack struct {
	Origin
	Objects int  `json:"objects"`
	Passed  bool `json:"passed"`

	report *Report
}

// A Part is the report on one stack, or else the error that kept it from being checked.
type Part struct {
	Origin
	// File is the project's file, at which the error is reported.
	File   string
	Report *Report
	Err    error
}

// Combine returns one report on several stacks, in which a stack that could not be checked is an error.
func (c *Checker) Combine(parts []Part) *Report {
	all := c.newReport()
	for _, p := range parts {
		origin, r := Origin{filepath.ToSlash(p.Project), p.Stack}, p.Report
		if p.Err != nil {
			r = c.newReport()
			r.Errors, r.Findings = 1, []Finding{{Severity: Error, Rule: Failed, File: p.File, Message: p.Err.Error()}}
		}
		all.Stacks = append(all.Stacks, Stack{origin, r.Objects, r.Err() == nil, r})
		all.Objects, all.UnknownValues = all.Objects+r.Objects, all.UnknownValues+r.UnknownValues
		all.Errors, all.Warnings = all.Errors+r.Errors, all.Warnings+r.Warnings
		for _, f := range r.Findings {
			f.Origin = origin
			all.Findings = append(all.Findings, f)
		}
		for _, n := range r.NotChecked {
			n.Origin = origin
			all.NotChecked = append(all.NotChecked, n)
		}
		for _, g := range r.Gaps {
			g.Origin = origin
			all.Gaps = append(all.Gaps, g)
		}
	}
	return all
}
