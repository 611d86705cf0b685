package report

import (
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

func (d *description) addGap(g gap.Gap, hidesChanges bool) {
	if d.Rewrite != nil {
		g.URN, g.Position.Source, g.Subject, g.Message = d.Rewrite(g.URN), d.Rewrite(g.Position.Source), d.Rewrite(g.Subject), d.Rewrite(g.Message)
	}
	d.gaps = append(d.gaps, g)
	d.Gaps = append(d.Gaps, Gap{Kind: g.Kind, URN: g.URN, Position: g.Position.String(), Message: g.Text(), HidesChanges: hidesChanges})
}

// addRunGaps adds the gaps of both runs, each once. Those of single fields come from the comparison.
func (d *description) addRunGaps(old, next *sim.Result) {
	seen := map[gap.Gap]bool{}
	for _, run := range []*sim.Result{next, old} {
		if run == nil {
			continue
		}
		others := seen
		seen = map[gap.Gap]bool{}
		for _, g := range run.Gaps() {
			key := g
			key.Position.Line = 0
			if seen[key] = true; g.Field != "" || others[key] {
				continue
			}
			leavesOut := g.Kind == gap.MissingObjects || g.Kind == gap.AssumedValue && isForeignComponent(find(run, g.URN))
			if run == old {
				g.Subject = strings.TrimSuffix("At the base, "+g.Subject, ", ")
			}
			d.addGap(g, leavesOut && !d.SameCode && !sameComponent(find(old, g.URN), find(next, g.URN)))
		}
	}
}

// addFieldGaps adds what could not be established about one object.
func (d *description) addFieldGaps(s plan.Step, fields *fieldComparison) {
	add := func(kind gap.Kind, message, advice string, paths ...string) {
		g := gap.Gap{Kind: kind, URN: s.Resource.ShownURN(), Position: s.Object().Position(), Subject: d.title(s.Object()), Message: message, Advice: advice}
		g.Field = strings.Join(paths, ", ")
		d.addGap(g, kind == gap.NotCompared)
	}
	if d.SameCode {
		fields.unknown, fields.opaque = append(fields.unknown, fields.opaque...), nil
	}
	if fields.unknown != nil {
		add(gap.UnknownValue, "is unknown, in the same way on both sides", "", fields.unknown...)
	}
	if fields.opaque != nil {
		add(gap.NotCompared, "is unknown on both sides, and may be made in different ways", d.SupplyAdvice, fields.opaque...)
	}
	if s.Unchecked != "" {
		add(gap.NotValidated, "the API server's rules did not run on the update: "+s.Unchecked, "")
	}
}

func find(run *sim.Result, urn string) *engine.Resource {
	if run != nil {
		if i := slices.IndexFunc(run.Resources, func(r *engine.Resource) bool { return r.URN == urn }); i >= 0 {
			return run.Resources[i]
		}
	}
	return nil
}

// isForeignComponent reports whether another plugin makes r's children, from nothing but its inputs.
func isForeignComponent(r *engine.Resource) bool {
	return r != nil && r.Remote && r.Package() != provider.Package
}

func sameComponent(old, next *engine.Resource) bool {
	return isForeignComponent(old) && isForeignComponent(next) && old.Options.Version == next.Options.Version &&
		provider.Same(old.Inputs, next.Inputs) && !isOpaque(next.Inputs)
}

// isOpaque reports whether v holds an unknown value of which it is not even known how it is made.
func isOpaque(v any) bool {
	return value.ContainsFunc(v, func(v any) bool {
		unknown, ok := v.(value.Unknown)
		return ok && unknown.Fingerprint == ""
	})
}
