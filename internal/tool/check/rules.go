package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
)

// A Rule is the name of a kind of finding.
type Rule string

// The rules. [rules] describes each.
const (
	Unreadable      Rule = "unreadable"
	UnknownField    Rule = "unknown-field"
	Invalid         Rule = "invalid"
	NotServed       Rule = "not-served"
	DuplicateObject Rule = "duplicate-object"
	RepeatedKey     Rule = "repeated-key"
	PodSecurity     Rule = "pod-security"
	NewerThanPlugin Rule = "newer-than-plugin"
	ProviderRefuses Rule = "provider-refuses"
	Failed          Rule = "failed"

	Deprecated      Rule = "deprecated"
	OffByDefault    Rule = "off-by-default"
	ServerWarning   Rule = "server-warning"
	ServiceSelector Rule = "service-selector"
	ServicePort     Rule = "service-port"
	NodePort        Rule = "node-port"
	MissingTarget   Rule = "missing-target"
	MissingKey      Rule = "missing-key"
	MemoryUnit      Rule = "memory-unit"
	Manifest        Rule = "manifest"
	DeletedTogether Rule = "deleted-together"
	ServiceWait     Rule = "service-wait"
	LongName        Rule = "long-name"
	ChartHooks      Rule = "chart-hooks"
	Program         Rule = "program"
	// NotValidated names a gap, so that it can be accepted like a warning.
	NotValidated = Rule(gap.NotValidated)
)

// Severity says whether a finding stops a deployment.
type Severity string

// The severities, as SARIF names them.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	// Note is that of a gap which does not fail the check.
	Note Severity = "note"
)

var rules = map[Rule]struct {
	severity Severity
	summary  string
}{
	Unreadable:      {Error, "A file does not hold Kubernetes objects as YAML or JSON."},
	UnknownField:    {Error, "The kind has no such field."},
	Invalid:         {Error, "The API server refuses the value."},
	NotServed:       {Error, "The target release does not have the kind, version or field."},
	DuplicateObject: {Error, "Two resources or documents own the same object."},
	RepeatedKey:     {Error, "Two items of a list have the same key, which server-side apply refuses."},
	PodSecurity:     {Error, "The namespace's Pod Security level forbids the pod."},
	NewerThanPlugin: {Error, "The provider plugin is older than the field, and would drop it."},
	ProviderRefuses: {Error, "Pulumi or its Kubernetes provider refuses the resource."},
	Failed:          {Error, "A stack's program could not be built, run or checked."},
	Deprecated:      {Warning, "The target release or the CRD deprecates the API version."},
	OffByDefault:    {Warning, "The API version or field works only if the cluster turns it on."},
	ServerWarning:   {Warning, "The API server accepts the object, but warns."},
	ServiceSelector: {Warning, "A Service selects no pod."},
	ServicePort:     {Warning, "A Service's target port is not a port of its pods."},
	NodePort:        {Warning, "A node port is outside the default range."},
	MissingTarget:   {Warning, "An Ingress, route or autoscaler names a target that is missing."},
	MissingKey:      {Warning, "A pod needs a key that its ConfigMap or Secret does not have."},
	MemoryUnit:      {Warning, "A size ends in m, which means thousandths of a byte."},
	Manifest:        {Warning, "A manifest can be read, but may not mean what it seems to."},
	DeletedTogether: {Warning, "An edit to one object would delete another that uses its output."},
	ServiceWait:     {Warning, "A Service waits for pods that wait for the Service."},
	LongName:        {Warning, "A StatefulSet's name is too long for the labels of its pods."},
	ChartHooks:      {Warning, "A helm/v4 Chart leaves out the chart's hooks."},
	Program:         {Warning, "Running the program gave a warning."},
	NotValidated:    {Warning, "The API server's rules did not run on the object."},
}

// IgnoreAnnotation lists the warnings to silence for its object, by rule, with commas between them.
const IgnoreAnnotation = "lazyk8s/ignore"

// An ignore silences a rule for one object or, if kind is empty, for all.
type ignore struct {
	rule                  Rule
	kind, namespace, name string
}

func parseIgnores(entries []string) ([]ignore, error) {
	var ignores []ignore
	for _, entry := range entries {
		rule, target, forOne := strings.Cut(entry, "=")
		if err := checkIgnorable(Rule(rule)); err != nil {
			return nil, err
		}
		switch parts := strings.Split(target, "/"); {
		case !forOne:
			ignores = append(ignores, ignore{rule: Rule(rule)})
		case slices.Contains(parts, "") || len(parts) < 2 || len(parts) > 3:
			return nil, fmt.Errorf("cannot ignore %q; write it as %s=KIND/NAME or %[2]s=KIND/NAMESPACE/NAME", entry, rule)
		case len(parts) == 2:
			ignores = append(ignores, ignore{Rule(rule), parts[0], "", parts[1]})
		default:
			ignores = append(ignores, ignore{Rule(rule), parts[0], parts[1], parts[2]})
		}
	}
	return ignores, nil
}

func checkIgnorable(rule Rule) error {
	if rules[rule].severity == Warning {
		return nil
	}
	var names []string
	for name, about := range rules {
		if about.severity == Warning {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return fmt.Errorf("%q is not a warning that can be ignored; those are %s", rule, strings.Join(names, ", "))
}

// silenced returns the rules that the options and the object's annotation silence.
func (s *subject) silenced(ignores []ignore) (silenced []Rule) {
	for _, i := range ignores {
		if i.kind == "" || strings.EqualFold(i.kind, s.Kind) && s.Is(i.namespace, i.name) {
			silenced = append(silenced, i.rule)
		}
	}
	annotation := pathOf("metadata", "annotations", IgnoreAnnotation)
	for _, name := range strings.Fields(strings.ReplaceAll(object.Text(s.public(), "metadata", "annotations", IgnoreAnnotation), ",", " ")) {
		if err := checkIgnorable(Rule(name)); err != nil {
			s.flag(Manifest, annotation, "%v", err)
		} else {
			silenced = append(silenced, Rule(name))
		}
	}
	return silenced
}
