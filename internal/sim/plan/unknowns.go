package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// An unknown value that the program makes in the same way in both runs can still change, if what it is made from does.

// staleInputs returns the inputs of a resource whose unknown values may come from another resource than before, or from one that changes.
func (p *planner) staleInputs(f *fate) (stale []string) {
	for _, input := range slices.Sorted(maps.Keys(f.next.PropertyDependencies)) {
		used := f.next.PropertyDependencies[input]
		dropped := func(old *engine.Resource) bool {
			return !slices.ContainsFunc(used, func(r *engine.Resource) bool { return p.fates[old].next == r || r.URN == old.URN })
		}
		if value.Contains[value.Unknown](f.next.Inputs[input]) &&
			(slices.ContainsFunc(used, p.mayChange) || slices.ContainsFunc(f.old.PropertyDependencies[input], dropped)) {
			stale = append(stale, input)
		}
	}
	return stale
}

// mayChange reports whether a resource that is only read, or that belongs to a provider whose rules are not known here, may have new outputs.
func (p *planner) mayChange(r *engine.Resource) bool {
	if r.Package() == provider.Package && !r.Read {
		return false
	}
	changes, known := p.changing[r]
	if !known {
		old := cmp.Or(p.fates[r].old, p.reads[r.URN])
		changes = old == nil || r.Read && old.ID != r.ID || !provider.Same(old.Inputs, r.Inputs) || p.staleInputs(&fate{old: old, next: r}) != nil
		p.changing[r] = changes
	}
	return changes
}

// withStale changes the unknown values in some inputs.
func withStale(o provider.Object, inputs []string) provider.Object {
	if inputs == nil {
		return o
	}
	o.Fields = maps.Clone(o.Fields)
	for _, input := range inputs {
		o.Fields[input] = value.Rewrite(o.Fields[input], func(v any) any {
			if unknown, ok := v.(value.Unknown); ok && unknown.Encrypted == "" {
				unknown.Fingerprint += "+"
				return unknown
			}
			return v
		})
	}
	return o
}
