package kubetest

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// answers gives the engine what [Options.Outputs] and [Options.Functions] supply.
type answers struct {
	outputs   map[Key]map[string]any
	functions map[string]func(args map[string]any) (map[string]any, error)
}

func newAnswers(options Options) (answers, error) {
	a := answers{map[Key]map[string]any{}, options.Functions}
	for key, outputs := range options.Outputs {
		var err error
		if a.outputs[key], err = jsonFields(outputs); err != nil {
			return a, fmt.Errorf("Options.Outputs of %s %q: %w", key.Type, key.Name, err)
		}
	}
	return a, nil
}

func (a answers) Outputs(r *engine.Resource) map[string]any { return a.outputs[Key{r.Type, r.Name}] }

func (a answers) Result(call engine.Call) (map[string]any, error) {
	function := a.functions[call.Token]
	if function == nil {
		return nil, nil
	}
	result, err := function(plainFields(call.Args))
	if err != nil {
		return nil, err
	}
	if result, err = jsonFields(result); err != nil {
		return nil, fmt.Errorf("the result of Options.Functions[%q]: %w", call.Token, err)
	}
	return result, nil
}

// jsonFields converts each field to its JSON form. The result is never nil.
func jsonFields(fields map[string]any) (map[string]any, error) {
	converted := make(map[string]any, len(fields))
	for key, field := range fields {
		var err error
		if converted[key], err = value.FromJSON(field); err != nil {
			return nil, fmt.Errorf("%q is a %T, which has no JSON form", key, field)
		}
	}
	return converted, nil
}
