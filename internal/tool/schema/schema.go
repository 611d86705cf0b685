// Package schema gives the simulated provider the facts that it needs from the model of the built-in API.
package schema

import (
	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/api"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// Builtin is a [provider.Schema]. Its first call reads the model.
func Builtin(token string, path []string) (facts provider.Field) {
	all, _ := api.Load() // it is part of the executable; without it, each new spelling would count as a change
	module, kind, _ := kinds.Parse(token)
	t := model.RefTo(module, kind)
	for _, key := range path {
		if elem, isMap := t.MapElem(); isMap {
			t, facts.OmitsZero = elem, false
			continue
		}
		object := all.Object(t)
		if object == nil || object.Fields[key] == nil {
			return provider.Field{}
		}
		field := object.Fields[key]
		_, isMap := field.Type.MapElem()
		t, facts = field.Type, provider.Field{Quantity: field.Quantity, OmitsZero: field.OmitsZero || isMap}
	}
	return facts
}
