package diff

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
)

// A Report is the difference between two sides. It holds no secret values.
type Report struct {
	// Base names what was compared with.
	Base string
	// Changes are sorted by provider, kind, namespace and name.
	Changes   []Change
	Unchanged int
	// Takeovers are the objects that Pulumi may delete although the program still has them.
	Takeovers []Takeover
	// Warnings tell of other dangers, and Notes of what the comparison assumed or could not see.
	Warnings, Notes []string
}

// Differs reports whether deploying the branch would do anything to the objects.
func (r *Report) Differs() bool { return len(r.Changes)+len(r.Takeovers)+len(r.Warnings) > 0 }

// An Action is what happens to an object.
type Action string

// The actions.
const (
	Added    Action = "added"
	Changed  Action = "changed"
	Replaced Action = "replaced" // its resource stays, but its name or namespace changes
	Removed  Action = "removed"
)

// A Change is what happens to one object.
type Change struct {
	Action Action
	// Object names the object, and its provider if the program has several.
	Object string
	// Lines are the details. Each starts with "+", "-", "!" or a space.
	Lines []string
}

// A Takeover is an object that passes from one resource to another with no alias between them.
type Takeover struct {
	Object, OldURN, NewURN string
	// Alias is the Go expression that would tell Pulumi that the two are one resource.
	Alias string
}

// Compare pairs the objects of two sides, and compares their fields. If only is not empty, it keeps the objects of that provider.
func Compare(base, head Side, only string) (*Report, error) {
	c := &comparison{matcher: match(base, head), report: &Report{}}
	providers := map[string]bool{}
	for _, o := range slices.Concat(base.Objects, head.Objects) {
		providers[o.Provider] = true
	}
	if only != "" && !providers[only] {
		return nil, fmt.Errorf("%w %q, on the branch or at the base. Its providers are: %s",
			program.ErrNoProvider, only, cmp.Or(strings.Join(slices.Sorted(maps.Keys(providers)), ", "), "none"))
	}
	c.showProviders = len(providers) > 1

	slices.SortStableFunc(c.pairs, func(a, b pair) int {
		x, y := a.latest(), b.latest()
		return cmp.Or(cmp.Compare(x.Provider, y.Provider), object.Compare(x.ID, y.ID), cmp.Compare(x.Resource.URN, y.Resource.URN))
	})
	var errs []error
	for _, p := range c.pairs {
		if only == "" || p.latest().Provider == only || p.old != nil && p.old.Provider == only {
			errs = append(errs, c.compare(p))
		}
	}
	for _, duplicate := range provider.Duplicates(head.Objects) {
		if only == "" || duplicate.Second.Provider == only {
			c.warnf("%v.", duplicate)
		}
	}
	if len(c.unknown) > 0 {
		c.report.Notes = append(c.report.Notes, "These fields could not be compared, because their values come from a cluster, a cloud or "+
			"encrypted configuration. To supply them, use --values FILE or set PULUMI_CONFIG_PASSPHRASE.\n"+strings.Join(c.unknown, "\n"))
	}
	if incomplete := slices.Concat(base.Incomplete, head.Incomplete); len(incomplete) > 0 {
		slices.Sort(incomplete)
		c.report.Notes = append(c.report.Notes, "Objects that these create may be missing from this report, because they need a plugin "+
			"or values from a cluster or a cloud. To supply values, use --values FILE.\n"+strings.Join(slices.Compact(incomplete), "\n"))
	}
	return c.report, errors.Join(errs...)
}

type comparison struct {
	*matcher
	report        *Report
	showProviders bool
	unknown       []string // one line for each object
}

func (p pair) latest() *provider.Object { return cmp.Or(p.new, p.old) }

func (c *comparison) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(c.report.Warnings, warning) {
		c.report.Warnings = append(c.report.Warnings, warning)
	}
}

func (c *comparison) name(o *provider.Object) string {
	name := o.String()
	if o.Autonamed && o.Path() != "" {
		name += randomSuffix
	}
	if c.showProviders {
		name += fmt.Sprintf(" [provider %s]", o.Provider)
	}
	return name
}

// randomSuffix stands for the part that Pulumi adds to the name of an object that the program did not name.
const randomSuffix = "-*"

