package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// An Alias is a whole URN that a resource may have had, or the parts in which that differed from the present one.
type Alias struct {
	URN                                   string
	Name, Type, ParentURN, Project, Stack string
	NoParent                              bool
}

func aliasesIn(opts *pulumirpc.TransformResourceOptions) (aliases []Alias) {
	for _, alias := range opts.GetAliases() {
		spec := alias.GetSpec()
		aliases = append(aliases, Alias{
			URN: alias.GetUrn(), Name: spec.GetName(), Type: spec.GetType(), ParentURN: spec.GetParentUrn(),
			Project: spec.GetProject(), Stack: spec.GetStack(), NoParent: spec.GetNoParent(),
		})
	}
	return aliases
}

// FormerURNs returns the URNs that the aliases and r's parent give r, in the order in which Pulumi looks for them.
// formerOf returns what another resource was called, or nothing if its URN has not changed.
func (r *Resource) FormerURNs(aliases []Alias, formerOf func(urn string) []string) []string {
	present := resource.URN(r.URN)
	create := func(name, token, parent, project, stack string) string {
		if urn := resource.URN(parent); !urn.IsValid() || urn.QualifiedType() == stackType {
			parent = ""
		}
		return string(resource.CreateURN(name, token, resource.URN(parent), cmp.Or(project, string(present.Project())), cmp.Or(stack, string(present.Stack()))))
	}
	var own []string
	for _, alias := range aliases {
		if alias.URN != "" {
			own = append(own, alias.URN)
			continue
		}
		parents := []string{alias.ParentURN}
		if alias.ParentURN == "" && r.Parent != nil && !alias.NoParent {
			parents = []string{r.Parent.URN}
		} else if former := formerOf(alias.ParentURN); len(former) > 0 {
			parents = former
		}
		for _, parent := range parents {
			own = append(own, create(cmp.Or(alias.Name, r.Name), cmp.Or(alias.Type, r.Type), parent, alias.Project, alias.Stack))
		}
	}
	own = slices.DeleteFunc(own, func(urn string) bool { return !resource.URN(urn).IsValid() })
	if r.Parent == nil {
		return own
	}

	all := slices.Clone(own)
	for _, parent := range formerOf(r.Parent.URN) {
		if parent == r.Parent.URN {
			continue
		}
		for _, urn := range append([]string{r.URN}, own...) {
			// A child whose name starts with its parent's is renamed along with it.
			name := resource.URN(urn).Name()
			if rest, ok := strings.CutPrefix(name, r.Parent.Name); ok {
				name = resource.URN(parent).Name() + rest
			}
			all = append(all, create(name, string(resource.URN(urn).Type()), parent, "", ""))
		}
	}
	return all
}

// possibleURNs returns [Resource.Aliases]. Pulumi follows only the alias of a parent
// that it finds in the stack's state. There is no state here, so all of them count.
func (e *Engine) possibleURNs(r *Resource) []string {
	all := r.FormerURNs(r.Options.Aliases, func(urn string) []string {
		e.mu.Lock()
		defer e.mu.Unlock()
		if other := e.resources[urn]; other != nil {
			return append([]string{urn}, other.Aliases...)
		}
		return nil
	})
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(urn string) bool { return urn == r.URN })
}
