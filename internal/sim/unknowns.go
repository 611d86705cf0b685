package sim

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A program gets stand-ins for some values that cannot be known here. This file
// finds what the program made of them, and marks that as unknown.

const encryptedPrefix, otherEncryptedPrefix = "encrypted-config-", "A_Second_Undecrypted_Text_"

// EncryptedStandIn is what a program gets in place of a configuration value that cannot be decrypted.
// Leaving the key out instead would make the program fall back to a default without a word.
func EncryptedStandIn(key string) string {
	return fmt.Sprintf("%s%.4x-not-read", encryptedPrefix, sha256.Sum256([]byte(key)))
}

// unknownFor returns the mark for a value that was made from stand-ins. encrypted is as in [value.Unknown].
func unknownFor(v any, encrypted string) any {
	unknown := value.Unknown{Encrypted: encrypted, Fingerprint: fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, value.Reveal(v))))}
	if encrypted != "" {
		return value.Secret{Value: unknown}
	}
	return unknown
}

// markStandIns makes each value unknown that visibly holds a stand-in.
func (r *Result) markStandIns() {
	markers := map[string][]string{}
	for _, key := range r.opts.Encrypted {
		markers[key] = []string{EncryptedStandIn(key), strings.Replace(EncryptedStandIn(key), encryptedPrefix, otherEncryptedPrefix, 1)}
	}
	// find reports whether v holds a stand-in, and names the keys if it holds only those of encrypted values.
	find := func(v any) (encrypted string, found bool) {
		if r.opts.StandIns.In(v) {
			return "", true
		}
		text, _ := v.(string)
		var keys []string
		for _, key := range r.opts.Encrypted {
			if provider.Mentions(text, markers[key]...) {
				keys = append(keys, key)
			}
		}
		return strings.Join(keys, ", "), keys != nil
	}
	mark := func(fields map[string]any) map[string]any {
		marked := maps.Clone(fields)
		for key, field := range marked {
			marked[key] = value.Rewrite(field, func(v any) any {
				inner, _ := v.(map[string]any)
				for _, part := range slices.Sorted(maps.Keys(inner)) {
					if encrypted, found := find(part); found {
						return unknownFor(v, encrypted)
					}
				}
				if encrypted, found := find(v); found {
					return unknownFor(v, encrypted)
				}
				return v
			})
		}
		return marked
	}
	r.Exports = mark(r.Exports)
	for _, resource := range r.Resources {
		resource.Inputs = mark(resource.Inputs)
	}
	for i, o := range r.Objects {
		r.Objects[i] = o.WithFields(mark(o.Fields))
	}
}

// FindDerivedUnknowns marks the objects' values that the program computed from a stand-in, such as a
// hash of a Service's clusterIP. It runs the program again with other stand-ins, and sees what changes.
// A program that cannot have used a stand-in is not run again.
func (r *Result) FindDerivedUnknowns() error {
	if slices.ContainsFunc(r.Resources, mayUseStandIns) {
		other := r.opts
		other.StandIns = provider.OtherStandIns
		if err := r.markChanges(other, ""); err != nil {
			return fmt.Errorf("the program ran again with other stand-ins for the values that a cluster assigns, such as a clusterIP, and failed: %w", err)
		}
	}
	if len(r.opts.Encrypted) > 0 {
		other := r.opts
		other.Config = maps.Clone(other.Config)
		for _, key := range other.Encrypted {
			other.Config[key] = strings.ReplaceAll(other.Config[key], encryptedPrefix, otherEncryptedPrefix)
		}
		keys := strings.Join(other.Encrypted, ", ")
		if err := r.markChanges(other, keys); err != nil {
			return fmt.Errorf("the program ran again with other stand-ins for the encrypted values of %s, and failed: %w", keys, err)
		}
	}
	return nil
}

// mayUseStandIns also counts a transform, which may add any output, and a chart, which gets a stand-in for each unknown value.
func mayUseStandIns(r *engine.Resource) bool {
	return r.UsesOutputs || r.Transformed || (r.Remote || r.Type == provider.ReleaseType) && value.Contains[value.Unknown](r.Inputs)
}

