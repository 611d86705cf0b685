package engine

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
)

// ResourceOptions are the options that decide what an update does to a resource, after transforms
// and with those that it inherits. Each is named after its function in Pulumi's SDK.
type ResourceOptions struct {
	Aliases                 []Alias
	Protect, RetainOnDelete bool
	// DeleteBeforeReplace is nil if the choice is left to the provider.
	DeleteBeforeReplace             *bool
	DeletedWith                     *Resource
	ReplaceWith                     []*Resource
	IgnoreChanges, ReplaceOnChanges []string
	ReplacementTrigger              any
	Import, Version                 string
}

// recordOptions sets r's options and aliases.
func (e *Engine) recordOptions(r *Resource, opts *pulumirpc.TransformResourceOptions) error {
	r.options = opts
	r.Options = ResourceOptions{
		Aliases: aliasesIn(opts), Protect: opts.GetProtect(), RetainOnDelete: opts.GetRetainOnDelete(),
		DeleteBeforeReplace: opts.DeleteBeforeReplace, ReplaceWith: e.find(opts.GetReplaceWith()...),
		IgnoreChanges: opts.GetIgnoreChanges(), ReplaceOnChanges: opts.GetReplaceOnChanges(), Import: opts.GetImport(), Version: opts.GetVersion(),
	}
	if found := e.find(opts.GetDeletedWith()); found != nil {
		r.Options.DeletedWith = found[0]
	}
	r.Aliases = e.possibleURNs(r)
	if opts.GetReplacementTrigger().GetKind() == nil {
		return nil
	}
	decoded, err := decode(&structpb.Struct{Fields: map[string]*structpb.Value{"trigger": opts.GetReplacementTrigger()}})
	r.Options.ReplacementTrigger = decoded["trigger"]
	return err
}

// propertyDependencies returns [Resource.PropertyDependencies]. An output that a transform added carries its own.
func (e *Engine) propertyDependencies(req *pulumirpc.RegisterResourceRequest, inputs *structpb.Struct) map[string][]*Resource {
	dependencies := map[string][]*Resource{}
	for key, input := range inputs.GetFields() {
		urns := append(carriedDependencies(input), req.GetPropertyDependencies()[key].GetUrns()...)
		slices.Sort(urns)
		if found := e.find(slices.Compact(urns)...); found != nil {
			dependencies[key] = found
		}
	}
	return dependencies
}

// carriedDependencies returns the URNs that the output values in v name.
func carriedDependencies(v *structpb.Value) (urns []string) {
	fields := v.GetStructValue().GetFields()
	if fields[resource.SigKey].GetStringValue() == resource.OutputValueSig {
		for _, urn := range fields["dependencies"].GetListValue().GetValues() {
			urns = append(urns, urn.GetStringValue())
		}
	}
	for _, inner := range fields {
		urns = append(urns, carriedDependencies(inner)...)
	}
	for _, item := range v.GetListValue().GetValues() {
		urns = append(urns, carriedDependencies(item)...)
	}
	return urns
}

// find returns the resources that have the URNs. The stack is not one of them.
func (e *Engine) find(urns ...string) (found []*Resource) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, urn := range urns {
		if r := e.resources[urn]; r != nil && r != e.stack {
			found = append(found, r)
		}
	}
	return found
}
