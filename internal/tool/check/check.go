// Package check finds what the API server would refuse, and likely mistakes across objects, with no cluster.
//
// The server's rules run in the heavy module's validate program. This package adds what that
// cannot know: the target release, unknown and secret values, patches, and where an object came from.
package check

import (
	"context"
	"io"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/check/releases"
	"github.com/lazyk8s/lazyk8s/internal/tool/heavy"
)

// Options describe the target cluster, and what to report.
type Options struct {
	// KubeVersion is the target release, as [releases.Parse] takes it.
	KubeVersion string
	// FeatureGates has the form of kube-apiserver's flag: "A=true,B=false".
	FeatureGates string
	// CRDs names files, folders and URLs with the definitions that the cluster has already.
	CRDs []string
	// Ignore silences warnings. Each entry is "RULE" or "RULE=KIND/[NAMESPACE/]NAME".
	Ignore []string
	// Policy says which gaps fail the check. If it is strict, so do warnings.
	Policy gap.Policy
	// Dir is the user's project, and Progress is told how the validator's first build is going.
	Dir      string
	Progress io.Writer
}

// A Checker holds options that have been read and found valid.
type Checker struct {
	release      releases.Release
	featureGates string
	crds         []provider.Object
	ignores      []ignore
	policy       gap.Policy
	validator    heavy.Program
}

// New reads the options, so that a mistake in them is reported before anything slow starts.
func New(ctx context.Context, opts Options) (*Checker, error) {
	release, err := releases.Parse(opts.KubeVersion)
	if err != nil {
		return nil, err
	}
	ignores, err := parseIgnores(opts.Ignore)
	if err != nil {
		return nil, err
	}
	crds, err := readDefinitions(ctx, opts.CRDs)
	if err != nil {
		return nil, err
	}
	return &Checker{release, opts.FeatureGates, crds, ignores, opts.Policy, heavy.Program{Name: "validate", Dir: opts.Dir, Progress: opts.Progress}}, nil
}

// In returns a checker with another [Options.Dir] and [Options.Progress].
func (c Checker) In(dir string, progress io.Writer) *Checker {
	c.validator.Dir, c.validator.Progress = dir, progress
	return &c
}

// Input is what to check: the result of [InputOf] or [ReadManifests].
type Input struct {
	Objects []provider.Object

	run *sim.Result
	// project is the file that stands for a program, in findings that have no better position.
	project string

	// unreadable holds the faults that reading found, and texts what cannot be read a second time.
	unreadable []Finding
	texts      map[string][]byte
}

// InputOf returns a program's run as input. Its secrets must have been traced. projectFile may be empty.
func InputOf(run *sim.Result, projectFile string) Input {
	return Input{Objects: run.Objects, run: run, project: projectFile}
}

// Check returns every finding at once. An error means that the objects could not be checked.
func (c *Checker) Check(ctx context.Context, input Input) (*Report, error) {
	subjects := subjectsOf(input.Objects)
	definitions := c.definitions(subjects)
	for _, s := range subjects {
		if isEncrypted(s.Object) {
			s.unchecked = "it is encrypted with SOPS; pipe `sops decrypt` into `lazyk8s check -`"
			continue
		}
		c.checkServed(s, definitions)
		s.checkPlugin()
	}
	notePodSecurity(subjects)
	if err := c.validate(ctx, subjects, func() { checkAcross(subjects, input.run) }); err != nil {
		return nil, err
	}
	return c.report(input, subjects), nil
}

// checkServed gives a subject its CRD, and reports a version or field that the cluster lacks.
func (c *Checker) checkServed(s *subject, definitions definitionSet) {
	if s.definition = definitions.of(s); s.definition != nil {
		s.checkCustomVersion()
	} else {
		s.checkRelease(c.release)
	}
}

// A definition is a CustomResourceDefinition from the input or from [Options.CRDs].
type definition struct {
	object.Definition
	*subject
	secretSchema bool
}

// definitionKey has no provider for a definition that every cluster has.
type definitionKey struct {
	provider string
	kind     object.GroupKind
}

type definitionSet map[definitionKey]*definition

func (c *Checker) definitions(subjects []*subject) definitionSet {
	set := definitionSet{}
	add := func(cluster string, s *subject) {
		if isDefinition(s.Object) {
			if d, ok := object.DefinitionOf(s.known); ok {
				set[definitionKey{cluster, d.GroupKind}] = &definition{d, s, s.secret && value.Contains[value.Secret](value.At(s.Fields, "spec", "versions"))}
			}
		}
	}
	// Two providers often point at one cluster, so another provider's CRD is better than none.
	for _, s := range subjects {
		add("", s)
	}
	for _, o := range c.crds {
		add("", newSubject(o))
	}
	for _, s := range subjects {
		add(s.Provider, s)
	}
	return set
}

func (set definitionSet) of(s *subject) *definition {
	if len(set) == 0 || releases.Lookup(s.APIVersion, s.Kind) != nil {
		return nil
	}
	if own := set[definitionKey{s.Provider, s.GroupKind()}]; own != nil {
		return own
	}
	return set[definitionKey{"", s.GroupKind()}]
}
