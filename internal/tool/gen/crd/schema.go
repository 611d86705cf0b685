package crd

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// A schema is the part of OpenAPI v3 that decides a Go type.
type schema struct {
	Type, Description    string
	Properties           map[string]*schema
	Required             []string
	Items                *schema
	AdditionalProperties additional
	AllOf, AnyOf, OneOf  []*schema
	Enum                 []any
	Default              json.RawMessage
	Nullable             bool
	IntOrString          bool `json:"x-kubernetes-int-or-string"`
	PreserveUnknown      bool `json:"x-kubernetes-preserve-unknown-fields"`
	Embedded             bool `json:"x-kubernetes-embedded-resource"`
}

// additional is a schema or a boolean. Its values are nil when no further property is allowed.
type additional struct{ values *schema }

func (a *additional) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case "false":
		return nil
	case "true":
		text = []byte("{}")
	}
	return json.Unmarshal(text, &a.values)
}

// properties returns the schema's own, and those that only its alternatives name.
func (s *schema) properties() map[string]*schema {
	all := map[string]*schema{}
	for _, branch := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf) {
		if branch == nil {
			continue
		}
		for name, property := range branch.properties() {
			if _, repeated := all[name]; repeated {
				property = nil // The alternatives may disagree on its type.
			}
			all[name] = property
		}
	}
	if s.Embedded && len(s.Properties) > 0 {
		all["apiVersion"], all["kind"] = &schema{Type: "string"}, &schema{Type: "string"}
	}
	maps.Copy(all, s.Properties)
	if s.Embedded && len(s.Properties) > 0 {
		all["metadata"] = &schema{Type: "object"} // The server keeps all of it, whatever the schema lists.
	}
	return all
}

func (s *schema) isOpen() bool { return s.PreserveUnknown || s.AdditionalProperties.values != nil }

// fitsTag reports whether a struct tag can carry a property's name, for Pulumi and for encoding/json.
func fitsTag(property string) bool {
	return property != "" && !strings.ContainsAny(property, ",\"'`\\") && !strings.ContainsFunc(property, isUnprintable)
}

// A converter adds objects to a module.
type converter struct{ module *model.Module }

func (c converter) addKind(name string, kind *model.Kind, root *schema) {
	root = cmp.Or(root, &schema{PreserveUnknown: true})
	properties := root.properties()
	known := len(properties)
	maps.DeleteFunc(properties, func(property string, _ *schema) bool {
		// Pulumi has outputs of these two names, and would wait for ever on a second.
		return !fitsTag(property) || property == "id" || property == "urn"
	})
	kind.Open = root.isOpen() || len(properties) < known

	standard := model.Fields{
		"apiVersion": {Type: model.String},
		"kind":       {Type: model.String},
		"metadata":   {Type: model.RefTo("meta/v1", "ObjectMeta")},
	}
	maps.DeleteFunc(properties, func(property string, _ *schema) bool { return standard[property] != nil })
	fields := c.fields(root, properties, func(property string) string {
		return rootTypeName(name, property, properties[property] != nil && len(properties[property].Properties) > 0)
	})
	maps.Copy(fields, standard)
	if status := fields["status"]; status != nil && !kind.WritableStatus {
		status.Required = false
	}
	c.module.Objects[name] = &model.Object{Doc: root.Description, Kind: kind, Fields: fields}
}

func (c converter) fields(owner *schema, properties map[string]*schema, typeName func(property string) string) model.Fields {
	fields := model.Fields{}
	for property, s := range properties {
		s = cmp.Or(s, &schema{})
		field := &model.Field{
			Type:   c.typeOf(s, typeName(property)),
			GoName: fieldName(property),
			Doc:    s.Description,
			// The server fills in a default before it checks what is required.
			Required: slices.Contains(owner.Required, property) && s.Default == nil && !s.Nullable,
		}
		if object := c.module.Objects[typeName(property)]; object != nil && object.Open {
			field.Declared = model.RefTo(c.module.Name, typeName(property))
		}
		for _, value := range s.Enum {
			if text, ok := value.(string); ok {
				field.Allowed = append(field.Allowed, text)
			}
		}
		fields[property] = field
	}
	return fields
}

// typeOf returns a schema's type. If that holds a struct, or a map for an open object, the object gets the given name.
func (c converter) typeOf(s *schema, name string) model.Type {
	switch {
	case s == nil:
		return model.Any
	case s.IntOrString:
		return model.IntOrString
	case model.SchemaScalars[s.Type] != "":
		return model.SchemaScalars[s.Type]
	case s.Type == "array" && s.PreserveUnknown && s.Items != nil && s.Items.Type == "object":
		return model.ArrayOf(c.addObject(s.Items, name, true))
	case s.Type == "array":
		return model.ArrayOf(c.typeOf(s.Items, name))
	case s.Type != "object":
		return model.Any
	case len(s.properties()) == 0 && !s.PreserveUnknown:
		return model.MapOf(c.typeOf(s.AdditionalProperties.values, name))
	}
	return c.addObject(s, name, s.isOpen())
}

// addObject returns the type of a field that holds the object. Pulumi sends only the tagged fields of a
// nested struct, so for an open object that is a map, which the struct converts to.
func (c converter) addObject(s *schema, name string, open bool) model.Type {
	properties := s.properties()
	known := len(properties)
	maps.DeleteFunc(properties, func(property string, _ *schema) bool { return !fitsTag(property) })
	object := &model.Object{
		Doc:    s.Description,
		Open:   open || len(properties) < known,
		Fields: c.fields(s, properties, func(property string) string { return nestedTypeName(name, property) }),
	}
	if len(properties) > 0 {
		c.module.Objects[name] = object
	}
	if !object.Open {
		return model.RefTo(c.module.Name, name)
	}
	if field := object.Fields["toMap"]; field != nil {
		field.GoName += "_" // The struct has a method of that name.
	}
	return model.MapOf(model.Any)
}
