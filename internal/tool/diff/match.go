package diff

import (
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A pair is an object before and after. One of the two is nil if the object is added or removed.
type pair struct{ old, new *provider.Object }

// A matcher pairs the objects of two sides. Pulumi knows a resource by its URN, and
// Kubernetes knows an object by its name, so either can stay while the other changes.
type matcher struct {
	base, head Side
	// successors holds the resource that Pulumi takes each resource of the base to be.
	successors map[*engine.Resource]*engine.Resource
	pairs      []pair
	paired     map[*provider.Object]bool
}

func match(base, head Side) *matcher {
	m := &matcher{base: base, head: head, successors: successors(base, head), paired: map[*provider.Object]bool{}}
	owner := func(o *provider.Object) *engine.Resource {
		if next := m.successors[o.Resource]; next != nil {
			return next
		}
		return o.Resource
	}
	counts := map[*engine.Resource]int{}
	for _, side := range []Side{base, head} {
		for _, o := range side.Objects {
			counts[o.Resource]++
		}
	}
	providers := map[string]bool{}
	for _, o := range head.Objects {
		providers[o.Provider] = true
	}

	// The object and its resource both stay.
	m.pairBy(func(o *provider.Object) (key, bool) {
		return key{owner: owner(o), identity: identityOf(o)}, true
	}, m.sameProvider)
	// The object stays, and another resource takes it over.
	named := func(o *provider.Object) (key, bool) {
		return key{identity: identityOf(o)}, o.Name != "" && !o.Autonamed && !o.Patch
	}
	m.pairBy(named, m.sameProvider)
	// The resource stays, and gets another object or provider. A Helm release has many objects, so this tells nothing about them.
	m.pairBy(func(o *provider.Object) (key, bool) {
		return key{owner: owner(o)}, counts[o.Resource] == 1 && !o.Listed
	}, func(pair) bool { return true })
	// The object stays, and its provider gives way to another, which may well be for the same cluster.
	m.pairBy(named, func(p pair) bool { return !providers[p.old.Provider] || m.sameResource(p) })

	for i := range base.Objects {
		if o := &base.Objects[i]; !m.paired[o] {
			m.pairs = append(m.pairs, pair{old: o})
		}
	}
	for i := range head.Objects {
		if o := &head.Objects[i]; !m.paired[o] {
			m.pairs = append(m.pairs, pair{new: o})
		}
	}
	return m
}

// successors follows Pulumi: a resource takes the state that has its own URN, or else the first that has one of its aliases.
func successors(base, head Side) map[*engine.Resource]*engine.Resource {
	old := map[string]*engine.Resource{}
	for _, r := range base.Resources {
		if !r.Read {
			old[r.URN] = r
		}
	}
	next := map[*engine.Resource]*engine.Resource{}
	for _, r := range head.Resources {
		if before := old[r.URN]; before != nil {
			next[before] = r
		}
	}
	for _, r := range head.Resources {
		if old[r.URN] != nil {
			continue
		}
		for _, alias := range r.Aliases {
			if before := old[alias]; before != nil && next[before] == nil {
				next[before] = r
				break
			}
		}
	}
	return next
}

type key struct {
	owner *engine.Resource
	identity
}

// An identity is what tells the objects of one cluster apart, as far as it is known.
type identity struct {
	object.Key
	patch, autonamed, unknownNamespace bool
}

func identityOf(o *provider.Object) identity {
	return identity{o.Key(), o.Patch, o.Autonamed, value.IsUnknown(value.At(o.Fields, "metadata", "namespace"))}
}

// pairBy pairs the objects that are still alone, have the same key, and suit each other.
func (m *matcher) pairBy(keyOf func(*provider.Object) (key, bool), suits func(pair) bool) {
	waiting := map[key][]*provider.Object{}
	for i := range m.base.Objects {
		if k, ok := keyOf(&m.base.Objects[i]); ok {
			waiting[k] = append(waiting[k], &m.base.Objects[i])
		}
	}
	for i := range m.head.Objects {
		o := &m.head.Objects[i]
		k, ok := keyOf(o)
		for _, old := range waiting[k] {
			if p := (pair{old, o}); ok && !m.paired[old] && !m.paired[o] && suits(p) {
				m.pairs, m.paired[old], m.paired[o] = append(m.pairs, p), true, true
			}
		}
	}
}

func (m *matcher) sameResource(p pair) bool { return m.successors[p.old.Resource] == p.new.Resource }

func (m *matcher) sameProvider(p pair) bool {
	if next := m.successors[p.old.Resource.Provider]; next != nil {
		return next == p.new.Resource.Provider
	}
	return p.old.Provider == p.new.Provider
}
