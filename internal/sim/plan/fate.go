package plan

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A fate is what the engine does to a resource. One of old and next is nil if it is created or deleted.
type fate struct {
	old, next *engine.Resource
	// diff is the provider's, for a Release or a resource with one object.
	diff provider.Diff
	// replace holds the reasons to replace it, and certain is true if one rests on no unknown value.
	replace              []Reason
	certain, deleteFirst bool
	// condemned is true if it is deleted ahead of another resource.
	condemned bool
	// nowRead is true if the new run reads the same resource under its URN, so that the engine only lets go of it.
	nowRead  bool
	refusals []Reason
	// stale names the inputs whose unknown values may be new, as a clusterIP is after its Service is replaced.
	stale []string
}

func (f *fate) because(reason Reason, uncertain bool) {
	if !slices.ContainsFunc(f.replace, func(r Reason) bool { return r.Cause == reason.Cause && r.Other == reason.Other }) {
		f.replace = append(f.replace, reason)
	}
	f.certain = f.certain || !uncertain
}

// decide finds the resources that are replaced, and then those that go with them.
func (p *planner) decide() {
	var queue []*fate
	for _, r := range p.next.Resources {
		if f := p.fates[r]; f.old != nil {
			f.stale = p.staleInputs(f)
			if p.compare(f); f.replace != nil {
				queue = append(queue, f)
			}
		}
	}
	users := p.users()
	for ; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		for _, user := range slices.Concat(users[f.old], users[f.next]) {
			g := p.fates[user]
			replaced, deleteFirst, certain := g.replace != nil, g.deleteFirst, g.certain
			if user == g.old && f.deleteFirst {
				p.condemn(g, f)
			} else if user == g.next && g.old != nil {
				p.follow(g, f)
			}
			if replaced != (g.replace != nil) || deleteFirst != g.deleteFirst || certain != g.certain {
				queue = append(queue, g)
			}
		}
	}
}

// users returns, for each resource of both runs, those that its replacement can reach. DependsOn alone does not count.
func (p *planner) users() map[*engine.Resource][]*engine.Resource {
	users := map[*engine.Resource][]*engine.Resource{}
	for _, r := range slices.Concat(p.old.Resources, p.next.Resources) {
		used := slices.Concat(slices.Collect(maps.Values(r.PropertyDependencies))...)
		for _, other := range slices.Concat(used, r.Options.ReplaceWith, []*engine.Resource{r.Options.DeletedWith, r.Provider}) {
			if list := users[other]; other != nil && !r.Read && (list == nil || list[len(list)-1] != r) {
				users[other] = append(list, r)
			}
		}
	}
	return users
}

// compare decides on a resource that both runs have, by its own inputs and options.
func (p *planner) compare(f *fate) {
	k, options := p.next.Kubernetes, f.next.Options
	ignored := provider.ParsePaths(options.IgnoreChanges)
	if old, next, ok := p.onlyObjects(f); ok {
		f.diff = k.Diff(p.schema, *old, withOldValues(withStale(*next, f.stale), *old, ignored), ignored)
	} else if f.next.Type == provider.ReleaseType {
		f.diff = k.DiffRelease(p.old.Kubernetes, f.old, f.next, ignored)
		for _, input := range f.stale {
			f.diff.Changes = append(f.diff.Changes, provider.Change{Path: resource.PropertyPath{input}, Old: value.Unknown{}, New: value.Unknown{}})
		}
	}
	if f.diff.Replace != nil {
		f.because(Reason{Cause: FieldForces, Fields: f.diff.Replace}, f.diff.Uncertain)
	}
	if fields, uncertain := listedChanges(options.ReplaceOnChanges, f.diff.Changes); fields != nil {
		f.because(Reason{Cause: ReplaceOnChanges, Fields: fields}, uncertain)
	}
	if old, next := f.old.Options.ReplacementTrigger, options.ReplacementTrigger; old != nil && next != nil && !provider.Same(old, next) {
		f.because(Reason{Cause: ReplacementTrigger}, value.Contains[value.Unknown]([]any{old, next}))
	}
	moves := false
	if f.next.Type == provider.ProviderType {
		if config := p.configDiff(f.old, f.next); config.Replace != nil {
			f.because(Reason{Cause: OtherCluster, Fields: config.Replace}, config.Uncertain)
		}
	} else if config, ok := p.providerDiff(f); ok && config.Replace != nil {
		f.because(Reason{Cause: OtherCluster, Fields: config.Replace}, config.Uncertain)
		moves = true // and so the engine does not ask the provider
	}
	p.order(f, f.diff.DeleteFirst && !moves)
}

// order decides whether a replacement deletes first, given the provider's wish.
func (p *planner) order(f *fate, deleteFirst bool) {
	if chosen := f.next.Options.DeleteBeforeReplace; chosen != nil {
		deleteFirst = *chosen
	}
	f.deleteFirst = f.deleteFirst || f.replace != nil && (deleteFirst || f.next.Custom && p.next.Kubernetes.NamesPredictably(f.next))
}

