package model

import (
	"slices"
	"testing"
)

func TestBreaks(t *testing.T) {
	build := func() (API, *Object) {
		api := API{}
		cart := &Object{Kind: &Kind{Scope: Namespaced, Aliases: []string{"shop/v2"}}, Fields: Fields{"size": {Type: Int}}}
		api.Module("shop/v1").Objects["Cart"] = cart
		return api, cart
	}
	for want, change := range map[string]func(API, *Object){
		"": func(api API, cart *Object) {
			api.Module("shop/v3")
			cart.Kind.Removed, cart.Fields["note"] = "1.99", &Field{Type: String}
		},
		"shop/v1 is gone":                      func(api API, _ *Object) { clear(api) },
		"shop/v1 loses the type Cart":          func(api API, _ *Object) { clear(api["shop/v1"].Objects) },
		"shop/v1:Cart loses the field size":    func(_ API, cart *Object) { clear(cart.Fields) },
		"shop/v1:Cart loses the alias shop/v2": func(_ API, cart *Object) { cart.Kind.Aliases = nil },

		"shop/v1:Cart.note is new and required":                       func(_ API, cart *Object) { cart.Fields["note"] = &Field{Required: true} },
		"shop/v1:Cart.size changes its type from int to string":       func(_ API, cart *Object) { cart.Fields["size"].Type = String },
		"shop/v1:Cart.size changes its `required` from false to true": func(_ API, cart *Object) { cart.Fields["size"].Required = true },
		"shop/v1:Cart changes its `kind` from true to false":          func(_ API, cart *Object) { cart.Kind = nil },
		"shop/v1:Cart changes its scope from Namespaced to Cluster":   func(_ API, cart *Object) { cart.Kind.Scope = Cluster },
	} {
		old, _ := build()
		now, cart := build()
		change(now, cart)
		if got := Breaks(old, now); want == "" && got != nil || want != "" && !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
