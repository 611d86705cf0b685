package children

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubernetes"
)

// A List makes the component that embeds it a [kubernetes.Component].
type List struct{ output kubernetes.ChildArrayOutput }

// Children returns the component's objects. It is unknown in a preview that cannot list them.
func (l List) Children() kubernetes.ChildArrayOutput { return l.output }

// List returns the set's children as a known output.
func (s Set) List(ctx *pulumi.Context) List {
	// A program waits only for the appliers of outputs that come from its context.
	set, resolve, _ := ctx.NewOutput()
	resolve(&s)
	return listOf(set)
}

// listOf takes an output of *Set.
func listOf(set pulumi.Output) List {
	return List{set.ApplyT(func(set any) []kubernetes.Child { return set.(*Set).Children }).(kubernetes.ChildArrayOutput)}
}
