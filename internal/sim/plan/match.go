package plan

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// match gives each resource a fate. A new resource takes the state that has its own URN, or else the first that has one of its aliases.
func (p *planner) match() {
	olds := map[string]*engine.Resource{}
	for _, r := range p.old.Resources {
		p.fates[r] = &fate{old: r}
		if r.Read {
			p.reads[r.URN] = r
		} else {
			olds[r.URN] = r
		}
	}
	for _, r := range p.next.Resources {
		p.byURN[r.URN] = r
	}

	var match func(r *engine.Resource)
	formerOf := func(urn string) []string {
		match(p.byURN[urn])
		return p.formerOf(urn)
	}
	match = func(r *engine.Resource) {
		if r == nil || p.fates[r] != nil {
			return
		}
		f := &fate{next: r}
		p.fates[r] = f
		urns := []string{r.URN}
		if olds[r.URN] == nil && !r.Read {
			urns = r.FormerURNs(r.Options.Aliases, formerOf)
		}
		i := slices.IndexFunc(urns, func(urn string) bool { return olds[urn] != nil })
		if i < 0 {
			return
		}
		old := olds[urns[i]]
		if r.Read {
			p.fates[old].nowRead = old.ID == r.ID
			return
		}
		rival := p.fates[old].next
		if owner := p.byURN[old.URN]; owner != nil && owner != r {
			rival = owner
		}
		switch {
		case rival != nil:
			f.refusals = append(f.refusals, Reason{Cause: AliasConflict, Other: rival})
		case old.Custom && r.Custom && (old.Type == provider.ReleaseType) != (r.Type == provider.ReleaseType):
			f.refusals = append(f.refusals, Reason{Cause: AliasOfRelease, Other: old})
		case old.Custom == r.Custom: // otherwise the engine creates one and deletes the other
			f.old, p.fates[old] = old, f
		}
	}
	for _, r := range p.next.Resources {
		match(r)
	}
}

// formerOf returns the URN that a resource of the new run had, if that is another.
func (p *planner) formerOf(urn string) []string {
	if f := p.fates[p.byURN[urn]]; f != nil && f.old != nil && f.old.URN != urn {
		return []string{f.old.URN}
	}
	return nil
}

// advise returns an alias that would make next the successor of old, or nil. It prefers one on a component, which covers all the children.
func (p *planner) advise(old, next *engine.Resource) *Advice {
	if old == nil || next == nil || p.fates[old].next != nil || p.fates[next].old != nil ||
		old.Custom != next.Custom || old.Remote != next.Remote || (old.Type == provider.ReleaseType) != (next.Type == provider.ReleaseType) {
		return nil
	}
	if old.SecretName || next.SecretName {
		return nil
	}
	if p.advised[old] != nil && p.advised[old] != next || p.advised[next] != nil && p.advised[next] != old {
		return nil // two resources cannot claim one
	}
	advice := p.adviseParent(old, next)
	// The children of a manifest or a chart take no options of their own.
	inComponent := next.Parent != nil && !next.Parent.Custom && next.Parent.Package() == provider.Package
	if advice == nil && !inComponent {
		advice = &Advice{next, aliasTo(old, next)}
	}
	if advice != nil {
		p.advised[old], p.advised[next] = next, old
	}
	return advice
}

func (p *planner) adviseParent(old, next *engine.Resource) *Advice {
	if old.Parent == nil || next.Parent == nil {
		return nil
	}
	inherited := next.FormerURNs(next.Options.Aliases, func(urn string) []string {
		if urn == next.Parent.URN {
			return []string{old.Parent.URN}
		}
		return p.formerOf(urn)
	})
	if !slices.Contains(inherited, old.URN) {
		return nil
	}
	return p.advise(old.Parent, next.Parent)
}

// aliasTo returns the parts in which old's URN differs, or the whole URN if those do not lead to it.
func aliasTo(old, next *engine.Resource) engine.Alias {
	alias := engine.Alias{NoParent: old.Parent == nil && next.Parent != nil}
	if old.Name != next.Name {
		alias.Name = old.Name
	}
	if old.Type != next.Type {
		alias.Type = old.Type
	}
	if project := resource.URN(old.URN).Project(); project != resource.URN(next.URN).Project() {
		alias.Project = string(project)
	}
	if !slices.Contains(next.FormerURNs([]engine.Alias{alias}, func(string) []string { return nil }), old.URN) {
		return engine.Alias{URN: old.URN}
	}
	return alias
}
