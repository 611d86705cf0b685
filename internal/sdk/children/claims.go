package children

import (
	"fmt"
	"runtime"
	"sync"
	"weak"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
)

// claims holds a *sync.Map for each running program, from a child's URN to the component and line that it comes from.
var claims sync.Map

func claimsOf(ctx *pulumi.Context) *sync.Map {
	key := weak.Make(ctx)
	owners, known := claims.LoadOrStore(key, new(sync.Map))
	if !known {
		runtime.AddCleanup(ctx, claims.Delete, any(key))
	}
	return owners.(*sync.Map)
}

// claim returns an option that fails the children if another component has a child with the same URN.
// The engine would refuse that too, but its message names neither component.
//
// The URNs are known only once the component is registered, and a constructor must not wait for
// that. So the check takes the form of a dependency on no resources.
func (s Settings) claim(ctx *pulumi.Context, children []child) pulumi.ResourceOption {
	if s.Component == nil {
		return nil
	}
	names := make([]string, len(children))
	for i, c := range children {
		names[i], _ = c.names(s.Prefix)
	}
	// An output made from the component's URN would depend on the component, and so each child on itself.
	checked, resolve, reject := ctx.NewOutput()
	go func() {
		_, parent, err := urnOf(ctx.Context(), s.Component)
		owners := claimsOf(ctx)
		for i := 0; i < len(children) && err == nil; i++ {
			c := children[i]
			// A child's URN holds the types of its ancestors, but not their names.
			key := [3]string{string(parent.QualifiedType()), untyped.Token(c.APIVersion, c.Kind), names[i]}
			owner := fmt.Sprintf("%s (%s)", s.Label, c.Position)
			if other, taken := owners.LoadOrStore(key, owner); taken {
				err = fmt.Errorf("%s is in both %s and %s, and Pulumi would give the two the same URN. Remove one of them or, "+
					"if they are meant for different clusters or namespaces, give the newer component a ResourcePrefix", c.ID, other, owner)
			}
		}
		if err != nil {
			reject(err)
			return
		}
		resolve(true)
	}()
	return pulumi.DependsOnInputs(checked.ApplyT(func(any) []pulumi.Resource { return []pulumi.Resource{} }).(pulumi.ResourceArrayOutput))
}
