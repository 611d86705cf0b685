package monitor

import (
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"google.golang.org/protobuf/types/known/structpb"
)

// decode converts properties from the wire. An output value becomes the plain, secret or
// unknown value that it carries; the request lists its dependencies too.
func decode(properties *structpb.Struct) map[string]any {
	fields := make(map[string]any, len(properties.GetFields()))
	for key, field := range properties.GetFields() {
		fields[key] = decodeValue(field)
	}
	return fields
}

func decodeValue(v *structpb.Value) any {
	switch v.GetKind().(type) {
	case *structpb.Value_NumberValue:
		return v.GetNumberValue() // AsInterface would turn NaN into a string
	case *structpb.Value_StringValue:
		switch v.GetStringValue() {
		case plugin.UnknownStringValue, plugin.UnknownBoolValue, plugin.UnknownNumberValue, plugin.UnknownArrayValue,
			plugin.UnknownObjectValue, plugin.UnknownAssetValue, plugin.UnknownArchiveValue:
			return Unknown{}
		}
	case *structpb.Value_ListValue:
		list := make([]any, len(v.GetListValue().GetValues()))
		for i, item := range v.GetListValue().GetValues() {
			list[i] = decodeValue(item)
		}
		return list
	case *structpb.Value_StructValue:
		return decodeSigned(v.GetStructValue())
	}
	return v.AsInterface()
}

// decodeSigned decodes a map, which a signature field may mark as a special value.
func decodeSigned(s *structpb.Struct) any {
	fields := decode(s)
	switch fields[sig.Key] {
	case sig.Secret:
		return conceal(fields["value"])
	case sig.OutputValue:
		value, known := fields["value"]
		if !known {
			value = Unknown{}
		}
		if fields["secret"] == true {
			return conceal(value)
		}
		return value
	case sig.ResourceReference:
		ref := Reference{URN: text(fields, "urn"), ID: fields["id"]}
		if ref.ID == "" {
			ref.ID = Unknown{}
		}
		return ref
	case sig.AssetSig, sig.ArchiveSig:
		return Asset(s.AsMap())
	}
	return fields
}

func encode(fields map[string]any) (*structpb.Struct, error) {
	plain, _ := rewrite(fields, func(v any) any {
		switch v := v.(type) {
		case Secret:
			return map[string]any{sig.Key: sig.Secret, "value": v.Value}
		case Unknown:
			return plugin.UnknownStringValue
		case Asset:
			return map[string]any(v)
		case Reference:
			ref := map[string]any{sig.Key: sig.ResourceReference, "urn": v.URN}
			if v.ID != nil {
				ref["id"], _ = v.ID.(string) // an empty ID is an unknown one
			}
			return ref
		}
		return v
	}).(map[string]any)
	properties, err := structpb.NewStruct(plain)
	if err != nil {
		// The cause is left out because it quotes the value, which may be secret.
		return nil, errors.New("a value is not valid UTF-8 or has no JSON form")
	}
	return properties, nil
}
