package check

import (
	"context"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// An Update is a change to an object that stays in place. Neither side is a patch.
type Update struct{ Old, New provider.Object }

// An UpdateVerdict is the API server's answer to an [Update].
type UpdateVerdict struct {
	// Refusals each read "field: message", and hold no secret value.
	Refusals []string
	// Unchecked says why the server's rules did not run, and is empty if they did.
	Unchecked string
}

// Updates returns a verdict for each update. It takes CRDs from objects, which are those of the new side.
//
// The old object counts as deployed and working: it has what the server assigns, a claim is
// bound, and a CRD is established. A value that either side does not know counts as unchanged.
func Updates(ctx context.Context, opts Options, updates []Update, objects []provider.Object) ([]UpdateVerdict, error) {
	c, err := New(ctx, opts)
	if err != nil {
		return nil, err
	}
	definitions := c.definitions(subjectsOf(slices.DeleteFunc(slices.Clone(objects), func(o provider.Object) bool { return !isDefinition(o) })))
	subjects := make([]*subject, len(updates))
	for i, u := range updates {
		s, old := sideOf(u.New, u.Old), sideOf(u.Old, u.New)
		s.old, s.secret, s.unknowns = old, s.secret || old.secret, append(s.unknowns, old.unknowns...)
		c.checkServed(s, definitions)
		if s.definition == nil {
			// The cluster took the old object, so it has what that uses, whatever the target release is said to be.
			old.checkRelease(c.release)
			s.faults = slices.DeleteFunc(s.faults, func(f fault) bool {
				return slices.ContainsFunc(old.faults, func(o fault) bool { return o.field == f.field && o.message == f.message })
			})
			if s.unserved && len(s.faults) == 0 {
				s.unchecked = "Kubernetes " + c.release.String() + " does not serve it"
			}
		}
		subjects[i] = s
	}
	if err := c.validate(ctx, subjects, func() {}); err != nil {
		return nil, err
	}
	verdicts := make([]UpdateVerdict, len(subjects))
	for i, s := range subjects {
		var refusals []string
		for _, f := range s.faults {
			if f = s.shown(f); rules[f.rule].severity == Error {
				refusals = append(refusals, join(f.field, shorten(f.message)))
			}
		}
		slices.Sort(refusals)
		verdicts[i] = UpdateVerdict{slices.Compact(refusals), s.unchecked}
	}
	return verdicts, nil
}

// sideOf returns one side of an update, with the other side's values in place of its unknown ones.
func sideOf(o, other provider.Object) *subject {
	s := newSubject(o)
	if unknowns := s.unknowns; unknowns != nil {
		s = newSubject(o.WithFields(assumeUnchanged(o.Fields, other.Fields).(map[string]any)))
		s.unknowns = unknowns
	}
	return s
}

func assumeUnchanged(v, other any) any {
	if secret, ok := v.(value.Secret); ok {
		return value.Conceal(assumeUnchanged(secret.Value, other))
	}
	if fields, isMap := value.Fields(v); isMap {
		others, _ := value.Fields(other)
		for key, field := range fields {
			fields[key] = assumeUnchanged(field, others[key])
		}
		return fields
	}
	if items, isList := value.Items(v); isList {
		others, _ := value.Items(other)
		for i := range min(len(items), len(others)) {
			items[i] = assumeUnchanged(items[i], others[i])
		}
		return items
	}
	if value.IsUnknown(v) && other != nil {
		return other
	}
	return v
}

// mayCauseChange is [subject.mayCause] for a rule that compares the two sides. Those of built-in kinds only forbid
// changes, and an unknown value has none. A CRD's rule may also demand one, anywhere below its own field.
func (s *subject) mayCauseChange(u path, field place) bool {
	return field.isIn(u) || s.definition != nil && field.holds(u)
}
