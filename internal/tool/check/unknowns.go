package check

import (
	"regexp"
	"slices"
	"strings"
)

// The validator sees an object without its unknown values, and a patch without all that it leaves
// alone. This file decides which of the validator's problems would stand whatever those values are.

// limitsOfOneValue matches Kubernetes' messages about a value's format or a fixed bound.
var limitsOfOneValue = regexp.MustCompile(`regex used for validation|must be between \d|must be (greater|less) than (or equal to )?(-?\d+|zero)\b` +
	`|no more than \d|must be a valid (IP|CIDR)|in body (should (match|be)|must be of type)`)

// isSelfContained reports whether a problem is about one value alone, and not about how it fits with others.
func isSelfContained(p problem) bool {
	switch p.Type {
	case "FieldValueNotSupported", "FieldValueTooLong", "FieldValueTooMany", "FieldValueTypeInvalid":
		return true
	}
	return p.Type == invalid && !p.byRule && limitsOfOneValue.MatchString(p.Detail)
}

// isByRule reports whether a problem may come from a CEL rule of the subject's CRD, which can read
// any field and word its message freely. The schema's own messages have fixed forms.
func (s *subject) isByRule(p problem) bool {
	bySchema := p.Detail == "Required value" || strings.Contains(p.Detail, " in body ")
	return s.definition != nil && (p.Type == invalid || p.Type == required) && !bySchema && !strings.HasPrefix(p.Path, "metadata.")
}

// A place is a problem's field: the part of its path that the object has, and the text that is left.
type place struct {
	at   path
	rest string
}

// isIn reports whether the field is the value at p, or lies within it.
func (f place) isIn(p path) bool { return p.shared(f.at) == len(p) }

// holds reports whether the value at p lies within the field.
func (f place) holds(p path) bool { return f.rest == "" && p.shared(f.at) == len(f.at) }

// mayCause reports whether a problem may be due to the unknown value at u. When in doubt it says yes.
func (s *subject) mayCause(u path, p problem, field place) bool {
	shared := u.shared(field.at)
	switch {
	case field.isIn(u):
		return true
	case field.holds(u):
		// Kubernetes reports a bad label at the map of labels, and a bad item sometimes at its list.
		return !isSelfContained(p) || p.Type != invalid || u[shared].index >= 0
	case isSelfContained(p) && field.rest == "":
		return shared >= len(u)-1 && discriminator.MatchString(u.lastKey())
	case u[0].key == "metadata":
		return p.byRule && u.lastKey() == "name" // the only metadata that a rule sees
	case s.definition != nil:
		// A schema requires a field whatever its other values are, but may offer its neighbours as alternatives.
		return p.Type != required || p.byRule || shared == len(field.at) && len(u) == shared+1
	case slices.Contains(u, keyStep("volumes")):
		// A volume with a fault counts as missing, and faults within it are reported at inexact paths.
		return p.Type == notFound || strings.Contains(p.Path, "volumes")
	}
	return !isFreeText(u)
}

// discriminator matches the fields that decide which values their neighbours may have.
var discriminator = regexp.MustCompile(`^(type|kind|mode|operator|action)$|(Type|Mode|Policy)$`)

// isFreeText reports whether no rule of a built-in kind relates a field to a field outside it. It lists
// only those that are often unknown. Any other unknown value silences all the rules that relate fields.
func isFreeText(p path) bool {
	switch last := p.lastKey(); last {
	case "image", "replicas", "args", "command", "env", "envFrom", "host", "hosts", "secretName", "serviceAccountName", "storageClassName":
		return true
	case "name", "value":
		owner := p[:len(p)-1].lastKey()
		return owner == "env" || owner == "imagePullSecrets" || last == "name" && (owner == "service" && p[0].key == "spec" || strings.HasSuffix(owner, "Ref"))
	}
	return slices.Contains(p, keyStep("annotations"))
}

// follows reports whether a problem only follows from leaving out the refused value at r.
func follows(r path, p problem, field place) bool {
	return field.isIn(r) || field.holds(r) && !isSelfContained(p) ||
		p.Type == required && field.rest != "" && r.shared(field.at) == len(field.at) && strings.Contains(field.rest, "["+r.lastKey()+"]") ||
		p.Type == notFound && slices.Contains(r, keyStep("volumes"))
}
