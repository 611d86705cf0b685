// Package report puts a plan into words, and prints it as text, Markdown or JSON. A report holds no secret value.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
)

// A Report says what a change does to some stacks.
type Report struct {
	// Base names what was compared with.
	Base   string   `json:"base"`
	Stacks []Stack  `json:"stacks"`
	Notes  []string `json:"notes,omitempty"`
}

// A Stack is one stack's part of a report.
type Stack struct {
	Project string `json:"project"`
	Stack   string `json:"stack"`
	// Dir is the project's folder, as the user wrote it.
	Dir string `json:"dir"`
	// Failure says why there is no plan, or why the steps cannot be relied on.
	Failure string `json:"error,omitempty"`
	Gaps    []Gap  `json:"gaps"`
	Steps   []Step `json:"steps"`
	// Unchanged counts the objects that have no step, and Ignored those of them that differ only in ignored fields.
	Unchanged int      `json:"unchanged"`
	Ignored   int      `json:"ignored,omitempty"`
	Advice    []Advice `json:"advice,omitempty"`
	// Warnings tell of dangers that have no step, and count as a difference. Notes tell of what the comparison assumed.
	Warnings []string `json:"warnings,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// A Step is a [plan.Step] in words.
type Step struct {
	Op         plan.Op `json:"op"`
	APIVersion string  `json:"apiVersion,omitempty"`
	Kind       string  `json:"kind"`
	// Namespace and Name are empty if they are not set, or are secret or unknown.
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	URN       string `json:"urn"`
	Provider  string `json:"provider,omitempty"`
	// Autonamed is true if Pulumi adds a random suffix to the name.
	Autonamed   bool `json:"autonamed,omitempty"`
	Patch       bool `json:"patch,omitempty"`
	DeleteFirst bool `json:"deleteFirst,omitempty"`
	LosesData   bool `json:"losesData,omitempty"`
	Uncertain   bool `json:"uncertain,omitempty"`
	// ForcedBy holds the paths of the fields that force a replacement.
	ForcedBy []string `json:"forcedBy,omitempty"`
	Reasons  []string `json:"reasons,omitempty"`
	// Lines show the fields. Each starts with "+", "-", "!" or a space.
	Lines []string `json:"changes,omitempty"`
	// Title names the object, and its provider if the program has several.
	Title string `json:"-"`
}

// Advice tells how to keep the objects of a resource whose URN has changed.
type Advice struct {
	// Resource names the resource that takes the aliases, and Position is its line of Go if that is known.
	Resource string `json:"resource"`
	URN      string `json:"urn"`
	Position string `json:"position,omitempty"`
	// Aliases are Go expressions of the type pulumi.Alias.
	Aliases []string `json:"aliases"`
}

// A Gap is something that the comparison could not establish.
type Gap struct {
	Kind     gap.Kind `json:"kind"`
	URN      string   `json:"urn,omitempty"`
	Position string   `json:"position,omitempty"`
	Message  string   `json:"message"`
	// HidesChanges is true unless the gap is the same on both sides. Such a gap counts as a difference.
	HidesChanges bool `json:"hidesChanges"`
}

// Differs reports whether a deployment would do, or may do, anything to the stack's objects.
func (s Stack) Differs() bool { return len(s.Steps)+len(s.Warnings) > 0 || s.incomplete() }

func (s Stack) incomplete() bool {
	return slices.ContainsFunc(s.Gaps, func(g Gap) bool { return g.HidesChanges })
}

// Differs reports whether any stack does.
func (r *Report) Differs() bool { return slices.ContainsFunc(r.Stacks, Stack.Differs) }

// Has reports whether any stack has a step with one of the operations. A refusal always counts, since the
// deployment stops halfway, and so does a gap that could hide such a step.
func (r *Report) Has(ops []plan.Op) bool {
	return slices.ContainsFunc(r.Stacks, func(s Stack) bool {
		return s.incomplete() || slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Op == plan.Refused || slices.Contains(ops, step.Op) })
	})
}

// Err returns the failures of the stacks.
func (r *Report) Err() error {
	var errs []error
	for _, s := range r.Stacks {
		if s.Failure != "" && len(r.Stacks) > 1 {
			errs = append(errs, fmt.Errorf("%s (%s): %s", s.Dir, s.Stack, s.Failure))
		} else if s.Failure != "" {
			errs = append(errs, errors.New(s.Failure))
		}
	}
	return errors.Join(errs...)
}

// JSON returns the report for a program. An empty list is [], and never null.
func (r *Report) JSON() string {
	full := *r
	full.Stacks = make([]Stack, len(r.Stacks))
	for i, s := range r.Stacks {
		s.Gaps, s.Steps = append([]Gap{}, s.Gaps...), append([]Step{}, s.Steps...)
		full.Stacks[i] = s
	}
	text, _ := json.MarshalIndent(full, "", "  ") // it has only text, numbers and booleans
	return string(text) + "\n"
}
