package children

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/lazyk8s/lazyk8s/internal/sdk/conceal"
	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// NoteSecrets finds the secrets among a chart's values, which must be known by now. The values
// travel as one JSON text, so the simulated provider, which traces secrets, is told where they are.
func (r *Expansion) NoteSecrets(ctx *pulumi.Context, values any) error {
	paths, err := r.addSecrets(ctx, values, []string{})
	if _, simulated := ctx.GetConfig(stall.SimulatedKey); simulated {
		r.Args["secretPaths"] = pulumi.ToStringArrayArray(paths)
	}
	return err
}

func (r *Expansion) addSecrets(ctx *pulumi.Context, value any, path []string) (paths [][]string, err error) {
	if impl.IsUnset(value) {
		return nil, nil
	}
	if v := reflect.ValueOf(value); v.Kind() == reflect.Map || v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8 {
		for key, part := range v.Seq2() {
			more, err := r.addSecrets(ctx, part.Interface(), append(slices.Clip(path), fmt.Sprint(key)))
			if err != nil {
				return nil, err
			}
			paths = append(paths, more...)
		}
		return paths, nil
	}
	result, err := internals.UnsafeAwaitOutput(ctx.Context(), pulumi.ToOutput(value))
	if err != nil || !result.Secret {
		return nil, err
	}
	// The plugin gets the JSON form too.
	var tree any
	if text, err := json.Marshal(result.Value); err != nil || json.Unmarshal(text, &tree) != nil {
		r.Secrets = conceal.Everything()
	}
	r.Secrets.Add(tree)
	return [][]string{path}, nil
}

func toSecret(value any) any { return pulumi.ToSecret(value) }
