package model

import "strings"

// A Type is a scalar, "[]T", "map[string]T", or a reference to an object
// written "module:Name".
type Type string

// The scalar types.
const (
	String      Type = "string"
	Int         Type = "int"
	Float       Type = "float64"
	Bool        Type = "bool"
	IntOrString Type = "int-or-string"
	Any         Type = "any"
	Asset       Type = "asset"
)

// SchemaScalars holds the scalar types by their names in JSON Schema.
var SchemaScalars = map[string]Type{"string": String, "integer": Int, "number": Float, "boolean": Bool}

const (
	arrayPrefix = "[]"
	mapPrefix   = "map[string]"
)

// ArrayOf returns the type of a list of elem.
func ArrayOf(elem Type) Type { return arrayPrefix + elem }

// MapOf returns the type of a map from strings to elem.
func MapOf(elem Type) Type { return mapPrefix + elem }

// RefTo returns the type that refers to an object.
func RefTo(module, name string) Type { return Type(module + ":" + name) }

// ArrayElem returns the element type of an array.
func (t Type) ArrayElem() (Type, bool) {
	elem, ok := strings.CutPrefix(string(t), arrayPrefix)
	return Type(elem), ok
}

// MapElem returns the element type of a map.
func (t Type) MapElem() (Type, bool) {
	elem, ok := strings.CutPrefix(string(t), mapPrefix)
	return Type(elem), ok
}

// Leaf returns the type inside all of t's arrays and maps.
func (t Type) Leaf() Type {
	if elem, ok := t.ArrayElem(); ok {
		return elem.Leaf()
	}
	if elem, ok := t.MapElem(); ok {
		return elem.Leaf()
	}
	return t
}

// Ref returns the object at t's leaf, if there is one.
func (t Type) Ref() (module, name string, ok bool) {
	return strings.Cut(string(t.Leaf()), ":")
}
