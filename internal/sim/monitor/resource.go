package monitor

import (
	"context"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
)

const (
	stackType          = "pulumi:pulumi:Stack"
	stackReferenceType = "pulumi:pulumi:StackReference"
	providerPrefix     = "pulumi:providers:"
	releaseType        = "kubernetes:helm.sh/v3:Release"
)

// A Resource is one registration or read.
type Resource struct {
	URN, Type, Name string
	// Custom is false for a component. Read is true for a resource that the program only gets.
	Custom, Read bool
	// Parent is nil for a child of the stack, and Provider for the default provider.
	Parent, Provider *Resource
	// Dependencies are the resources named by DependsOn or used by an input.
	Dependencies []*Resource
	// Inputs are those left after transforms.
	Inputs map[string]any

	qualifiedType string // the types of its ancestors and its own, as in its URN
	transforms    []*pulumirpc.Callback
	id            string // empty when unknown
	outputs       map[string]any
}

// String returns the resource's type and name.
func (r *Resource) String() string { return fmt.Sprintf("%s %q", r.Type, r.Name) }

// IsProvider reports whether r configures a provider.
func (r *Resource) IsProvider() bool { return strings.HasPrefix(r.Type, providerPrefix) }

// IsRelease reports whether r is a Helm Release, whose objects only Helm knows.
func (r *Resource) IsRelease() bool { return r.Type == releaseType }

// IsKubernetes reports whether r is a Kubernetes object, list or patch.
func (r *Resource) IsKubernetes() bool {
	return r.Custom && strings.HasPrefix(r.Type, "kubernetes:") && !r.IsRelease()
}

// RegisterResource implements the ResourceMonitor service.
func (m *Monitor) RegisterResource(ctx context.Context, req *pulumirpc.RegisterResourceRequest) (*pulumirpc.RegisterResourceResponse, error) {
	r, err := m.register(ctx, req)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	outputs := r.outputs
	m.mu.Unlock()
	object, err := encode(outputs)
	if err != nil {
		return nil, fmt.Errorf("outputs of %s: %w", r, err)
	}
	return &pulumirpc.RegisterResourceResponse{Urn: r.URN, Id: r.id, Object: object}, nil
}

func (m *Monitor) register(ctx context.Context, req *pulumirpc.RegisterResourceRequest) (*Resource, error) {
	r := m.newResource(req.GetType(), req.GetName(), req.GetParent())
	r.Custom, r.transforms = req.GetCustom(), req.GetTransforms()
	inputs, opts, err := m.transform(ctx, r, req)
	if err != nil {
		return nil, fmt.Errorf("transforming %s: %w", r, err)
	}
	r.Inputs = decode(inputs)
	m.link(r, opts.GetProvider(), opts.GetDependsOn())
	if r.Custom {
		m.settle(r, opts.GetAdditionalSecretOutputs())
	}
	if err := m.add(r); err != nil {
		return nil, err
	}
	if req.GetRemote() {
		return r, m.construct(ctx, r, opts.GetProvider())
	}
	return r, nil
}

// ReadResource implements the ResourceMonitor service.
func (m *Monitor) ReadResource(_ context.Context, req *pulumirpc.ReadResourceRequest) (*pulumirpc.ReadResourceResponse, error) {
	r := m.newResource(req.GetType(), req.GetName(), req.GetParent())
	r.Custom, r.Read, r.id, r.Inputs = true, true, req.GetId(), decode(req.GetProperties())
	m.link(r, req.GetProvider(), req.GetDependencies())
	m.settle(r, req.GetAdditionalSecretOutputs())
	properties, err := encode(r.outputs)
	if err != nil {
		return nil, fmt.Errorf("outputs of %s: %w", r, err)
	}
	return &pulumirpc.ReadResourceResponse{Urn: r.URN, Properties: properties}, m.add(r)
}

// RegisterResourceOutputs implements the ResourceMonitor service.
func (m *Monitor) RegisterResourceOutputs(_ context.Context, req *pulumirpc.RegisterResourceOutputsRequest) (*emptypb.Empty, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.resources[req.GetUrn()]
	if r == nil {
		return nil, fmt.Errorf("outputs for unknown resource %q", req.GetUrn())
	}
	r.outputs = mergeFields(r.outputs, decode(req.GetOutputs()))
	if r == m.stack && !m.signalsEnd {
		m.finished = true // the last thing that an old SDK says
	}
	return &emptypb.Empty{}, nil
}

// newResource names a resource as the engine does: by the types of its
// ancestors below the stack, its own type and its name.
func (m *Monitor) newResource(token, name, parentURN string) *Resource {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := &Resource{Type: token, Name: name, qualifiedType: token}
	if parent := m.resources[parentURN]; parent != nil && parent != m.stack {
		r.Parent, r.qualifiedType = parent, parent.qualifiedType+"$"+token
	}
	r.URN = "urn:pulumi:" + strings.Join([]string{m.opts.Stack, m.opts.Project, r.qualifiedType, name}, "::")
	return r
}

// link points r at its provider, whose reference is "URN::ID", and at its dependencies.
func (m *Monitor) link(r *Resource, provider string, dependencies []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if end := strings.LastIndex(provider, "::"); end >= 0 {
		r.Provider = m.resources[provider[:end]]
	}
	for _, urn := range dependencies {
		if dependency := m.resources[urn]; dependency != nil {
			r.Dependencies = append(r.Dependencies, dependency)
		}
	}
}

func (m *Monitor) add(r *Resource) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.resources[r.URN] != nil {
		return fmt.Errorf("duplicate resource URN %q: give each %s its own name", r.URN, r.Type)
	}
	m.resources[r.URN] = r
	if r.Type == stackType && r.Parent == nil {
		m.stack = r
	}
	return nil
}
