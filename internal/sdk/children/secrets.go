package children

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// Secrets holds, in lower case, the texts by which a secret shows in a rendered object.
//
// Marking whole objects would be simpler. But it hides every diff, breaks the
// transformations that read them, and gives CRDs a diff that never goes away: the
// provider does not restore x-kubernetes keys inside a secret.
type Secrets []string

var everything = Secrets{""}

// SecretsIn returns the secrets among a chart's values, which must be known by now.
func SecretsIn(ctx context.Context, values any) (Secrets, error) {
	var secrets Secrets
	if impl.IsUnset(values) {
		return nil, nil
	}
	if v := reflect.ValueOf(values); v.Kind() == reflect.Map || v.Kind() == reflect.Slice {
		for _, element := range v.Seq2() {
			more, err := SecretsIn(ctx, element.Interface())
			if secrets = append(secrets, more...); err != nil {
				return nil, err
			}
		}
		return secrets, nil
	}
	result, err := internals.UnsafeAwaitOutput(ctx, pulumi.ToOutput(values))
	if err != nil || !result.Secret {
		return nil, err
	}
	// The plugin gets the JSON form too.
	var tree any
	if text, err := json.Marshal(result.Value); err != nil || json.Unmarshal(text, &tree) != nil {
		secrets = everything
	}
	return secrets.with(tree), nil
}

func (s Secrets) with(tree any) Secrets {
	switch tree := tree.(type) {
	case map[string]any:
		for _, value := range tree {
			s = s.with(value)
		}
	case []any:
		for _, value := range tree {
			s = s.with(value)
		}
	case float64:
		// Helm prints a large number with an exponent unless told otherwise.
		return s.with(strconv.FormatFloat(tree, 'f', -1, 64)).with(strconv.FormatFloat(tree, 'g', -1, 64))
	case string:
		// A template may indent a text, so each line counts by itself.
		for line := range strings.Lines(tree) {
			for _, form := range formsOf(strings.TrimSpace(line)) {
				if form != "" {
					s = append(s, strings.ToLower(form))
				}
			}
		}
	}
	return s
}

func formsOf(text string) []string {
	asJSON, _ := json.Marshal(text) // A string always has a JSON form.
	quoted := strconv.Quote(text)
	forms := []string{text, quoted[1 : len(quoted)-1], string(asJSON[1 : len(asJSON)-1]), strings.ReplaceAll(text, "'", "''"), url.QueryEscape(text)}
	// Inside longer base64 a text starts at one of three offsets, and shares its end characters with its neighbours.
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte("xx"[:shift] + text))
		if start, end := (shift*8+5)/6, (shift+len(text))*8/6; start < end {
			forms = append(forms, encoded[start:end])
		}
	}
	return forms
}

func (s Secrets) showIn(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(s, func(secret string) bool { return strings.Contains(text, secret) })
}

// conceal marks the fields of an object that show a secret, but for those in its URN and a CRD's schemas.
func (s Secrets) conceal(object map[string]any) {
	if len(s) == 0 {
		return
	}
	plain := map[string][]string{"metadata": {"name", "generateName", "namespace"}}
	if object["kind"] == "CustomResourceDefinition" {
		plain["spec"] = []string{"versions", "validation"}
	}
	for key, value := range object {
		if key != "apiVersion" && key != "kind" {
			object[key] = s.marked(value, plain[key])
		}
	}
}

// marked returns a value with its secrets marked. It modifies no map or slice, which may be a transformation's own.
func (s Secrets) marked(value any, except []string) any {
	v := reflect.ValueOf(value)
	switch fields := entries(value); {
	case fields != nil:
		secretKey := false
		for key, field := range fields {
			if !slices.Contains(except, key) {
				fields[key], secretKey = s.marked(field, nil), secretKey || except == nil && s.showIn(key)
			}
		}
		if secretKey {
			return pulumi.ToSecret(fields)
		}
		return fields
	case v.Kind() == reflect.Slice && !v.IsNil():
		items := make([]any, v.Len())
		for i := range items {
			items[i] = s.marked(v.Index(i).Interface(), nil)
		}
		return items
	case v.Kind() == reflect.String && s.showIn(v.String()), v.CanFloat() && s.showIn(strconv.FormatFloat(v.Float(), 'f', -1, 64)):
		return pulumi.ToSecret(value)
	}
	return value
}
