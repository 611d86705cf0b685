package impl

import (
	"fmt"
	"reflect"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// references turns the engine's resource references into typed resources.
type references struct{ provider *Kind }

// Version is just below the official SDK's 4.0.0. Pulumi refuses two equal
// versions and prefers the higher, so where both SDKs are linked a library built
// on the official one still gets its own types. Our components convert theirs.
func (references) Version() semver.Version {
	return semver.Version{Major: 4, Pre: []semver.PRVersion{{VersionStr: "lazyk8s"}}}
}

func (references) Construct(ctx *pulumi.Context, name, token, urn string) (pulumi.Resource, error) {
	t, err := TypeFor(token)
	if err != nil {
		return nil, err
	}
	if t == nil {
		if err := kinds.CheckKnown(token); err != nil {
			return nil, err
		}
		// Another package of the module is linked, but not this kind's.
		t = reflect.TypeOf(pulumi.CustomResourceState{})
	}
	resource := reflect.New(t).Interface().(pulumi.Resource)
	return resource, ctx.RegisterResource(token, name, nil, resource, pulumi.URN_(urn))
}

func (r references) ConstructProvider(ctx *pulumi.Context, name, token, urn string) (pulumi.ProviderResource, error) {
	if token != r.provider.Token {
		return nil, fmt.Errorf("unknown provider token %q", token)
	}
	resource := reflect.New(ElemOf(r.provider.Resource)).Interface().(pulumi.ProviderResource)
	return resource, ctx.RegisterResource(token, name, nil, resource, pulumi.URN_(urn))
}
