package check

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A subject is an object that is being checked.
type subject struct {
	provider.Object
	// known is Fields with secrets in clear. Besides JSON values it holds only [value.Unknown].
	known map[string]any
	// unknowns are the values that cannot be checked, and refused are those that the validator goes on without.
	unknowns, refused []path
	secret            bool
	// definition is set for a custom resource whose CRD is at hand.
	definition *definition
	// old is set if the object is checked as an update.
	old *subject
	// podSecurity holds the Pod Security labels of the object's namespace.
	podSecurity map[string]string
	// unserved is true if the target does not serve the kind. unchecked says why the server's rules did not run.
	unserved  bool
	unchecked string
	faults    []fault
}

// A fault is a finding before it has a position.
type fault struct {
	rule Rule
	// at is the part of field that the object has.
	at             path
	field, message string
}

func subjectsOf(objects []provider.Object) []*subject {
	subjects := make([]*subject, len(objects))
	for i, o := range objects {
		subjects[i] = newSubject(o)
	}
	return subjects
}

func newSubject(o provider.Object) *subject {
	o.Fields = o.Shown()
	s := &subject{Object: o, known: o.Fields}
	if s.scan(make(path, 0, 16), o.Fields) {
		s.known, _ = value.Rewrite(o.Fields, func(v any) any {
			switch v := v.(type) {
			case value.Secret:
				return v.Value
			case nil, bool, float64, json.Number, string, []any, map[string]any:
				return v
			}
			return value.Unknown{}
		}).(map[string]any)
	}
	return s
}

// scan notes the secret and unknown values in v, and reports whether there are any.
// A reference or an asset counts as unknown, since only the provider could say what it becomes.
func (s *subject) scan(at path, v any) (marked bool) {
	switch v := v.(type) {
	case nil, bool, float64, json.Number, string:
	case map[string]any:
		for key, field := range v {
			marked = s.scan(append(at, keyStep(key)), field) || marked
		}
	case []any:
		for i, item := range v {
			marked = s.scan(append(at, step{index: i}), item) || marked
		}
	case value.Secret:
		s.scan(at, v.Value)
		s.secret, marked = true, true
	default:
		s.unknowns, marked = append(s.unknowns, slices.Clone(at)), true
	}
	return marked
}

// hide keeps a value from the validator.
func (s *subject) hide(at path) { s.known, _ = at.replace(s.known, value.Unknown{}).(map[string]any) }

// flag records a finding at a field that the object has.
func (s *subject) flag(rule Rule, at path, format string, args ...any) {
	s.faults = append(s.faults, fault{rule, slices.Clone(at), at.String(), fmt.Sprintf(format, args...)})
}