// onlyObjects returns the object that a resource has in each run, unless it is of another sort.
func (p *planner) onlyObjects(f *fate) (old, next *provider.Object, ok bool) {
	old, next = p.onlyObject(f.old), p.onlyObject(f.next)
	return old, next, old != nil && next != nil
}

func (p *planner) onlyObject(r *engine.Resource) *provider.Object {
	if objects := p.objects[r]; len(objects) == 1 && !objects[0].InRelease() && !objects[0].Listed {
		return objects[0]
	}
	return nil
}

// providerDiff compares the providers that a Kubernetes resource has in the two runs.
func (p *planner) providerDiff(f *fate) (provider.ConfigDiff, bool) {
	if !f.next.Custom || f.next.Package() != provider.Package {
		return provider.ConfigDiff{}, false
	}
	old, next := f.old.Provider, f.next.Provider
	config := p.configDiff(old, next)
	if old != nil && p.fates[old].next == next && next != nil && old.URN != next.URN {
		config.Replace = nil // the engine does not compare a provider that it found by an alias
	}
	return config, true
}

func (p *planner) configDiff(old, next *engine.Resource) provider.ConfigDiff {
	key := [2]*engine.Resource{old, next}
	config, ok := p.configs[key]
	if !ok {
		config = p.next.Kubernetes.DiffConfig(p.old.Kubernetes, old, next)
		p.configs[key] = config
	}
	return config
}

// follow applies the new run's options and inputs to a resource that uses a replaced one.
func (p *planner) follow(f, replaced *fate) {
	if namesInOptions(f.next, replaced.next) {
		f.because(Reason{Cause: ReplacedWith, Other: replaced.next}, !replaced.certain)
		p.order(f, false)
	}
	stale := len(f.stale)
	for input, used := range f.next.PropertyDependencies {
		if slices.Contains(used, replaced.next) && !slices.Contains(f.stale, input) && value.Contains[value.Unknown](f.next.Inputs[input]) {
			f.stale = append(f.stale, input)
		}
	}
	if len(f.stale) > stale {
		p.compare(f)
	}
}

func namesInOptions(r, other *engine.Resource) bool {
	return other != nil && (r.Options.DeletedWith == other || slices.Contains(r.Options.ReplaceWith, other))
}

// condemn deletes an old resource ahead of one that is deleted first, if the engine would. The engine
// takes each top-level input that uses the other's outputs to be unknown, and asks the provider about that.
func (p *planner) condemn(f, deleted *fate) {
	reason := Reason{Cause: UsesDeleted, Other: deleted.old}
	var inputs []string
	for input, used := range f.old.PropertyDependencies {
		if slices.Contains(used, deleted.old) {
			inputs = append(inputs, input)
		}
	}
	slices.Sort(inputs)
	if namesInOptions(f.old, deleted.old) {
		reason.Cause = ReplacedWith
	} else if f.old.Custom && f.old.Provider == deleted.old {
		reason.Fields = []string{"provider"}
	} else {
		reason.Fields = slices.DeleteFunc(inputs, func(input string) bool { return !p.replacedIfUnknown(f.old, input) })
		if len(reason.Fields) == 0 {
			return
		}
	}
	f.because(reason, !deleted.certain)
	f.condemned, f.deleteFirst = true, true
}

func (p *planner) replacedIfUnknown(r *engine.Resource, input string) bool {
	o := p.onlyObject(r)
	if o == nil {
		return provider.ReplacingInput(r, input)
	}
	diff := p.old.Kubernetes.DiffUnknown(p.schema, *o, input)
	listed, _ := listedChanges(r.Options.ReplaceOnChanges, diff.Changes)
	return diff.Replace != nil || listed != nil
}

// listedChanges returns the paths of ReplaceOnChanges that hold a change.
func listedChanges(listed []string, changes []provider.Change) (fields []string, uncertain bool) {
	return provider.ChangesIn(listed, changes, func(c provider.Change, path resource.PropertyPath) bool { return path.Contains(c.Path) })
}

// withOldValues applies IgnoreChanges, with the engine's own function.
func withOldValues(next, old provider.Object, ignored []resource.PropertyPath) provider.Object {
	if ignored == nil {
		return next
	}
	var wrap func(any) (resource.PropertyValue, bool)
	wrap = func(v any) (resource.PropertyValue, bool) {
		switch v := v.(type) {
		case value.Secret:
			return resource.MakeSecret(resource.NewPropertyValueRepl(v.Value, nil, wrap)), true
		case map[string]any, []any:
			return resource.PropertyValue{}, false
		}
		return resource.PropertyValue{V: v}, true
	}
	var unwrap func(resource.PropertyValue) (any, bool)
	unwrap = func(v resource.PropertyValue) (any, bool) {
		if v.IsSecret() {
			return value.Conceal(v.SecretValue().Element.MapRepl(nil, unwrap)), true
		}
		return v.V, !v.IsObject() && !v.IsArray()
	}
	before, after := resource.NewPropertyMapFromMapRepl(old.Fields, nil, wrap), resource.NewPropertyMapFromMapRepl(next.Fields, nil, wrap)
	for _, path := range ignored {
		path.Reset(before, after) // the engine goes on if the path is not in both
	}
	return next.WithFields(after.MapRepl(nil, unwrap))
}
