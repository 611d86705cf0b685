package program

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/sdk/conceal"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

// shortWord matches a secret that may be part of unrelated text, as the password "redis" is of an image's name.
var shortWord = regexp.MustCompile(`^[\w.-]{1,11}$`)

// concealConfig marks each string of the objects that holds a secret configuration value. A program
// that reads one with Require, and not RequireSecret, sends it unmarked. A string that holds a short
// word is left alone if it stays the same when the program runs again with another word.
func concealConfig(objects []provider.Object, stack *project.Stack, rerun func(config map[string]string) ([]provider.Object, error)) {
	var distinctive, words, decoys []string
	for _, secret := range stack.Secrets {
		trimmed := strings.TrimSpace(secret) // a value that was piped in ends with a line break
		forms := []string{trimmed, base64.StdEncoding.EncodeToString([]byte(trimmed)), base64.StdEncoding.EncodeToString([]byte(secret))}
		switch {
		case len(trimmed) < minSecretLength:
		case shortWord.MatchString(trimmed):
			words, decoys = append(words, forms...), append(decoys, trimmed, fmt.Sprint(conceal.Decoy(trimmed)))
		default:
			distinctive = append(distinctive, forms...)
		}
	}
	if distinctive == nil && words == nil {
		return
	}
	unrelated := sync.OnceValue(func() map[placedText]bool {
		config, replacer := maps.Clone(stack.Config), strings.NewReplacer(decoys...)
		for _, key := range stack.SecretKeys {
			config[key] = replacer.Replace(config[key])
		}
		others, _ := rerun(config) // if the program refuses the decoys, every match is hidden
		seen := map[placedText]bool{}
		for _, o := range others {
			concealWhere(o, func(t placedText) bool { seen[t] = true; return false })
		}
		return seen
	})
	for i, o := range objects {
		objects[i] = concealWhere(o, func(t placedText) bool {
			inText := func(secret string) bool { return strings.Contains(t.text, secret) }
			return slices.ContainsFunc(distinctive, inText) || slices.ContainsFunc(words, inText) && !unrelated()[t]
		})
	}
}

// A placedText is a string of an object, with a place that is the same in every run.
type placedText struct{ urn, path, text string }

// concealWhere returns the object with the chosen strings marked. It asks only about those that are not secret yet.
func concealWhere(o provider.Object, chosen func(placedText) bool) provider.Object {
	var walk func(path string, v any) any
	walk = func(path string, v any) any {
		switch v := v.(type) {
		case string:
			if chosen(placedText{o.Resource.URN, path, v}) {
				return value.Secret{Value: v}
			}
		case []any:
			items := make([]any, len(v))
			for i, item := range v {
				items[i] = walk(fmt.Sprintf("%s[%d]", path, i), item)
			}
			return items
		case map[string]any:
			fields := make(map[string]any, len(v))
			for key, field := range v {
				fields[key] = walk(path+"."+key, field)
			}
			return fields
		}
		return v
	}
	fields := maps.Clone(o.Fields)
	for key, field := range fields {
		if key != "apiVersion" && key != "kind" {
			fields[key] = walk(o.ID.String()+" "+key, field)
		}
	}
	return o.WithFields(fields)
}
