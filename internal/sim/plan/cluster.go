package plan

import (
	"cmp"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// The engine knows resources by their URNs, and a cluster knows objects by their names. This file finds what the engine does not see.

// sameCluster reports whether an old provider and a new one are taken to lead to one cluster.
func (p *planner) sameCluster(old, next *engine.Resource) bool {
	config, successor := p.configDiff(old, next), old
	if old != nil {
		successor = p.fates[old].next
	}
	gone := old != nil && successor == nil || !p.providers[successor]
	return config.Replace == nil && (config.Settled || gone || successor == next)
}

// findCollisions finds the objects that are created while an old one has their name. Pulumi deletes last, unless it replaces by deleting first.
func (p *planner) findCollisions() {
	k := p.next.Kubernetes
	leaving := map[provider.Place][]Step{}
	removals := map[*provider.Object]*Step{}
	for _, s := range p.steps {
		if s.Op != Delete && s.Op != Forget && s.Op != Replace || s.Old == nil || s.DeleteFirst && p.removes(s) {
			continue
		}
		if place, ok := k.Place(*s.Old); ok {
			leaving[place] = append(leaving[place], *s)
		}
		if s.New == nil {
			removals[s.Old] = s
		}
	}
	merged := map[*Step]bool{}
	for _, s := range p.steps {
		if s.Op != Create && s.Op != Replace || s.New == nil {
			continue
		}
		place, ok := k.Place(*s.New)
		i := slices.IndexFunc(leaving[place], func(old Step) bool { return p.sameCluster(old.Old.Resource.Provider, s.Resource.Provider) })
		if !ok || i < 0 {
			continue
		}
		old := leaving[place][i]
		reason := Reason{Cause: Exists, Other: old.Old.Resource, Advice: p.advise(old.Old.Resource, s.Resource)}
		diff := k.Diff(p.schema, *old.Old, *s.New, nil)
		if s.Old == nil {
			s.Old, s.New, merged[removals[old.Old]] = &diff.Old, &diff.New, true
		}
		switch {
		case !k.Adopts(s.Resource) && s.Resource.Options.Import == "" && !s.New.Shared():
			s.Op = Refused
		case p.removes(&old):
			s.Op, s.Old, reason.Cause = Delete, &diff.Old, TakenOver
		case s.New.Shared() && !s.New.IsHook():
			s.Op, s.New, s.Reasons = "", s.Old, nil // Helm skips a CRD that exists
			continue
		default:
			s.Op, reason.Cause, reason.Advice = Update, Adopted, nil
		}
		s.Reasons = append(s.Reasons, reason)
	}
	p.steps = slices.DeleteFunc(p.steps, func(s *Step) bool { return merged[s] })
}

// findContents finds the objects that Kubernetes deletes with a Namespace or a CRD, although Pulumi means to keep them.
func (p *planner) findContents() {
	k := p.next.Kubernetes
	var places []provider.Place
	for _, container := range p.steps {
		if !p.removes(container) {
			continue
		}
		contains := k.Contents(*container.Old)
		if contains == nil {
			continue
		}
		container.Reasons = append(container.Reasons, Reason{Cause: HasContents})
		for _, s := range p.steps[len(places):] {
			var place provider.Place
			if o := s.Object(); o != nil && !o.Patch {
				place, _ = k.Place(*o)
			}
			places = append(places, place)
		}
		from := container.Old.Resource.Provider
		for i, s := range p.steps {
			createdAfter := container.DeleteFirst && (s.Op == Create || s.Op == Replace)
			if s.Op == Delete || s.Op == Refused || createdAfter || !contains(places[i]) {
				continue
			}
			if s.New != nil && p.sameCluster(from, s.Resource.Provider) || s.New == nil && p.old.Kubernetes.DiffConfig(p.old.Kubernetes, from, s.Resource.Provider).Settled {
				s.Op, s.Old, s.Reasons = Delete, cmp.Or(s.Old, s.New), []Reason{{Cause: Contained, Object: container.Old}}
			}
		}
	}
}
