package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/check/releases"
	"github.com/lazyk8s/lazyk8s/internal/tool/spelling"
)

// These types mirror those of package validate in the heavy module, which describes them.
type (
	request struct {
		Release, FeatureGates string
		Definitions           []any
		Objects               []requestObject
	}
	requestObject struct {
		APIVersion, Kind string
		Body             any
		// Definition counts from 1, and is 0 for a built-in kind.
		Definition      int               `json:",omitempty"`
		NamespaceLabels map[string]string `json:",omitempty"`
		ClientSide      bool              `json:",omitempty"`
		Old             *oldObject        `json:",omitempty"`
	}
	oldObject struct {
		APIVersion string
		Body       any
	}
	response struct {
		Rules   string
		Results []result
	}
	result struct {
		Unchecked string
		Problems  []problem
	}
	problem struct {
		Type, Path, Detail string
		Choices            []string
		OfChange           bool
		// shown replaces Detail in the report, if that may hold a secret.
		shown  string
		byRule bool
	}
)

// The types of problem that are handled on their own.
const (
	unknownField = "UnknownField"
	wrongType    = "WrongType"
	tooLarge     = "TooLarge"
	repeatedKey  = "RepeatedKey"
	podForbidden = "PodForbidden"
	podWarning   = "PodWarning"
	warning      = "Warning"
	deprecated   = "Deprecated"
	dropped      = "Dropped"
	invalid      = "FieldValueInvalid"
	required     = "FieldValueRequired"
	notFound     = "FieldValueNotFound"
	duplicate    = "FieldValueDuplicate"
)

// validate runs the server's rules on all the objects, in one call of the validator.
// While that works, it calls meanwhile, which may flag the subjects but must not change them otherwise.
func (c *Checker) validate(ctx context.Context, subjects []*subject, meanwhile func()) error {
	req := request{Release: c.release.String(), FeatureGates: c.featureGates}
	numbers := map[*definition]int{nil: 0}
	var sent []*subject
	for _, s := range subjects {
		if s.unserved || s.unchecked != "" {
			continue
		}
		if s.definition == nil && releases.Lookup(s.APIVersion, s.Kind) == nil {
			s.unchecked = "its CustomResourceDefinition is not among the objects or the supplied CRDs"
			continue
		}
		if _, numbered := numbers[s.definition]; !numbered {
			req.Definitions = append(req.Definitions, s.definition.body(s.definition.known))
			numbers[s.definition] = len(req.Definitions)
		}
		sent = append(sent, s)
		req.Objects = append(req.Objects, s.request(numbers[s.definition], func(s *subject) map[string]any { return s.known }))
		if s.secret {
			req.Objects = append(req.Objects, s.request(numbers[s.definition], (*subject).decoy))
		}
	}
	var answer response
	var call errgroup.Group
	if len(sent) > 0 {
		call.Go(func() error { return c.validator.Call(ctx, req, &answer) })
	}
	meanwhile()
	if err := call.Wait(); err != nil || len(sent) == 0 {
		return err
	}
	if answer.Rules != releases.Rules.String() || len(answer.Results) != len(req.Objects) {
		return fmt.Errorf("the validator, which has the rules of Kubernetes %s, belongs to another version of lazyk8s", answer.Rules)
	}
	for _, s := range sent {
		verdict := answer.Results[0]
		answer.Results = answer.Results[1:]
		var decoy result
		if s.secret {
			decoy, answer.Results = answer.Results[0], answer.Results[1:]
		}
		if s.definition != nil && s.definition.secretSchema {
			verdict.Problems = s.redact(verdict.Problems, nil) // messages quote the schema too
		} else if s.secret {
			verdict.Problems = s.redact(verdict.Problems, decoy.Problems)
		}
		s.accept(verdict, min(c.release, releases.Rules))
	}
	return nil
}

func (s *subject) request(definition int, fieldsOf func(*subject) map[string]any) requestObject {
	o := requestObject{APIVersion: s.APIVersion, Kind: s.Kind, Body: s.body(fieldsOf(s)), Definition: definition, NamespaceLabels: s.podSecurity, ClientSide: s.ClientSide}
	if s.old != nil {
		o.Old = &oldObject{s.old.APIVersion, s.old.body(fieldsOf(s.old))}
	}
	return o
}

// The provider adds a dash and eight characters to an automatic name, which count toward the limits on length.
const autonameSuffix = "-xxxxxxxx"

// body returns fields as the provider would send them, but without the unknown values.
func (s *subject) body(fields map[string]any) any {
	if s.Autonamed && s.Name != "" {
		fields = value.MergeFields(fields, value.Nest(value.Text(fields, "metadata", "name")+autonameSuffix, "metadata", "name"))
	}
	if len(s.unknowns)+len(s.refused) == 0 {
		return fields
	}
	return value.Rewrite(fields, func(v any) any {
		if inner, isMap := v.(map[string]any); isMap {
			maps.DeleteFunc(inner, func(_ string, field any) bool { return field == nil })
		} else if value.IsUnknown(v) {
			return nil // it stays in a list, so that the other items keep their indexes
		}
		return v
	})
}

