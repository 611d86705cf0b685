package engine

import (
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

// StackReferenceType is the type token of a reference to another stack, whose name is the resource's ID.
const StackReferenceType = "pulumi:pulumi:StackReference"

const (
	stackType      = "pulumi:pulumi:Stack"
	providerPrefix = "pulumi:providers:"
)

// A Resource is one registration or read.
type Resource struct {
	URN, Type, Name string
	// ID is empty for a component, and when it is unknown.
	ID string
	// Aliases are the other URNs that Pulumi would take for this resource in an existing
	// stack: its own aliases, and those that follow from its parent's.
	Aliases []string
	// Custom is false for a component, and Remote is true for a component that a plugin expands.
	Custom, Remote bool
	// Read is true for a resource that the program only reads, with a Get function.
	Read bool
	// Supplied is true if its outputs came from [Answers].
	Supplied bool
	// Parent is nil for a child of the stack, and Provider for the default provider.
	Parent, Provider *Resource
	// Dependencies are the resources named by DependsOn or used by an input.
	Dependencies []*Resource
	// PropertyDependencies holds, for each top-level input, the resources whose outputs it uses.
	PropertyDependencies map[string][]*Resource
	Options              ResourceOptions
	// Inputs are those left after transforms.
	Inputs map[string]any
	// Position is the line of the user's Go code that made the resource or its component, if that is known.
	Position manifest.Position
	// Source is the place in a manifest or chart that a component's child came from, if that is known.
	Source manifest.Position
	// Applier is the line of the function that the user passed to ApplyT, if that function made the resource.
	Applier manifest.Position
	// UsesOutputs is true if an input came from another resource, or the user's code made it inside an ApplyT.
	UsesOutputs bool
	// SecretName is true if its name may be made from a secret. Then Name and URN must not be printed.
	SecretName bool
	// Transformed is true if a transform changed its inputs.
	Transformed bool
	// Unexpanded is true if its provider needed an unknown value, and [Options.AllowUnknown] let the run go on.
	Unexpanded bool

	qualifiedType string // the types of its ancestors and its own, as in its URN
	constructed   bool   // a remote component registered it
	options       *pulumirpc.TransformResourceOptions
	transforms    []*pulumirpc.Callback
	outputs       map[string]any
}

// String returns the resource's type and name.
func (r *Resource) String() string { return fmt.Sprintf("%s %q", r.Type, r.ShownName()) }

// ShownName returns the name to print.
func (r *Resource) ShownName() string {
	if r.SecretName {
		return "[secret]"
	}
	return r.Name
}

// ShownURN returns the URN to print.
func (r *Resource) ShownURN() string { return strings.TrimSuffix(r.URN, r.Name) + r.ShownName() }

// Outputs returns the resource's outputs. It may be called once the engine has stopped.
func (r *Resource) Outputs() map[string]any { return r.outputs }

// Constructed reports whether a plugin registered r, as the child of a remote component.
func (r *Resource) Constructed() bool { return r.constructed }

// IsProvider reports whether r configures a provider.
func (r *Resource) IsProvider() bool { return strings.HasPrefix(r.Type, providerPrefix) }

// Package returns the package of r's type, such as "kubernetes".
func (r *Resource) Package() string { return packageOf(r.Type) }

func packageOf(token string) string {
	pkg, _, _ := strings.Cut(token, ":")
	return pkg
}
