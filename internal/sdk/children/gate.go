package children

import (
	"context"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// A Gate makes DependsOn(component) wait for all of the component's objects.
//
// Pulumi turns a dependency on a component into one on the children that it has at that moment,
// and a chart has none until it is rendered. So the gate stands among the children from the
// start, known to the program but not to the engine. When Pulumi asks for its URN, it waits until
// every object is deployed and then answers with the component's URN. To the engine, a dependency
// on that URN covers all the children, which also gives the right order of deletion.
type Gate struct {
	pulumi.CustomResourceState

	component pulumi.Resource
	// detached is set if the gate is not among the children, so that nothing waits for it.
	detached bool
	open     chan struct{}
	urn      func() pulumi.URNOutput
}

// NewGate gives a component a gate, which the caller must then open. Call it before registering the
// component, so that the gate inherits none of the program's transformations.
func NewGate(ctx *pulumi.Context, component pulumi.Resource, opts []pulumi.ResourceOption) (*Gate, error) {
	given, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return nil, err
	}
	gate := &Gate{component: component, detached: waitsForSiblings(given), open: make(chan struct{})}
	if gate.detached {
		return gate, nil
	}
	return gate, addOffline(ctx, component, gate, &gate.CustomResourceState)
}

// addOffline gives a component a child that the engine does not know. Registering is the
// only way to add a child, so it is done in a context that has no engine.
func addOffline(ctx *pulumi.Context, component, child pulumi.Resource, state *pulumi.CustomResourceState) error {
	offline, err := pulumi.NewContext(context.WithoutCancel(ctx.Context()), pulumi.RunInfo{Project: "gate", Stack: "gate", Mocks: noEngine{}})
	if err != nil {
		return err
	}
	if err := offline.RegisterResource("lazyk8s:index:Gate", "gate", nil, child, pulumi.Parent(unregistered{component})); err != nil {
		return err
	}
	_, err = internals.UnsafeAwaitOutput(offline.Context(), state.URN())
	return err
}

// waitsForSiblings reports whether a component depends on the component that is its parent.
// Two siblings that do so would wait at each other's gates forever.
func waitsForSiblings(given *pulumi.ResourceOptions) bool {
	_, custom := given.Parent.(pulumi.CustomResource)
	return !custom && slices.Contains(given.DependsOn, given.Parent)
}

// Open tells the gate which children there are, which is none if a preview cannot list them.
// If err is not nil, the resources that depend on the component fail with it.
func (g *Gate) Open(set Set, err error) {
	g.urn = sync.OnceValue(func() pulumi.URNOutput {
		if err != nil {
			return pulumi.URN("").ToURNOutput().ApplyT(func(none pulumi.URN) (pulumi.URN, error) { return none, err }).(pulumi.URNOutput)
		}
		urns := []any{g.component.URN()}
		for _, child := range set.Children {
			urns = append(urns, child.Resource.URN())
		}
		return pulumi.All(urns...).ApplyT(func(urns []any) pulumi.URN { return urns[0].(pulumi.URN) }).(pulumi.URNOutput)
	})
	close(g.open)
}

// URN blocks until the gate is open.
func (g *Gate) URN() pulumi.URNOutput {
	<-g.open
	return g.urn()
}

// unregistered lets a component be a parent before it has a URN.
type unregistered struct{ pulumi.Resource }

func (unregistered) URN() pulumi.URNOutput { return pulumi.URN("").ToURNOutput() }

type noEngine struct{}

func (noEngine) NewResource(pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	return "gate", nil, nil
}

func (noEngine) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) { return nil, nil }
