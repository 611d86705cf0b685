package program

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// distinctiveLength is the length from which a secret is unlikely to be part of unrelated text.
const distinctiveLength = 12

// concealConfig marks each string of the objects that holds a secret configuration value. A program
// that reads one with Require, and not RequireSecret, sends it unmarked. A short secret that the program
// did mark somewhere is left to those marks, so that the password "redis" does not hide an image's name.
func concealConfig(result *sim.Result, secrets []string) {
	var marked strings.Builder
	for _, r := range result.Resources {
		value.Rewrite(r.Inputs, func(v any) any {
			if _, ok := v.(value.Secret); ok {
				value.Rewrite(v, func(v any) any {
					text, _ := v.(string)
					marked.WriteString(text + "\n")
					return v
				})
				return nil // so that a secret around this one does not repeat it
			}
			return v
		})
	}
	var texts []string
	for _, secret := range secrets {
		if len(secret) >= distinctiveLength || len(secret) >= minSecretLength && !strings.Contains(marked.String(), secret) {
			texts = append(texts, secret, base64.StdEncoding.EncodeToString([]byte(secret)))
		}
	}
	if texts == nil {
		return
	}
	holdsSecret := func(text string) bool {
		return slices.ContainsFunc(texts, func(secret string) bool { return strings.Contains(text, secret) })
	}
	for i, o := range result.Objects {
		fields := map[string]any{}
		for key, field := range o.Fields {
			if fields[key] = field; key == "apiVersion" || key == "kind" {
				continue
			}
			fields[key] = value.Rewrite(field, func(v any) any {
				if text, _ := v.(string); holdsSecret(text) {
					return value.Secret{Value: v}
				}
				return v
			})
		}
		result.Objects[i] = o.WithFields(fields)
	}
}
