package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// RegisterResource implements the ResourceMonitor service.
func (e *Engine) RegisterResource(ctx context.Context, req *pulumirpc.RegisterResourceRequest) (*pulumirpc.RegisterResourceResponse, error) {
	r := e.newResource(req.GetType(), req.GetName(), req.GetParent())
	e.locate(r, req.GetSourcePosition(), req.GetStackTrace())
	r.Source = takeSource(req.GetObject())
	if err := e.register(ctx, r, req); err != nil {
		return nil, err
	}
	e.mu.Lock()
	outputs := r.outputs
	e.mu.Unlock()
	object, err := encode(outputs)
	if err != nil {
		return nil, fmt.Errorf("the outputs of %s: %w", r, err)
	}
	return &pulumirpc.RegisterResourceResponse{Urn: r.URN, Id: r.ID, Object: object}, nil
}

func (e *Engine) register(ctx context.Context, r *Resource, req *pulumirpc.RegisterResourceRequest) error {
	r.Custom, r.Remote, r.transforms = req.GetCustom(), req.GetRemote(), req.GetTransforms()
	for _, dependencies := range req.GetPropertyDependencies() {
		r.UsesOutputs = r.UsesOutputs || len(dependencies.GetUrns()) > 0
	}
	// A remote component's inputs carry their dependencies inside them.
	r.UsesOutputs = r.UsesOutputs || r.Remote && len(req.GetDependencies()) > 0

	inputs, opts, err := e.transform(ctx, r, req)
	if err != nil {
		return fmt.Errorf("a transform of %s failed: %w", r, err)
	}
	if r.Inputs, err = decode(inputs); err != nil {
		return fmt.Errorf("the inputs of %s: %w", r, err)
	}
	if err := e.recordOptions(r, opts); err != nil {
		return fmt.Errorf("the options of %s: %w", r, err)
	}
	r.PropertyDependencies, r.Transformed = e.propertyDependencies(req, inputs), !proto.Equal(inputs, req.GetObject())
	e.link(r, opts.GetProvider(), opts.GetDependsOn())
	if r.Custom {
		if err := e.preview(ctx, r, opts.GetAdditionalSecretOutputs()); err != nil {
			return err
		}
	}
	if err := e.add(r); err != nil || !r.Remote {
		return err
	}
	return e.construct(ctx, r)
}

// ReadResource implements the ResourceMonitor service.
func (e *Engine) ReadResource(ctx context.Context, req *pulumirpc.ReadResourceRequest) (*pulumirpc.ReadResourceResponse, error) {
	r := e.newResource(req.GetType(), req.GetName(), req.GetParent())
	r.Custom, r.Read, r.ID = true, true, req.GetId()
	e.locate(r, req.GetSourcePosition(), req.GetStackTrace())
	e.link(r, req.GetProvider(), req.GetDependencies())
	var err error
	if r.Inputs, err = decode(req.GetProperties()); err != nil {
		return nil, fmt.Errorf("the inputs of %s: %w", r, err)
	}
	if err := e.preview(ctx, r, req.GetAdditionalSecretOutputs()); err != nil {
		return nil, err
	}
	properties, err := encode(r.outputs)
	if err != nil {
		return nil, fmt.Errorf("the outputs of %s: %w", r, err)
	}
	return withReadID(&pulumirpc.ReadResourceResponse{Urn: r.URN, Properties: properties}, r.ID), e.add(r)
}