// confirmations is how often both runs are repeated before a change is put down to the stand-ins.
// A value that comes from the clock, from chance or from the order of a map changes anyway.
const confirmations = 2

// markChanges makes each value unknown that changes when, and only when, the program runs with the other options.
func (r *Result) markChanges(other Options, encrypted string) error {
	type key struct {
		urn string
		nth int
	}
	index := func(objects []provider.Object) (keys []key, fields map[key]any) {
		fields, counts := map[key]any{}, map[string]int{}
		for _, o := range objects {
			k := key{o.Resource.URN, counts[o.Resource.URN]}
			counts[k.urn]++
			keys, fields[k] = append(keys, k), o.Fields
		}
		return keys, fields
	}
	keys, first := index(r.Objects)
	same, changed := map[key][]any{}, map[key][]any{}
	add := func(to map[key][]any, opts Options) error {
		result, err := run(opts, r.program, true)
		if err != nil {
			return err
		}
		_, fields := index(result.Objects)
		for _, k := range keys {
			to[k] = append(to[k], fields[k])
		}
		return nil
	}
	for _, k := range keys {
		same[k] = []any{first[k]}
	}

	for round := 0; ; round++ {
		if err := add(changed, other); err != nil {
			return err
		}
		marked := map[int]map[string]any{}
		for i, k := range keys {
			if fields, found := markObject(same[k], changed[k], encrypted); found {
				marked[i] = fields
			}
		}
		if len(marked) == 0 || round == confirmations {
			for i, fields := range marked {
				r.Objects[i] = r.Objects[i].WithFields(fields)
			}
			return nil
		}
		if err := add(same, r.opts); err != nil {
			return err
		}
	}
}

// markObject takes an object's fields from several runs, nil where a run lacked it, and reports whether it marked any.
func markObject(same, changed []any, encrypted string) (fields map[string]any, found bool) {
	fields, _ = same[0].(map[string]any)
	if allEqual(changed) && changed[0] == nil && !slices.Contains(same, nil) {
		// The resource's name, or its existence, depends on a stand-in.
		return value.MergeFields(fields, value.Nest(unknownFor(value.At(fields, "metadata", "name"), encrypted), "metadata", "name")), true
	}
	fields = maps.Clone(fields)
	for key := range fields {
		field := func(v any) any { return value.At(v, key) }
		fields[key] = markValue(each(same, field), each(changed, field), encrypted, &found)
	}
	return fields, found
}

// markValue returns same[0] with the smallest parts replaced that are steady within each list but differ between the two.
func markValue(same, changed []any, encrypted string, found *bool) any {
	if reflect.DeepEqual(same[0], changed[0]) {
		return same[0]
	}
	below := func(part func(any) any) any {
		return markValue(each(same, part), each(changed, part), encrypted, found)
	}
	switch v := same[0].(type) {
	case value.Unknown:
		return v
	case value.Secret:
		return value.Secret{Value: below(func(v any) any {
			secret, _ := v.(value.Secret)
			return secret.Value
		})}
	case map[string]any:
		if other, ok := changed[0].(map[string]any); ok && maps.EqualFunc(v, other, func(any, any) bool { return true }) {
			fields := make(map[string]any, len(v))
			for key := range v {
				fields[key] = below(func(v any) any { return value.At(v, key) })
			}
			return fields
		}
	case []any:
		if other, ok := changed[0].([]any); ok && len(other) == len(v) {
			items := make([]any, len(v))
			for i := range v {
				items[i] = below(func(v any) any {
					if list, _ := v.([]any); i < len(list) {
						return list[i]
					}
					return nil
				})
			}
			return items
		}
	}
	if !allEqual(same) || !allEqual(changed) {
		return same[0]
	}
	*found = true
	return unknownFor(same[0], encrypted)
}

func each(values []any, part func(any) any) []any {
	parts := make([]any, len(values))
	for i, v := range values {
		parts[i] = part(v)
	}
	return parts
}

func allEqual(values []any) bool {
	return !slices.ContainsFunc(values, func(v any) bool { return !reflect.DeepEqual(v, values[0]) })
}
