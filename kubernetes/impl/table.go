package impl

import (
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// A table is what a package's loader builds from its declarations.
type table struct {
	kinds   []kind
	byToken map[string]*kind
}

type kind struct {
	*Kind
	resource, args reflect.Type
	rules          []rule
	// aliases and secretOutputs are nil when the kind has none.
	aliases, secretOutputs pulumi.ResourceOption
	// apiVersion and name are the object's. They are empty for the plugin's own resources.
	apiVersion, name string
}

// A rule is a Rule that has been matched to a struct.
type rule struct {
	*Rule
	index int
	// plain is the field as the engine sees it, with its wire name and value type.
	plain reflect.StructField
	// constant is Const, boxed once.
	constant reflect.Value
}

func (p *Package) load() (*table, error) {
	t := &table{kinds: make([]kind, len(p.Kinds)), byToken: make(map[string]*kind, len(p.Kinds))}
	for i := range p.Kinds {
		k := &t.kinds[i]
		k.Kind = &p.Kinds[i]
		k.resource, k.args = ElemOf(k.Resource), ElemOf(k.Args)
		var err error
		if k.rules, err = matchRules(k.args, k.Rules); err != nil {
			return nil, fmt.Errorf("%s: %w", k.Token, err)
		}
		var secret []string
		for _, r := range k.rules {
			switch wire := kinds.WireName(r.plain); {
			case r.Secret:
				secret = append(secret, wire)
			case wire == "apiVersion":
				k.apiVersion = r.Const
			case wire == "kind":
				k.name = r.Const
			}
		}
		k.aliases, k.secretOutputs = Aliases(k.Aliases), SecretOutputs(secret)
		t.byToken[k.Token] = k
	}
	return t, nil
}

func matchRules(args reflect.Type, declared []Rule) ([]rule, error) {
	rules := make([]rule, len(declared))
	plain := plainType(args)
	for i := range declared {
		r := &rules[i]
		r.Rule = &declared[i]
		field, ok := args.FieldByName(r.Field)
		if !ok {
			return nil, fmt.Errorf("%s has no field %s", args, r.Field)
		}
		r.index = field.Index[0]
		r.plain, _ = plain.FieldByName(r.Field)
		if r.Const != "" {
			r.constant = reflect.ValueOf(pulumi.StringPtr(r.Const))
		}
	}
	return rules, nil
}

// plainType returns the struct that an Args struct resolves to. A plain struct is its own.
func plainType(t reflect.Type) reflect.Type {
	if input, ok := reflect.Zero(t).Interface().(pulumi.Input); ok {
		return input.ElementType()
	}
	return t
}

// Aliases returns the option that aliases a resource to other tokens, or nil.
func Aliases(tokens []string) pulumi.ResourceOption {
	if len(tokens) == 0 {
		return nil
	}
	aliases := make([]pulumi.Alias, len(tokens))
	for i, token := range tokens {
		aliases[i].Type = pulumi.String(token)
	}
	return pulumi.Aliases(aliases)
}

// SecretOutputs returns the option that keeps a resource's fields secret, or nil.
func SecretOutputs(fields []string) pulumi.ResourceOption {
	if len(fields) == 0 {
		return nil
	}
	return pulumi.AdditionalSecretOutputs(fields)
}