// RegisterResourceOutputs implements the ResourceMonitor service.
func (e *Engine) RegisterResourceOutputs(_ context.Context, req *pulumirpc.RegisterResourceOutputsRequest) (*emptypb.Empty, error) {
	outputs, err := decode(req.GetOutputs())
	if err != nil {
		return nil, fmt.Errorf("the outputs of %s: %w", req.GetUrn(), err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.resources[req.GetUrn()]
	if r == nil {
		return nil, fmt.Errorf("the program sent outputs for %q, which it never registered", req.GetUrn())
	}
	r.outputs = value.MergeFields(r.outputs, outputs)
	if r == e.stack && !e.signalsEnd {
		e.finished = true // the last thing that an old SDK says
	}
	return &emptypb.Empty{}, nil
}

// unknownMap returns outputs that are all unknown. With no entry, an untyped resource,
// which gathers its outputs in one map, would get a map that is known and empty.
func unknownMap() map[string]any { return map[string]any{"unknown-until-deployed": value.Unknown{}} }

// preview gives a custom resource its ID and outputs.
func (e *Engine) preview(ctx context.Context, r *Resource, secretOutputs []string) error {
	if r.IsProvider() {
		r.ID, r.outputs = "provider", value.MergeFields(r.Inputs, nil)
	} else if provider := e.opts.Providers[r.Package()]; provider != nil {
		state, err := provider.Preview(ctx, r)
		if err != nil && !e.tolerates(r, err, "What depends on it is unknown or missing") {
			return err
		}
		r.ID, r.outputs, r.Unexpanded = cmp.Or(state.ID, r.ID), state.Outputs, err != nil
		if state.Overridable {
			supplied := e.opts.Answers.Outputs(r)
			r.Supplied, r.ID, r.outputs = supplied != nil, cmp.Or(value.Text(supplied, "id"), r.ID), value.MergeFields(r.outputs, supplied)
		}
	}
	if r.outputs == nil {
		if supplied := e.opts.Answers.Outputs(r); supplied != nil {
			r.Supplied, r.ID, r.outputs = true, cmp.Or(value.Text(supplied, "id"), r.ID), value.MergeFields(r.Inputs, supplied)
		} else if r.Type == StackReferenceType {
			r.outputs = map[string]any{"outputs": unknownMap()} // the SDK needs a map here
		} else {
			r.outputs = unknownMap()
		}
	}
	for _, key := range secretOutputs {
		if output, ok := r.outputs[key]; ok {
			r.outputs[key] = value.Conceal(output)
		}
	}
	return nil
}

// construct gives a remote component its children and outputs.
func (e *Engine) construct(ctx context.Context, component *Resource) error {
	outputs := e.opts.Answers.Outputs(component)
	supplied := outputs != nil
	var err error
	if provider := e.opts.Providers[component.Package()]; !supplied && provider != nil {
		outputs, err = provider.Construct(ctx, component, func(child Child) (*Resource, error) { return e.registerChild(ctx, component, child) })
	} else if !supplied {
		err = Unknownf("the outputs of this component come from its plugin, which does not run here")
	}
	if err != nil {
		if err = fmt.Errorf("%s: %w", component, err); !e.tolerates(component, err, "Its outputs are unknown, and its objects are missing") {
			return err
		}
		outputs = unknownMap()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	component.Supplied, component.Unexpanded, component.outputs = supplied, err != nil, outputs
	return nil
}

func (e *Engine) registerChild(ctx context.Context, component *Resource, child Child) (*Resource, error) {
	r := e.newResource(child.Type, child.Name, component.URN)
	r.constructed, r.Source, r.Position = true, child.Source, component.Position
	req := &pulumirpc.RegisterResourceRequest{
		Type: child.Type, Name: child.Name, Parent: component.URN, Custom: true, Provider: component.options.GetProvider(),
	}
	for _, dependency := range child.Dependencies {
		req.Dependencies = append(req.Dependencies, dependency.URN)
	}
	var err error
	if req.Object, err = encode(child.Inputs); err != nil {
		return nil, fmt.Errorf("the inputs of %s: %w", r, err)
	}
	return r, e.register(ctx, r, req)
}

// newResource names a resource as Pulumi does: by the types of its
// ancestors below the stack, its own type and its name.
func (e *Engine) newResource(token, name, parentURN string) *Resource {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := &Resource{Type: token, Name: name, qualifiedType: token}
	if parent := e.resources[parentURN]; parent != nil && parent != e.stack {
		r.Parent, r.qualifiedType = parent, parent.qualifiedType+"$"+token
	}
	r.URN = e.urn(r.qualifiedType, name)
	return r
}

func (e *Engine) urn(qualifiedType, name string) string {
	return "urn:pulumi:" + strings.Join([]string{e.opts.Stack, e.opts.Project, qualifiedType, name}, "::")
}

// link points r at its provider and its dependencies.
func (e *Engine) link(r *Resource, provider string, dependencies []string) {
	r.Provider, r.Dependencies = e.providerOf(provider), e.find(dependencies...)
}

// providerOf returns the resource behind a provider reference, which is "URN::ID", or nil.
func (e *Engine) providerOf(reference string) *Resource {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.resources[reference[:max(0, strings.LastIndex(reference, "::"))]]
}

func (e *Engine) add(r *Resource) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if other := e.resources[r.URN]; other != nil {
		return duplicateURN(other, r)
	}
	e.resources[r.URN] = r
	if r.Type == stackType && r.Parent == nil {
		e.stack = r
	}
	return nil
}

func duplicateURN(a, b *Resource) error {
	if a.Parent != b.Parent && a.Parent != nil && b.Parent != nil {
		// A URN holds the types of a resource's parents, but not their names.
		first, second := a.Parent.String(), b.Parent.String()
		return fmt.Errorf("duplicate resource URN %q: both %s and %s have a child named %q. "+
			"Give each child its own name. For a manifest, chart or kustomization, set ResourcePrefix",
			a.URN, min(first, second), max(first, second), a.Name)
	}
	return fmt.Errorf("duplicate resource URN %q: give each %s its own name", a.URN, a.Type)
}
