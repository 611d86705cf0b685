package plan

import (
	"cmp"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// takeSteps turns the fate of each resource into the steps of its objects.
func (p *planner) takeSteps(generated map[string]string) {
	for _, refusal := range p.next.Kubernetes.Refusals(p.next.Resources) {
		f := p.fates[refusal.Resource]
		f.refusals = append(f.refusals, Reason{Cause: ProviderRefuses, Message: refusal.Message})
	}
	for _, duplicate := range provider.Duplicates(p.next.Objects) {
		newer := p.fates[duplicate.Second.Resource]
		if newer.old != nil {
			newer = p.fates[duplicate.First.Resource]
		}
		if !duplicate.Second.Autonamed {
			newer.refusals = append(newer.refusals, Reason{Cause: ProviderRefuses, Message: duplicate.Error()})
		}
	}
	for _, r := range slices.Concat(p.next.Resources, p.old.Resources) {
		if f := p.fates[r]; r == cmp.Or(f.next, f.old) && !r.Read {
			f.refuseByOptions()
			p.stepsOf(f, generated)
		}
	}
	p.findCollisions()
	p.findUnmoved()
}

func (f *fate) refuseByOptions() {
	if f.old != nil && f.old.Options.Protect && (f.next == nil && !f.nowRead || f.condemned || f.replace != nil && f.next.Options.Protect) {
		f.refusals = append(f.refusals, Reason{Cause: Protected})
	}
	if f.next != nil && f.replace != nil && !f.condemned && f.next.Options.Import != "" {
		f.refusals = append(f.refusals, Reason{Cause: StillImported})
	}
}

func (p *planner) stepsOf(f *fate, generated map[string]string) {
	own := &Step{Resource: cmp.Or(f.next, f.old), Reasons: slices.Clip(f.replace), DeleteFirst: f.deleteFirst, Uncertain: f.replace != nil && !f.certain}
	old, next := p.onlyObject(f.old), p.onlyObject(f.next)
	switch {
	case old != nil && next != nil && f.replace != nil:
		// IgnoreChanges does not reach into a replacement, and a generated name is made anew.
		diff := p.next.Kubernetes.Diff(p.schema, *old, *next, nil)
		if next.Unnamed() {
			diff.New = diff.New.Named(cmp.Or(generated[f.next.URN], next.Name))
			diff.New.Autonamed = next.Autonamed
		}
		own.Op, own.Old, own.New = Replace, &diff.Old, &diff.New
		if reason, stays := p.stays(old); stays {
			own.Reasons = append(own.Reasons, reason)
		}
	case old != nil && next != nil:
		if own.Old, own.New = &f.diff.Old, &f.diff.New; len(f.diff.Changes) > 0 {
			own.Op = Update
		}
	case old != nil && f.next == nil:
		own = p.removal(old)
	case next != nil && f.old == nil:
		own.Op, own.New = Create, next
	default:
		own.Op = p.stepsOfMany(f, own)
	}
	for _, refusal := range f.refusals {
		own.refuse(refusal)
	}
	if own.Op != "" || own.Object() != nil {
		p.steps = append(p.steps, own)
	}
}

// removal returns the step of an object that leaves the program.
func (p *planner) removal(o *provider.Object) *Step {
	if reason, stays := p.stays(o); stays {
		return &Step{Op: Forget, Resource: o.Resource, Old: o, Reasons: []Reason{reason}}
	}
	return &Step{Op: Delete, Resource: o.Resource, Old: o}
}

// stays reports whether an old object is left in the cluster when it leaves the program or is replaced, and why.
func (p *planner) stays(o *provider.Object) (Reason, bool) {
	f := p.fates[o.Resource]
	uninstalled := o.InRelease() && (f.next == nil || f.replace != nil)
	if o.Retained() || uninstalled && o.Resource.Options.RetainOnDelete {
		return Reason{Cause: Retained}, true
	}
	if f.nowRead {
		return Reason{Cause: NowRead}, true
	}
	if o.Patch {
		return Reason{Cause: PatchEnds}, true
	}
	other := o.Resource.Options.DeletedWith
	if other == nil || o.InRelease() && !uninstalled || p.fates[other].next != nil && p.fates[other].replace == nil {
		return Reason{}, false
	}
	// The option is a promise that the object goes anyway, as it does with its cluster or its owner. For a Namespace or a CRD, see findContents.
	goes := other.Custom && !provider.IsObject(other) || o.HasOwner()
	return Reason{Cause: DeletedWith, Other: other}, !goes
}

// removes reports whether a step deletes its old object from the cluster.
func (p *planner) removes(s *Step) bool {
	if s.Old == nil || s.Op != Replace {
		return s.Old != nil && s.Op == Delete
	}
	_, stays := p.stays(s.Old)
	return !stays
}

// stepsOfMany adds the steps for the objects of a Release or a list. It returns the operation of the resource's own step, if that needs one.
func (p *planner) stepsOfMany(f *fate, own *Step) Op {
	if f.refusals != nil {
		return Refused
	}
	isRelease, kept := own.Resource.Type == provider.ReleaseType, f.old != nil && f.next != nil && f.replace == nil
	idle := isRelease && kept && len(f.diff.Changes) == 0
	first := len(p.steps)
	for _, s := range p.pairs(f) {
		switch {
		case s.New != nil && s.Old != nil && s.Op == "":
		case idle:
			p.skip(own.Resource, Reason{Cause: TemplatesOnly})
			s.Op, s.New, s.Reasons = "", s.Old, nil
		case kept && s.New != nil && !p.next.Kubernetes.Upgrades(*s.New):
			if !s.New.IsHook() {
				p.skip(own.Resource, Reason{Cause: CRDsStay})
			}
			s.Op, s.New = "", s.Old
		}
		if f.replace != nil && s.Op != "" {
			s.Reasons = append(s.Reasons, Reason{Cause: ReleaseReplaced, Other: own.Resource})
		}
		if s.Object() != nil {
			p.steps = append(p.steps, s)
		}
	}
	switch {
	case isRelease && f.next != nil && f.replace != nil:
		return Replace
	case isRelease && kept && !idle && !slices.ContainsFunc(p.steps[first:], func(s *Step) bool { return s.Op != "" }):
		own.Reasons = []Reason{{Cause: Upgraded, Fields: f.diff.Inputs()}}
		return Update
	}
	return ""
}

// pairs returns a step for each object of a resource, and pairs the objects by their names.
func (p *planner) pairs(f *fate) (steps []*Step) {
	olds := map[provider.Place][]*provider.Object{}
	for _, o := range p.objects[f.old] {
		place, _ := p.next.Kubernetes.Place(*o)
		olds[place] = append(olds[place], o)
	}
	paired := map[*provider.Object]bool{}
	for _, o := range p.objects[f.next] {
		s := &Step{Op: Create, Resource: f.next, New: o}
		steps = append(steps, s)
		place, _ := p.next.Kubernetes.Place(*o)
		if len(olds[place]) == 0 {
			continue
		}
		old := olds[place][0]
		_, stays := p.stays(old)
		recreated := f.replace != nil && (!o.Shared() || !p.sameCluster(f.old.Provider, f.next.Provider))
		if recreated && (!f.deleteFirst || stays) {
			continue // see findCollisions
		}
		olds[place], paired[old] = olds[place][1:], true
		diff := p.next.Kubernetes.Diff(p.schema, *old, *o, nil)
		switch s.Op, s.Old, s.New = "", &diff.Old, &diff.New; {
		case recreated:
			s.Op, s.DeleteFirst, s.Uncertain = Replace, true, !f.certain
		case len(diff.Changes) > 0:
			s.Op = Update
		}
	}
	for _, o := range p.objects[f.old] {
		if !paired[o] {
			steps = append(steps, p.removal(o))
		}
	}
	return steps
}

// skip notes, once, a change that the deployment does not carry out.
func (p *planner) skip(r *engine.Resource, reason Reason) {
	if !slices.ContainsFunc(p.skipped, func(s *Step) bool { return s.Resource == r && s.Reasons[0].Cause == reason.Cause }) {
		p.skipped = append(p.skipped, &Step{Resource: r, Reasons: []Reason{reason}})
	}
}

// findUnmoved notes each provider that may lead to another cluster, although the engine leaves its objects as they are. It is nil if it is the default one.
func (p *planner) findUnmoved() {
	for _, r := range p.next.Resources {
		if f := p.fates[r]; f.old != nil && f.replace == nil && p.objects[r] != nil {
			if config, _ := p.providerDiff(f); !config.Settled && len(config.Changed) > 0 {
				p.skip(r.Provider, Reason{Cause: NothingMoves, Fields: config.Changed})
			}
		}
	}
}
