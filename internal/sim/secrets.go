package sim

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/sdk/conceal"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// Secrets gathers every secret that a program or one of its charts is given. The zero value has none.
type Secrets struct {
	mu      sync.Mutex
	matcher conceal.Secrets
	// standIns has one for each secret and each part of one, by its text.
	standIns map[string]any
}

// Add notes a secret.
func (s *Secrets) Add(secret any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.standIns == nil {
		s.standIns = map[string]any{}
	}
	value.Rewrite(secret, func(part any) any {
		if key := fmt.Sprintf("%#v", part); s.standIns[key] == nil {
			s.standIns[key] = conceal.StandIn(part)
			if _, isMap := part.(map[string]any); !isMap {
				s.matcher.Add(part)
			}
		}
		return part
	})
}

// Redact masks the secrets that a message quotes.
func (s *Secrets) Redact(message string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.matcher.Redact(message)
}

func (s *Secrets) redactError(err error) error {
	if text := s.Redact(err.Error()); text != err.Error() {
		return errors.New(text)
	}
	return err
}

// standIn returns v with a stand-in for each part that the first run had as a secret. Any other part has changed already.
func (s *Secrets) standIn(v any) any {
	s.mu.Lock()
	standIn := s.standIns[fmt.Sprintf("%#v", v)]
	s.mu.Unlock()
	if standIn != nil {
		return standIn
	}
	return value.Map(v, func(_ string, part any) any { return s.standIn(part) })
}

// give returns the fields that a run gets in place of the given ones, and notes the secrets that are marked in them.
func (o Options) give(fields map[string]any) map[string]any {
	var walk func(string, any) any
	walk = func(_ string, v any) any {
		if _, ok := v.(value.Secret); !ok {
			return value.Map(v, walk)
		} else if o.withoutSecrets {
			return value.Conceal(o.Secrets.standIn(value.Reveal(v)))
		}
		o.Secrets.Add(value.Reveal(v))
		return v
	}
	if fields != nil {
		fields, _ = walk("", fields).(map[string]any)
	}
	return fields
}

// givenAnswers passes each answer through [Options.give].
type givenAnswers struct{ Options }

func (a givenAnswers) Outputs(r *engine.Resource) map[string]any { return a.give(a.Answers.Outputs(r)) }

func (a givenAnswers) Result(call engine.Call) (map[string]any, error) {
	result, err := a.Answers.Result(call)
	return a.give(result), err
}

// TraceSecrets marks as secret whatever a run that never saw the secrets does not make at the same place.
// Pulumi's own marks are lost in Require, in what an ApplyT creates, and in Helm. Call it before anything is printed.
func (r *Result) TraceSecrets() {
	opts := r.opts
	if len(opts.Secrets.standIns) == 0 {
		return
	}
	opts.withoutSecrets, opts.Config = true, maps.Clone(opts.Config)
	for _, key := range opts.SecretKeys {
		opts.Config[key] = opts.Secrets.configStandIn(opts.Config[key])
	}
	other, err := run(opts, r.program, Session{Repeat: true})
	if err != nil { // it is not shown, since it may quote a stand-in
		r.gaps = append(r.gaps, gap.Gap{Kind: gap.UntracedSecret, Advice: "To mask less, examine a secret only inside ApplyT.", Message: fmt.Sprintf(
			"the program or a chart fails with other text in place of %s, so every object that it did not reach is masked",
			strings.Join(append(slices.Clone(opts.SecretKeys), "any secret in supplied or chart values"), " or "))})
	}
	records := r.records()
	twins, _ := pair(records, other)
	for i, own := range records {
		twin := twins[i]
		fields := markFields([]any{own.fields}, []any{twin.fields}, func(v, _ any) any {
			if value.IsUnknown(v) {
				return v
			}
			return value.Conceal(v)
		})
		if o := own.object; o != nil {
			if twin.object == nil { // it needs a type to be printed at all
				maps.Copy(fields, map[string]any{"apiVersion": o.APIVersion, "kind": o.Kind})
			}
			o.NoteSecretKeys(twin.fields)
			if p := o.Resource.Provider; p != nil && p.SecretName { // resources come before objects
				o.Provider = fmt.Sprint("secret-", slices.Index(r.Resources, p))
			}
		} else if own.resource != nil {
			own.resource.SecretName = cmp.Or(twin.resource, new(engine.Resource)).URN != own.resource.URN
		}
		own.set(fields)
	}
}

// configStandIn replaces a secret configuration value, or only the secret parts of a structured one.
func (s *Secrets) configStandIn(text string) string {
	var tree any
	if standIn := s.standIn(text); standIn != text || json.Unmarshal([]byte(text), &tree) != nil {
		return fmt.Sprint(standIn)
	}
	replaced, _ := json.Marshal(s.standIn(tree)) // it came from JSON
	return string(replaced)
}

// world returns the provider's options with each supplied object passed through [Options.give].
func (o Options) world() provider.Options {
	world := o.Provider
	world.Cluster, world.Deployed = slices.Clone(world.Cluster), maps.Clone(world.Deployed)
	for i, fields := range world.Cluster {
		world.Cluster[i] = o.give(provider.WithSecretData(fields))
	}
	for urn, fields := range world.Deployed {
		world.Deployed[urn] = o.give(fields)
	}
	return world
}