// Servers hold a custom resource's numbers to formats such as int32 since this release.
// No feature gate says so, and the message has the path in its text.
const numberFormatsSince releases.Release = 36

var numberFormat = regexp.MustCompile(`Checked value must be of type \w+ with format \w+ in (.+)$`)

// maxCauses is how many refused values each problem is compared with. Past that, an object may get errors that follow from others.
const maxCauses = 100

// accept turns the validator's problems into findings, unless they may come from what it was not told.
func (s *subject) accept(verdict result, release releases.Release) {
	s.unchecked = verdict.Unchecked
	repeated := map[string]bool{}
	for _, p := range verdict.Problems {
		p.byRule = s.isByRule(p)
		if match := numberFormat.FindStringSubmatch(p.Detail); match != nil && p.Path == "" {
			if release < numberFormatsSince {
				continue
			}
			p.Path, p.byRule = match[1], false
		}
		p.Path = s.asWritten(p.Path)
		at, found, rest := resolve(s.known, p.Path)
		field := place{at, rest}
		f := fault{rule: Invalid, at: at, field: p.Path, message: cmp.Or(p.shown, p.Detail)}
		switch {
		case p.Type == unknownField:
			f.rule, f.message = UnknownField, "there is no such field; check its spelling and indentation"
			if near := spelling.Nearest(at.lastKey(), p.Choices); near != "" {
				f.message = fmt.Sprintf("there is no such field; did you mean %q?", near)
			}
		case p.Type == wrongType:
			s.refused = append(s.refused, at)
		case p.Type == tooLarge:
		case p.Type == deprecated:
			f.rule = Deprecated
		case p.Type == dropped:
			if rest != "" || value.IsUnknown(found) {
				continue // it was a default
			}
			f.rule, f.message = OffByDefault, fmt.Sprintf("Kubernetes %s ignores this field, unless a feature gate that is off by default is turned on", release)
		case p.Type == repeatedKey:
			if s.mayLackKey(at, p) {
				continue
			}
			repeated[p.Path] = true
			f.rule, f.message = RepeatedKey, f.message+"; server-side apply refuses that, so remove one"
		case p.Type == podForbidden || p.Type == podWarning:
			s.flagPods(p)
			continue
		case isConsequence(p) && len(verdict.Problems) > 1:
			continue
		case slices.ContainsFunc(s.refused[:min(len(s.refused), maxCauses)], func(r path) bool { return follows(r, p, field) }):
			continue
		case s.Patch && (rest != "" || !isSelfContained(p) && p.Type != warning):
			continue
		case p.OfChange:
			if slices.ContainsFunc(s.unknowns, func(u path) bool { return s.mayCauseChange(u, field) }) {
				continue
			}
		case slices.ContainsFunc(s.unknowns, func(u path) bool { return s.mayCause(u, p, field) }):
			continue
		case p.Type == warning:
			if strings.Contains(p.Detail, "fractional byte value") || repeated[p.Path] {
				continue // the rules MemoryUnit and RepeatedKey say it better
			}
			f.rule = ServerWarning
		}
		s.faults = append(s.faults, f)
	}
}

// mayLackKey reports whether an item of the list that repeats a key lost a part of its own with the values that were left out.
func (s *subject) mayLackKey(item path, p problem) bool {
	if len(item) == 0 {
		return false
	}
	list := item[:len(item)-1]
	return slices.ContainsFunc(slices.Concat(s.unknowns, s.refused), func(u path) bool {
		return u.shared(list) == len(list) && len(u) == len(item)+1 && strings.Contains(p.Detail, u.lastKey()+"=")
	})
}

// asWritten corrects the paths in a CRD. The server moves what all its versions have in common up into the spec.
func (s *subject) asWritten(path string) string {
	if s.GroupKind() != object.DefinitionKind {
		return path
	}
	for moved, written := range map[string]string{
		"spec.validation.": "schema.", "spec.subresources.": "subresources.",
		"spec.additionalPrinterColumns[": "additionalPrinterColumns[", "spec.selectableFields[": "selectableFields[",
	} {
		if rest, ok := strings.CutPrefix(path, moved); ok {
			return "spec.versions[0]." + written + rest
		}
	}
	return path
}

// isConsequence recognises two problems that only follow from others: the note that
// CEL rules were skipped, and the status that the server derives for a faulty CRD.
func isConsequence(p problem) bool {
	return p.Path == "" && strings.Contains(p.Detail, "some validation rules were not checked") || p.Path == "status.storedVersions"
}
