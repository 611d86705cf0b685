package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// aliasesOf returns the sorted URNs that r may have had. Pulumi follows only the alias of a
// parent that it finds in the stack's state. There is no state here, so all of them count.
func (e *Engine) aliasesOf(r *Resource, aliases []*pulumirpc.Alias) []string {
	var own []string
	for _, alias := range aliases {
		spec := alias.GetSpec()
		if spec == nil {
			own = append(own, alias.GetUrn())
			continue
		}
		var parents []string
		if spec.GetParentUrn() != "" {
			parents = e.withAliases(spec.GetParentUrn())
		} else if r.Parent != nil && !spec.GetNoParent() {
			parents = []string{r.Parent.URN}
		} else {
			parents = []string{""}
		}
		for _, parent := range parents {
			if urn := resource.URN(parent); !urn.IsValid() || urn.QualifiedType() == stackType {
				parent = ""
			}
			own = append(own, string(resource.CreateURN(cmp.Or(spec.GetName(), r.Name), cmp.Or(spec.GetType(), r.Type),
				resource.URN(parent), cmp.Or(spec.GetProject(), e.opts.Project), cmp.Or(spec.GetStack(), e.opts.Stack))))
		}
	}
	own = slices.DeleteFunc(own, func(urn string) bool { return !resource.URN(urn).IsValid() })

	all := slices.Clone(own)
	if r.Parent != nil {
		for _, parentAlias := range r.Parent.Aliases {
			for _, urn := range append(own, r.URN) {
				parent, child := resource.URN(parentAlias), resource.URN(urn)
				// A child whose name starts with its parent's is renamed along with it.
				name := child.Name()
				if rest, ok := strings.CutPrefix(name, r.Parent.Name); ok {
					name = parent.Name() + rest
				}
				all = append(all, e.urn(string(parent.QualifiedType()+"$"+child.Type()), name))
			}
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(urn string) bool { return urn == r.URN })
}

// withAliases returns a URN, and the aliases of its resource if there is one.
func (e *Engine) withAliases(urn string) []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if r := e.resources[urn]; r != nil {
		return append([]string{urn}, r.Aliases...)
	}
	return []string{urn}
}
