package plan

import (
	"maps"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// A run by itself knows no state, so it gives each unnamed object the name of its resource. In an update the
// object keeps its old name or gets a new suffix, and so does whatever holds that name. Only another run can tell what does.

// RandomSuffix stands for the random part of a name, where that tells two objects apart.
const RandomSuffix = "-xxxxxxxx"

// generatedNames returns, by URN, the names that the provider gives the new run's objects and Releases when it knows no state.
func (p *planner) generatedNames() map[string]string {
	names := map[string]string{}
	for _, r := range p.next.Resources {
		if name, unnamed := p.nameOf(p.next.Kubernetes, r); unnamed {
			names[r.URN] = name
		}
	}
	return names
}

func (p *planner) nameOf(k *provider.Kubernetes, r *engine.Resource) (name string, unnamed bool) {
	if o := p.onlyObject(r); o != nil {
		return o.Name, o.Unnamed() && o.Path() != "" // a secret name would lose its mark in another run
	}
	return k.ReleaseName(r)
}

// priors returns what each run should have known, given what it did know.
func (p *planner) priors(generated map[string]string, old, next provider.Prior) (provider.Prior, provider.Prior) {
	old = provider.Prior{Names: maps.Collect(maps.All(old.Names))}
	next = provider.Prior{Names: maps.Collect(maps.All(next.Names)), Upgrades: maps.Collect(maps.All(next.Upgrades))}

	// The objects that are named after an unnamed Release do not collide with those of the next one.
	addSuffix := func(r *engine.Resource) {
		if _, unnamed := p.old.Kubernetes.ReleaseName(r); unnamed {
			old.Names[r.URN] = r.Name + RandomSuffix
		}
	}
	for _, s := range p.steps {
		for _, reason := range s.Reasons {
			if reason.Cause == Exists || reason.Cause == TakenOver {
				addSuffix(reason.Other)
			}
		}
	}

	for _, r := range p.next.Resources {
		f := p.fates[r]
		if f.old == nil {
			continue
		}
		if f.replace != nil {
			addSuffix(f.old)
		} else if reused, differs := p.next.Kubernetes.ReusedValues(p.old.Kubernetes, f.old, r); differs && len(f.diff.Changes) > 0 {
			next.Upgrades[r.URN] = reused
		}
		name, unnamed := p.nameOf(p.next.Kubernetes, r)
		oldName, wasUnnamed := p.nameOf(p.old.Kubernetes, f.old)
		want, o := generated[r.URN], p.onlyObject(r)
		switch {
		case !unnamed || want == "":
			continue
		case f.replace == nil && (wasUnnamed || o == nil):
			want = oldName
		case o != nil && o.Autonamed && want == oldName:
			want += RandomSuffix
		}
		if want != name && want != "" {
			next.Names[r.URN] = want
		}
	}
	return old, next
}
