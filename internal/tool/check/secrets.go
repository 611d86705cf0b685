package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/conceal"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// Kubernetes' messages quote values in many ways: whole, decoded, escaped, or one character of them.
// So instead of searching messages for secrets, check also validates a decoy of the object, in which every
// character of every secret differs. What the two messages have in common cannot be part of a secret.

const masked = "[secret]"

// decoy returns the object's known fields with other keys and values in place of its secrets.
func (s *subject) decoy() map[string]any {
	fields, _ := withSecretsAs(s.Fields, s.known, standIn).(map[string]any)
	fields["apiVersion"], fields["kind"] = s.APIVersion, s.Kind
	return fields
}

func standIn(secret any) any {
	switch secret := secret.(type) {
	case map[string]any:
		fields := make(map[string]any, len(secret))
		for key, field := range secret {
			fields[conceal.StandIn(key).(string)] = standIn(field)
		}
		return fields
	case []any:
		return value.Map(secret, func(_ string, item any) any { return standIn(item) })
	}
	return conceal.StandIn(secret)
}

// public returns the object's known fields with its secrets unknown.
func (s *subject) public() map[string]any {
	if !s.secret {
		return s.known
	}
	fields, _ := withSecretsAs(s.Fields, s.known, func(any) any { return value.Unknown{} }).(map[string]any)
	return fields
}

// withSecretsAs returns a copy of known in which each value that marked has as a secret is replaced by f of it.
func withSecretsAs(marked, known any, f func(any) any) any {
	if _, isSecret := marked.(value.Secret); isSecret {
		return f(known)
	}
	switch known := known.(type) {
	case map[string]any:
		fields := maps.Clone(known)
		for key, field := range known {
			fields[key] = withSecretsAs(marked.(map[string]any)[key], field, f)
		}
		return fields
	case []any:
		items := slices.Clone(known)
		for i, item := range known {
			items[i] = withSecretsAs(marked.([]any)[i], item, f)
		}
		return items
	}
	return known
}

// shown returns a fault as it may be printed. The keys of a secret map are secret, so a path ends at one.
func (s *subject) shown(f fault) fault {
	var v any = s.Fields
	inSecret := false
	for i := 0; s.secret && i <= len(f.at); i++ {
		if _, isSecret := v.(value.Secret); isSecret {
			v, inSecret = object.At(v), true
		}
		fields, isMap := v.(map[string]any)
		if items, isList := v.([]any); isList && i < len(f.at) {
			v = items[f.at[i].index]
		} else if at := f.at[:i]; isMap && inSecret && f.field != at.String() {
			return fault{f.rule, at, at.String(), "there is a fault in this secret value, which is not shown because its keys are secret too"}
		} else if i < len(f.at) {
			v = fields[f.at[i].key]
		}
	}
	return f
}

// redact removes from each problem whatever the decoy's problem at the same place does not have too.
func (s *subject) redact(problems, decoys []problem) []problem {
	// Of several problems at one place, the counterpart is the one that is the same, or else one that ends alike.
	type likeness struct{ kind, path, text string }
	likenesses := func(p problem) [3]likeness {
		return [3]likeness{{p.Type, p.Path, "same " + p.Detail}, {p.Type, p.Path, "ends " + lastClause(p.Detail)}, {p.Type, p.Path, ""}}
	}
	details := map[likeness]string{}
	for _, d := range decoys {
		for _, key := range likenesses(d) {
			details[key] = d.Detail
		}
	}
	for i, p := range problems {
		keys := likenesses(p)
		if j := slices.IndexFunc(keys[:], func(key likeness) bool { _, found := details[key]; return found }); j >= 0 {
			problems[i].shown = commonClauses(p.Detail, details[keys[j]])
			continue
		}
		problems[i].shown = "the API server's message is not shown, because it depends on a secret"
		// A path may hold a value as a key.
		if _, _, rest := resolve(s.known, p.Path); strings.Contains(rest, "[") {
			problems[i].Path = p.Path[:len(p.Path)-len(rest[strings.Index(rest, "["):])]
		}
	}
	return problems
}

const clauseEnd = ": "

func lastClause(message string) string { return message[strings.LastIndex(message, clauseEnd)+1:] }

// commonClauses returns message with a mask for the clauses that the decoy's message does not share.
func commonClauses(message, decoy string) string {
	clauses, others := strings.Split(message, clauseEnd), strings.Split(decoy, clauseEnd)
	for i, clause := range clauses {
		fromEnd := len(others) - (len(clauses) - i)
		if (i >= len(others) || others[i] != clause) && (fromEnd < 0 || others[fromEnd] != clause) {
			clauses[i] = masked
		}
	}
	return strings.Join(slices.CompactFunc(clauses, func(a, b string) bool { return a == masked && b == masked }), clauseEnd)
}
