package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/check"
	"github.com/lazyk8s/lazyk8s/internal/tool/schema"
)

// Options choose what a report shows.
type Options struct {
	// Provider, if set, keeps only the objects of the provider with that name.
	Provider string
	// Ignore holds the fields whose changes are left out of an update. They never hide any other step.
	Ignore []FieldPattern
	// SameCode is true if both runs are known to be of the same files. Then what neither can establish is the same in both.
	SameCode bool
	// AllowUnknown is as in [gap.Policy], and SupplyAdvice tells the user how to supply an unknown value.
	AllowUnknown bool
	SupplyAdvice string
	// Rewrite, if not nil, is applied to the text of each gap.
	Rewrite func(string) string
	// CallersGaps are those that the caller has found. Each may hide changes.
	CallersGaps []gap.Gap
	// Server describes the API server whose rules are applied to updates.
	Server check.Options
}

// ErrNoProvider is wrapped by the error for an [Options.Provider] that neither run has.
var ErrNoProvider = errors.New("the program has no objects for provider")

// Compare plans the update from one run to the other, and describes it. The caller names the stack.
// If the error is for a gap, the description is returned with it.
func Compare(ctx context.Context, old, next plan.Run, opts Options) (Stack, error) {
	p, err := plan.Make(old, next, schema.Builtin, func(steps []plan.Step, objects []provider.Object) ([]plan.Verdict, error) {
		updates := make([]check.Update, len(steps))
		for i, s := range steps {
			updates[i] = check.Update{Old: *s.Old, New: *s.New}
		}
		answers, err := check.Updates(ctx, opts.Server, updates, objects)
		verdicts := make([]plan.Verdict, len(answers))
		for i, answer := range answers {
			verdicts[i] = plan.Verdict(answer)
		}
		return verdicts, err
	})
	if err != nil {
		return Stack{}, err
	}
	d := &description{Options: opts, advised: map[*engine.Resource]bool{}}
	d.addRunGaps(old.Result, next.Result)
	for _, g := range opts.CallersGaps {
		d.addGap(g, true)
	}
	if err := d.addPlan(p); err != nil {
		return Stack{}, err
	}
	_, err = gap.Policy{AllowUnknown: opts.AllowUnknown}.Decide(d.gaps)
	return d.Stack, err
}

type description struct {
	Options
	Stack
	showProviders bool
	advised       map[*engine.Resource]bool
	gaps          []gap.Gap
}

func (d *description) addPlan(p *plan.Plan) error {
	all := slices.Concat(p.Steps, p.Unchanged)
	providers := map[string]bool{}
	for _, s := range all {
		for _, name := range providersOf(s) {
			providers[name] = true
		}
	}
	if d.Provider != "" && !providers[d.Provider] {
		return fmt.Errorf("%w %q, on the branch or at the base. Its providers are: %s",
			ErrNoProvider, d.Provider, cmp.Or(strings.Join(slices.Sorted(maps.Keys(providers)), ", "), "none"))
	}

	d.showProviders = len(providers) > 1
	var errs []error
	for _, s := range all {
		if d.Provider == "" || s.Object() == nil || slices.Contains(providersOf(s), d.Provider) {
			errs = append(errs, d.add(s))
		}
	}
	for _, s := range p.Skipped {
		if text := d.reason(s, s.Reasons[0]); s.Reasons[0].Cause == plan.NothingMoves {
			d.Warnings = append(d.Warnings, text)
		} else {
			d.Notes = append(d.Notes, text)
		}
	}
	return errors.Join(errs...)
}

func providersOf(s plan.Step) (names []string) {
	for _, o := range []*provider.Object{s.Old, s.New} {
		if o != nil {
			names = append(names, o.Provider)
		}
	}
	return names
}

func (d *description) add(s plan.Step) error {
	fields := new(fieldComparison)
	if s.Op == plan.Update {
		fields.ignore = d.Ignore
	}
	switch {
	case s.Op == "" && !value.Contains[value.Unknown](s.Object().Fields):
	case s.Old != nil && s.New != nil:
		fields.compare("", shownFields(s.Old), shownFields(s.New))
	case s.New != nil:
		fields.whole("+", shownFields(s.New))
	case s.Old != nil && s.Old.Patch:
		fields.whole("-", shownFields(s.Old))
	}
	if fields.err != nil {
		return fmt.Errorf("%s: %w", s.Object(), fields.err)
	}
	d.addFieldGaps(s, fields)
	if hidden := fields.ignored && fields.lines == nil && s.Reasons == nil; hidden || s.Op == "" {
		if d.Unchanged++; hidden {
			d.Ignored++
		}
		return nil
	}

	step := d.identify(s)
	step.Op, step.DeleteFirst, step.LosesData, step.Uncertain, step.Lines = s.Op, s.DeleteFirst, s.LosesData, s.Uncertain, fields.lines
	for _, reason := range s.Reasons {
		step.Reasons = append(step.Reasons, d.reason(s, reason))
		if reason.Cause == plan.FieldForces || reason.Cause == plan.ReplaceOnChanges {
			step.ForcedBy = append(step.ForcedBy, reason.Fields...)
		}
		if advice := reason.Advice; advice != nil && !d.advised[advice.Resource] {
			d.advised[advice.Resource], d.Advice = true, append(d.Advice, adviceOf(*advice))
		}
	}
	if s.Old != nil && s.New != nil && s.Old.Provider != s.New.Provider {
		step.Reasons = append(step.Reasons, fmt.Sprintf("It moves from provider %q to %q.", s.Old.Provider, s.New.Provider))
	}
	d.Steps = append(d.Steps, step)
	return nil
}

// identify returns a step that only says what it is about.
func (d *description) identify(s plan.Step) Step {
	o := s.Object()
	if o == nil {
		return Step{Kind: kindOf(s.Resource), Name: s.Resource.ShownName(), URN: s.Resource.ShownURN(), Title: nameOf(s.Resource)}
	}
	shown := func(key string) string {
		text, _ := value.At(o.Fields, "metadata", key).(string)
		return text
	}
	return Step{
		APIVersion: o.APIVersion, Kind: o.Kind, Namespace: shown("namespace"), Name: shown("name"), URN: s.Resource.ShownURN(),
		Provider: o.Provider, Autonamed: o.Autonamed, Patch: o.Patch, Title: d.title(o),
	}
}

func (d *description) title(o *provider.Object) string {
	title := o.String()
	if o.Autonamed && o.Path() != "" {
		title += randomSuffix
	}
	if d.showProviders {
		title += fmt.Sprintf(" [provider %s]", o.Provider)
	}
	return title
}

// randomSuffix stands for the part that Pulumi adds to the name of an object that the program did not name.
const randomSuffix = "-*"

func kindOf(r *engine.Resource) string {
	if r.IsProvider() {
		return "Provider"
	}
	return r.Type[strings.LastIndex(r.Type, ":")+1:]
}

// nameOf returns `ConfigMap "settings"`.
func nameOf(r *engine.Resource) string { return fmt.Sprintf("%s %q", kindOf(r), r.ShownName()) }

// shownFields returns an object's fields as render prints them, and with a generated name marked.
func shownFields(o *provider.Object) map[string]any {
	fields := o.Shown()
	if o.Autonamed && o.Path() != "" {
		fields = value.MergeFields(fields, value.Nest(o.Name+randomSuffix, "metadata", "name"))
	}
	return fields
}
