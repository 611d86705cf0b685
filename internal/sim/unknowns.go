package sim

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A program gets stand-ins for some values that cannot be known here. This file
// finds what the program made of them, and marks that as unknown.

const encryptedPrefix, otherEncryptedPrefix = "encrypted-config-", "A_Second_Undecrypted_Text_"

var encryptedID = regexp.MustCompile(`[0-9a-f]{8}-not-read`)

// EncryptedStandIn is what a program gets in place of a configuration value that cannot be decrypted. It changes when
// the value is set again. Leaving the key out instead would make the program fall back to a default without a word.
func EncryptedStandIn(ciphertext string) string {
	return fmt.Sprintf("%s%.4x-not-read", encryptedPrefix, sha256.Sum256([]byte(ciphertext)))
}

func fingerprint(v any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, value.Reveal(v))))
}

// unknownFor returns the mark for a value that was made from stand-ins. encrypted is as in [value.Unknown].
func unknownFor(v any, encrypted string) any {
	unknown := value.Unknown{Encrypted: encrypted, Fingerprint: fingerprint(v)}
	if encrypted != "" {
		return value.Secret{Value: unknown}
	}
	return unknown
}

// markStandIns makes each value unknown that visibly holds a stand-in, and each map that has one in a key.
func (r *Result) markStandIns() {
	markers := map[string][]string{}
	for _, key := range r.opts.Encrypted {
		markers[key] = encryptedID.FindAllString(r.opts.Config[key], -1)
	}
	mark := func(v any) any {
		inner, _ := v.(map[string]any)
		texts := slices.Sorted(maps.Keys(inner))
		if text, ok := v.(string); ok {
			texts = append(texts, text)
		}
		if v == r.opts.StandIns.Number || slices.ContainsFunc(texts, r.opts.StandIns.In) {
			return unknownFor(v, "")
		}
		keys := slices.DeleteFunc(slices.Clone(r.opts.Encrypted), func(key string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return provider.Mentions(text, markers[key]...) })
		})
		if len(keys) > 0 {
			return unknownFor(v, strings.Join(keys, ", "))
		}
		return v
	}
	for _, own := range r.records() {
		fields := maps.Clone(own.fields)
		for key, field := range fields {
			fields[key] = value.Rewrite(field, mark)
		}
		own.set(fields)
	}
}

// markDerivedUnknowns marks what the program computed from a stand-in, such as a hash of a
// Service's clusterIP. A program that cannot have used a stand-in is not run again.
func (r *Result) markDerivedUnknowns() error {
	if r.opts.TraceExports && len(r.Exports) > 0 || slices.ContainsFunc(r.Resources, mayUseStandIns) {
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
	records := r.records()
	same, changed := make([][]any, len(records)), make([][]any, len(records))
	for i, own := range records {
		same[i] = []any{own.fields}
	}
	add := func(to [][]any, opts Options) ([]*record, error) {
		result, err := run(opts, r.program, Session{Repeat: true})
		twins, extra := pair(records, result)
		for i, twin := range twins {
			to[i] = append(to[i], twin.fields)
		}
		return extra, err
	}
	for round := 0; ; round++ {
		extra, err := add(changed, other)
		if err != nil {
			return err
		}
		found, marked := false, make([]map[string]any, len(records))
		mark := func(v, _ any) any {
			if value.IsUnknown(v) {
				return v
			}
			found = true
			return unknownFor(v, encrypted)
		}
		for i, own := range records {
			absent := func(run any) bool { fields, _ := run.(map[string]any); return fields == nil }
			if own.object != nil && absent(changed[i][0]) && allEqual(changed[i]) && !slices.ContainsFunc(same[i], absent) { // it exists only with one stand-in
				marked[i] = value.MergeFields(own.fields, value.Nest(mark(own.object.Name, nil), "metadata", "name"))
			} else {
				marked[i] = markFields(same[i], changed[i], mark)
			}
		}
		if !found || round == confirmations {
			for i, own := range records {
				own.set(marked[i])
			}
			r.noteMissing(extra)
			return nil
		}
		if _, err := add(same, r.opts); err != nil {
			return err
		}
	}
}

// noteMissing records the objects that only a run with other stand-ins made.
func (r *Result) noteMissing(extra []*record) {
	for _, other := range extra {
		if other.object != nil {
			r.AddGap(gap.MissingObjects, other.resource.Position, "whether this creates a "+other.object.Kind+" depends on a value that is not known here")
		}
	}
}

// fingerprintUnknowns runs the program with a stand-in for every unknown output, so that no ApplyT is
// skipped, and notes what it then makes in the place of each unknown value.
func (r *Result) fingerprintUnknowns() {
	records := r.records()
	if !slices.ContainsFunc(records, func(own *record) bool {
		return own.resource != nil && value.Contains[value.Unknown](own.fields) && strings.Contains(own.resource.Type, provider.Package)
	}) {
		return
	}
	other, _ := run(r.opts, r.program, Session{Repeat: true, ResolveUnknowns: true}) // what a failure leaves out gets no fingerprint
	twins, _ := pair(records, other)
	for i, own := range records {
		own.set(markFields([]any{own.fields}, []any{twins[i].fields}, func(v, twin any) any {
			if unknown, ok := v.(value.Unknown); ok && twin != nil && !value.ContainsFunc(twin, func(v any) bool { return v == value.Unknown{} }) {
				unknown.Fingerprint = fingerprint(twin)
				return unknown
			}
			return v
		}))
	}
}
