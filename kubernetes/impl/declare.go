package impl

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// A Package is what one generated package declares. It is static data: the
// linker lays it out, and nothing is built from Kinds before their first use.
type Package struct {
	// Module is the middle part of the package's tokens, such as "apps/v1".
	Module string
	// Outputs and Inputs enter Pulumi's tables at import, because ApplyT reads
	// those and offers no hook for a miss.
	Outputs []pulumi.Output
	Inputs  []InputType
	Kinds   []Kind

	table func() (*table, error)
}

// An InputType pairs a nil pointer to an Input interface with its usual implementation.
type InputType struct {
	Interface any
	Value     pulumi.Input
}

// A Kind declares one resource type.
type Kind struct {
	Token string
	// Resource, Args and Plain are nil pointers to the resource, to its
	// arguments, and to the plain struct of the same object, if there is one.
	Resource, Args, Plain any
	// Aliases are the tokens of the kind's other versions.
	Aliases []string
	Rules   []Rule
}

// A Rule says what a constructor does about one field of its arguments.
type Rule struct {
	// Field is the Go name.
	Field string
	// Const is always sent. Env names the variable that gives a default.
	Const, Env string
	// Defaults is an applier that fills in the field's own unset fields.
	Defaults any
	// Inline marks a pulumi.Map whose entries are top-level fields.
	Required, Secret, Inline bool
}

// TypeOf is reflect.TypeOf, kept out of line.
//
//go:noinline
func TypeOf(value any) reflect.Type { return reflect.TypeOf(value) }

// ElemOf returns the type that pointer points to.
//
//go:noinline
func ElemOf(pointer any) reflect.Type { return reflect.TypeOf(pointer).Elem() }

// NoState is the element type of a State struct: Get needs only an ID.
type NoState struct{}
