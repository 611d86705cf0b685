package children

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/lazyk8s/lazyk8s/internal/sdk/conceal"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// SecretsIn returns the secrets among a chart's values, which must be known by now.
// It also returns the values with a [conceal.Decoy] in place of each secret.
func SecretsIn(ctx context.Context, values any) (secrets conceal.Secrets, decoy any, err error) {
	decoy, err = addSecrets(ctx, &secrets, values)
	return secrets, decoy, err
}

func addSecrets(ctx context.Context, secrets *conceal.Secrets, value any) (decoy any, err error) {
	if impl.IsUnset(value) {
		return nil, nil
	}
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.Map:
		fields := map[string]any{}
		for key, field := range v.Seq2() {
			if fields[fmt.Sprint(key)], err = addSecrets(ctx, secrets, field.Interface()); err != nil {
				return nil, err
			}
		}
		return fields, nil
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		items := make([]any, v.Len())
		for i := range items {
			if items[i], err = addSecrets(ctx, secrets, v.Index(i).Interface()); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	result, err := internals.UnsafeAwaitOutput(ctx, pulumi.ToOutput(value))
	if err != nil || !result.Secret {
		return result.Value, err
	}
	// The plugin gets the JSON form too.
	var tree any
	if text, err := json.Marshal(result.Value); err != nil || json.Unmarshal(text, &tree) != nil {
		*secrets = conceal.Everything()
	}
	secrets.Add(tree)
	return conceal.Decoy(tree), nil
}

func toSecret(value any) any { return pulumi.ToSecret(value) }
