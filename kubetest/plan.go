package kubetest

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
	"github.com/lazyk8s/lazyk8s/internal/tool/check"
	"github.com/lazyk8s/lazyk8s/internal/tool/diff/report"
)

// A Plan is what "pulumi up" would do, as the command "lazyk8s diff" reports it.
type Plan struct {
	// Steps has the most dangerous first. Objects that stay as they are have none.
	Steps []Step
	// Gaps say what could not be compared, and Notes tell of changes that Pulumi does not carry out.
	Gaps, Notes []string

	t testing.TB
}

// A Step is what happens to one object.
type Step struct {
	// Op is "create", "update", "replace", "delete", "forget" or "refused".
	Op string
	// Namespace and Name are empty if they are not set, or are secret or unknown.
	Kind, Namespace, Name, URN string
	// DeleteFirst is true for a replacement that deletes the old object before it creates the new one.
	DeleteFirst bool
	// LosesData is true if the step can destroy data, as deleting a volume claim does.
	LosesData bool
	// ForcedBy holds the paths of the fields that force a replacement.
	ForcedBy []string

	text string
}

// String returns the step with its reasons and the fields that change, without secrets.
func (s Step) String() string { return s.text }

// Only returns the steps that have one of the operations.
func (p *Plan) Only(ops ...string) []Step {
	p.t.Helper()
	for _, op := range ops {
		if !slices.Contains(plan.Ops, plan.Op(op)) {
			p.t.Fatalf("%q is not an operation. They are: %v", op, plan.Ops)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Steps), func(s Step) bool { return !slices.Contains(ops, s.Op) })
}

// PlanFrom returns what deploying s would do to a stack that holds old. Both must have the same [Options.Project] and [Options.Stack].
//
// An update is put to the API server's rules, which run in the same separate program as those of [Stack.Check].
func (s *Stack) PlanFrom(old *Stack) *Plan {
	s.t.Helper()
	if old.identity != s.identity {
		s.t.Fatalf("a plan needs two runs of one stack, but these are of %s and %s", old.identity, s.identity)
		return nil
	}
	stack, err := report.Compare(s.t.Context(), plan.Run{Result: old.traced(), Again: old.again}, plan.Run{Result: s.traced(), Again: s.again},
		report.Options{AllowUnknown: s.allowUnknown, SupplyAdvice: advice, Server: check.Options{KubeVersion: s.kubeVersion, Progress: os.Stderr}})
	if err != nil {
		s.t.Fatalf("the update could not be planned: %v", err)
		return nil
	}
	p := &Plan{t: s.t, Notes: slices.Concat(stack.Warnings, stack.Notes)}
	for _, step := range stack.Steps {
		p.Steps = append(p.Steps, Step{
			Op: string(step.Op), Kind: step.Kind, Namespace: step.Namespace, Name: step.Name, URN: step.URN,
			DeleteFirst: step.DeleteFirst, LosesData: step.LosesData, ForcedBy: step.ForcedBy, text: step.String(),
		})
	}
	for _, gap := range stack.Gaps {
		p.Gaps = append(p.Gaps, gap.Message)
	}
	return p
}

// String returns the steps, one after another.
func (p *Plan) String() string {
	var texts []string
	for _, s := range p.Steps {
		texts = append(texts, s.text)
	}
	return strings.Join(texts, "\n")
}
