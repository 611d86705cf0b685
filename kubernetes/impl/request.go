package impl

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
)

// A Request is what a constructor sends to the engine. The constructor makes the
// call itself, since Pulumi takes a resource's source position from a fixed
// depth of the stack.
type Request struct {
	Token   string
	Props   pulumi.Input
	Options []pulumi.ResourceOption
}

// Create returns the request that creates the package's index-th kind, from a
// pointer to its arguments. It modifies neither args nor opts.
//
//go:noinline
func (p *Package) Create(ctx *pulumi.Context, index int, name string, args any, opts []pulumi.ResourceOption) (Request, error) {
	t, err := p.table()
	if err != nil {
		return Request{}, err
	}
	k := &t.kinds[index]
	props, err := k.props(ctx, reflect.ValueOf(args))
	if err != nil {
		return Request{}, fmt.Errorf("%s %q: %w", k.Token, name, err)
	}
	// The pin goes first, so that a version among the caller's options wins.
	options := append(make([]pulumi.ResourceOption, 0, len(opts)+3), pluginPin)
	options = AppendOptions(append(options, opts...), k.aliases, k.secretOutputs)
	if kinds.HasNewerFields(k.apiVersion, k.name) {
		label := func() string { return fmt.Sprintf("%s %q", k.Token, name) }
		check, err := RefuseNewer(label, k.apiVersion, k.name, props, options)
		if err != nil {
			return Request{}, fmt.Errorf("%s: %w", label(), err)
		}
		options = AppendOptions(options, check)
	}
	stall.Watch(ctx, k.Token, name)
	return Request{k.Token, props, options}, nil
}

var pluginPin pulumi.ResourceOption = pulumi.Version(PluginVersion)

// Read returns the request that reads an existing object of the index-th kind.
// It pins no version: the official SDK does not, and the version picks the
// default provider that the state records.
//
//go:noinline
func (p *Package) Read(index int, opts []pulumi.ResourceOption) (Request, error) {
	t, err := p.table()
	if err != nil {
		return Request{}, err
	}
	k := &t.kinds[index]
	return Request{Token: k.Token, Options: AppendOptions(slices.Clip(opts), k.secretOutputs)}, nil
}

// AppendOptions appends the options that are not nil.
func AppendOptions(options []pulumi.ResourceOption, more ...pulumi.ResourceOption) []pulumi.ResourceOption {
	for _, option := range more {
		if option != nil {
			options = append(options, option)
		}
	}
	return options
}

// props applies the kind's rules to a copy of args. The copy has the type of the
// original, which users' transformations rely on.
func (k *kind) props(ctx *pulumi.Context, args reflect.Value) (pulumi.Input, error) {
	props := reflect.New(k.args)
	if !args.IsNil() {
		props.Elem().Set(args.Elem())
	}
	hasOtherFields := false
	for _, r := range k.rules {
		field := props.Elem().Field(r.index)
		switch {
		case r.Const != "":
			field.Set(r.constant)
		case r.Inline:
			hasOtherFields = field.Len() > 0
		case IsUnset(field.Interface()):
			if r.Required {
				return nil, fmt.Errorf("missing required input %s", r.Field)
			}
			if err := r.setFromEnv(field); err != nil {
				// The official SDK goes on without the default, and the request must not differ.
				_ = ctx.Log.Warn(err.Error(), nil)
			}
		case r.Secret:
			field.Set(reflect.ValueOf(pulumi.ToSecret(field.Interface())))
		case r.Defaults != nil:
			pointer := convert(ctx.Context(), field.Interface().(pulumi.Input), r.plain.Type)
			field.Set(reflect.ValueOf(pointer.ApplyT(r.Defaults)))
		}
	}
	input := props.Interface().(pulumi.Input)
	if !hasOtherFields {
		return input, nil
	}
	// Pulumi would pass over the untagged field, so the object goes as a map.
	fields, err := Fields(input)
	merged := make(pulumi.Map, len(fields))
	for wire, value := range fields {
		merged[wire] = value.(pulumi.Input)
	}
	return merged, err
}
