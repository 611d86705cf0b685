package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/conceal"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// Kubernetes' messages quote values in many ways: whole, decoded, escaped, or one character of them.
// So instead of searching messages for secrets, check also validates a decoy of the object, in which every
// character of every secret differs. What the two messages have in common cannot be part of a secret.

const masked = "[secret]"

// decoy returns the object's known fields with other values in place of its secrets.
func (s *subject) decoy() map[string]any {
	fields, _ := withSecretsAs(s.Fields, s.known, false, conceal.StandIn).(map[string]any)
	fields["apiVersion"], fields["kind"] = s.APIVersion, s.Kind
	return fields
}

// public returns the object's known fields with its secret values unknown. The keys of a secret map stay.
func (s *subject) public() map[string]any {
	if !s.secret {
		return s.known
	}
	fields, _ := withSecretsAs(s.Fields, s.known, false, func(any) any { return value.Unknown{} }).(map[string]any)
	return fields
}

// withSecretsAs returns a copy of known in which each scalar that marked has within a secret is replaced by f of it.
func withSecretsAs(marked, known any, secret bool, f func(any) any) any {
	if inner, ok := marked.(value.Secret); ok {
		return withSecretsAs(inner.Value, known, true, f)
	}
	switch known := known.(type) {
	case map[string]any:
		fields := maps.Clone(known)
		for key, field := range known {
			fields[key] = withSecretsAs(marked.(map[string]any)[key], field, secret, f)
		}
		return fields
	case []any:
		items := slices.Clone(known)
		for i, item := range known {
			items[i] = withSecretsAs(marked.([]any)[i], item, secret, f)
		}
		return items
	case string, float64, bool:
		if secret {
			return f(known)
		}
	}
	return known
}

// redact removes from each problem whatever the decoy's problem at the same place does not have too.
func (s *subject) redact(problems, decoys []problem) []problem {
	decoys = slices.Clone(decoys)
	for i, p := range problems {
		alike := func(d problem) bool { return d.Type == p.Type && d.Path == p.Path }
		// Of several problems at one place, the counterpart is the one that ends alike.
		j := slices.IndexFunc(decoys, func(d problem) bool { return alike(d) && lastClause(d.Detail) == lastClause(p.Detail) })
		if j < 0 {
			j = slices.IndexFunc(decoys, alike)
		}
		if j >= 0 {
			problems[i].shown = commonClauses(p.Detail, decoys[j].Detail)
			decoys = slices.Delete(decoys, j, j+1)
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
