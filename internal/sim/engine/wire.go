package engine

import (
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// With these options an output value becomes the plain, secret or unknown value that it carries.
var wireOptions = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true, KeepResources: true}

func decode(properties *structpb.Struct) (map[string]any, error) {
	decoded, err := plugin.UnmarshalProperties(properties, wireOptions)
	return decoded.MapRepl(nil, fromProperty), err
}

func fromProperty(v resource.PropertyValue) (any, bool) {
	switch {
	case v.IsSecret():
		return value.Conceal(v.SecretValue().Element.MapRepl(nil, fromProperty)), true
	case v.IsComputed():
		return value.Unknown{}, true
	case v.IsResourceReference():
		ref := v.ResourceReferenceValue()
		return value.Reference{URN: string(ref.URN), ID: ref.ID.MapRepl(nil, fromProperty)}, true
	}
	return nil, false
}

func encode(fields map[string]any) (*structpb.Struct, error) {
	properties, err := plugin.MarshalProperties(resource.NewPropertyMapFromMapRepl(fields, nil, toProperty), wireOptions)
	if err != nil {
		// The cause is left out because it quotes a key, which may be secret.
		return nil, errors.New("a string is not valid UTF-8")
	}
	return properties, nil
}

func toProperty(v any) (resource.PropertyValue, bool) {
	switch v := v.(type) {
	case value.Secret:
		return resource.MakeSecret(resource.NewPropertyValueRepl(v.Value, nil, toProperty)), true
	case value.Unknown:
		return resource.MakeComputed(resource.NewProperty("")), true
	case value.Reference:
		if v.ID == nil {
			return resource.MakeComponentResourceReference(resource.URN(v.URN), ""), true
		}
		id, _ := v.ID.(string) // an empty ID is an unknown one
		return resource.MakeCustomResourceReference(resource.URN(v.URN), resource.ID(id), ""), true
	}
	return resource.PropertyValue{}, false
}