func (c *comparison) compare(p pair) error {
	change := Change{Action: Changed, Object: c.name(p.latest())}
	fields := &fieldComparison{base: c.base.Ciphertexts, head: c.head.Ciphertexts}
	switch {
	case p.old == nil:
		change.Action = Added
		fields.whole(shownFields(p.new))
	case p.new == nil:
		change.Action = Removed
		if p.old.Retained() {
			fields.remark("Pulumi stops managing the object, but leaves it in the cluster.")
		}
	default:
		c.checkOwner(p)
		c.checkCluster(p)
		old, next := shownFields(p.old), shownFields(p.new)
		if p.old.Autonamed && p.new.Autonamed && p.old.Name != p.new.Name {
			c.report.Notes = append(c.report.Notes, fmt.Sprintf("%s keeps its name in the cluster, although its resource is now called %q. "+
				"Other objects that refer to it may show a change of name that will not happen.", c.name(p.old), p.new.Resource.Name))
			// The provider keeps a name that it has made, whatever the resource is called now.
			old = value.MergeFields(old, value.Nest(value.At(next, "metadata", "name"), "metadata", "name"))
		}
		if replaces(p) {
			change.Action = Replaced
			fields.remark("Pulumi creates this object and deletes " + c.name(p.old) + ".")
		}
		if !c.sameProvider(p) {
			fields.remark(fmt.Sprintf("The object moves from provider %q to %q.", p.old.Provider, p.new.Provider))
		}
		fields.compare("", old, next)
	}
	if fields.err != nil {
		return fmt.Errorf("%s: %w", change.Object, fields.err)
	}
	if len(fields.unknown) > 0 {
		c.unknown = append(c.unknown, change.Object+": "+strings.Join(fields.unknown, ", "))
	}
	if change.Lines = fields.lines; change.Action == Changed && len(change.Lines) == 0 {
		c.report.Unchanged++
	} else {
		c.report.Changes = append(c.report.Changes, change)
	}
	return nil
}

// shownFields returns an object's fields with a Secret's keys in the clear, as render prints them, and a generated name marked.
func shownFields(o *provider.Object) map[string]any {
	fields := maps.Clone(o.Fields)
	for key, field := range fields {
		if data, ok := value.Fields(field); ok && o.HoldsSecretData(key) {
			fields[key] = data
		}
	}
	if o.Autonamed {
		fields = value.MergeFields(fields, value.Nest(o.Name+randomSuffix, "metadata", "name"))
	}
	return fields
}

// replaces reports whether the two are known to be different objects in the cluster.
func replaces(p pair) bool {
	old, next := identityOf(p.old), identityOf(p.new)
	renamed := old.Name != "" && next.Name != "" && (old.autonamed != next.autonamed || !old.autonamed && old.Name != next.Name)
	moved := !old.unknownNamespace && !next.unknownNamespace && old.Namespace != next.Namespace
	return !old.patch && (renamed || moved)
}

// checkOwner notes an object whose old resource Pulumi would delete, and the object with it.
func (c *comparison) checkOwner(p pair) {
	old, next := p.old.Resource, p.new.Resource
	if c.sameResource(p) || p.old.Retained() {
		return
	}
	// An alias by URN holds the stack's name, so it is the last choice.
	alias := fmt.Sprintf("URN: pulumi.URN(%q)", old.URN)
	var parts []string
	if old.Name != next.Name {
		parts = append(parts, fmt.Sprintf("Name: pulumi.String(%q)", old.Name))
	}
	if old.Type != next.Type {
		parts = append(parts, fmt.Sprintf("Type: pulumi.String(%q)", old.Type))
	}
	if old.Parent == nil && next.Parent != nil {
		parts = append(parts, "NoParent: pulumi.Bool(true)")
	}
	sameAncestors := old.Parent == nil ||
		next.Parent != nil && resource.URN(old.Parent.URN).QualifiedType() == resource.URN(next.Parent.URN).QualifiedType()
	if sameAncestors && resource.URN(old.URN).Project() == resource.URN(next.URN).Project() {
		alias = strings.Join(parts, ", ")
	}
	c.report.Takeovers = append(c.report.Takeovers, Takeover{c.name(p.new), old.URN, next.URN, "pulumi.Alias{" + alias + "}"})
}

// checkCluster warns if an object's provider may now talk to another cluster. It names no values, since a kubeconfig holds credentials.
func (c *comparison) checkCluster(p pair) {
	old, next := c.base.cluster(p.old), c.head.cluster(p.new)
	changed := slices.DeleteFunc(slices.Clone(clusterSettings), func(name string) bool {
		fields := &fieldComparison{base: c.base.Ciphertexts, head: c.head.Ciphertexts}
		return fields.same(old[name], next[name])
	})
	if len(changed) > 0 {
		c.warnf("The objects of provider %q get different cluster settings: %s. "+
			"If those lead to another cluster, Pulumi creates the objects there and deletes them from the old one.",
			p.new.Provider, strings.Join(changed, ", "))
	}
}
