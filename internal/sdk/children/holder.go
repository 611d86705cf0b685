package children

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
)

// manyChildren is the size from which a component's dependents are worth sparing the list of its children.
const manyChildren = 100

// A holder stands for a component as the parent of its children, and has the component's URN. Pulumi does not
// look below a custom resource, so each dependent then names the component alone instead of every child.
//
// Only a simulation can do that. A real stack needs the whole list: "pulumi destroy --exclude-protected"
// spares what a protected resource names, but not the children of a component that it names.
type holder struct {
	pulumi.CustomResourceState

	component pulumi.Resource
}

func (h *holder) URN() pulumi.URNOutput { return h.component.URN() }

// parentOption returns the option that gives count children a holder, or nil if they are better off without.
func (g *Gate) parentOption(ctx *pulumi.Context, count int) (pulumi.ResourceOption, error) {
	_, simulated := ctx.GetConfig(stall.SimulatedKey)
	if !simulated || count < manyChildren || g == nil || g.detached {
		return nil, nil
	}
	// The holder inherits the component's options, and the program's transformations must not see it.
	if own := reflect.ValueOf(g.component).Elem().FieldByName("transformations"); own.Kind() != reflect.Slice || own.Len() > 0 {
		return nil, nil
	}
	h := &holder{component: g.component}
	return pulumi.Parent(h), addOffline(ctx, g.component, h, &h.CustomResourceState)
}
