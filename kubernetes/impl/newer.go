package impl

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// RefuseNewer fails for an object with a field that the plugin which opts choose would drop. If an output
// may hold such a field, it returns an option that fails the resource once the output is known, and otherwise nil.
// The option's error starts with label.
//
//go:noinline
func RefuseNewer(label func() string, apiVersion, kind string, fields any, opts []pulumi.ResourceOption) (pulumi.ResourceOption, error) {
	pending := false
	found := kinds.NewerFields(apiVersion, kind, fields, func(value any) any {
		if _, isOutput := value.(pulumi.Output); isOutput {
			pending = true
			return nil
		}
		return value
	})
	switch {
	case found == nil && !pending, !kinds.PluginDrops(VersionOf(opts)):
		return nil, nil
	case found != nil:
		return nil, found[0]
	}
	// A constructor must not wait, so the check takes the form of a dependency on no resources.
	named := label()
	checked := pulumi.ToOutput(true).ApplyT(func(any) ([]pulumi.Resource, error) {
		if found := kinds.NewerFields(apiVersion, kind, fields, Settled); found != nil {
			return nil, fmt.Errorf("%s: %w", named, found[0])
		}
		return []pulumi.Resource{}, nil
	})
	return pulumi.DependsOnInputs(checked.(pulumi.ResourceArrayOutput)), nil
}

// Settled waits for the value of an output, and returns any other value as it is.
// An output that is unknown or has failed gives nil: a failure reaches whatever uses the output.
//
//go:noinline
func Settled(value any) any {
	output, ok := value.(pulumi.Output)
	if !ok {
		return value
	}
	if IsUnset(output) || reflect.ValueOf(output).IsZero() {
		return nil
	}
	result, err := internals.UnsafeAwaitOutput(context.Background(), output)
	if err != nil || !result.Known {
		return nil
	}
	return Settled(result.Value)
}

// VersionOf returns the plugin version that a resource with opts asks for, or "". That of its provider comes first.
//
//go:noinline
func VersionOf(opts []pulumi.ResourceOption) string {
	given, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return ""
	}
	const anyToken = "kubernetes:core/v1:Pod"
	provider := given.Provider
	for _, other := range given.Providers {
		if provider == nil && privateText(other, "pkg") == "kubernetes" {
			provider = other
		}
	}
	if parent, ok := given.Parent.(interface {
		GetProvider(token string) pulumi.ProviderResource
	}); ok && provider == nil && !IsUnset(parent) {
		provider = parent.GetProvider(anyToken)
	}
	return cmp.Or(privateText(provider, "version"), given.Version)
}

// privateText reads a field of the state that every provider embeds. Pulumi has no accessor for it.
func privateText(provider pulumi.ProviderResource, name string) string {
	if v := reflect.Indirect(reflect.ValueOf(provider)); v.Kind() == reflect.Struct {
		if field := v.FieldByName(name); field.Kind() == reflect.String {
			return field.String()
		}
	}
	return ""
}
