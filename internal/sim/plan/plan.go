// Package plan works out what "pulumi up" would do to a stack that holds one run of a program, given another.
//
// It has the engine's rules, such as aliases and Protect. It asks the simulated provider for the
// provider's rules, and a [Validate] function for the API server's. It knows nothing of Git, and prints nothing.
package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// An Op is what happens to an object.
type Op string

// The operations.
const (
	Refused Op = "refused" // the deployment fails here
	Delete  Op = "delete"
	Replace Op = "replace"
	Forget  Op = "forget" // it leaves the stack and stays in the cluster
	Update  Op = "update"
	Create  Op = "create"
)

// Ops lists the operations, the most dangerous first.
var Ops = []Op{Refused, Delete, Replace, Forget, Update, Create}

// A Step is what happens to one object. A Release, and any resource that is refused, can have a step without objects.
type Step struct {
	Op Op
	// Resource is from the new run, unless only the old one has it.
	Resource *engine.Resource
	// Old and New are nil for an object that is added or removed. If both are set, they differ only where the cluster would see a change.
	Old, New *provider.Object
	Reasons  []Reason
	// DeleteFirst is true for a replacement that deletes the old object before it creates the new one.
	DeleteFirst bool
	// LosesData is true if the step can destroy data that the program does not have.
	LosesData bool
	// Uncertain is true if a replacement, or its refusal, rests on an unknown value, which may turn out not to have changed.
	Uncertain bool
	// Unchecked says why the server's rules could not be applied to an update, if they could not.
	Unchecked string
}

// Object returns the newer of the step's objects, or nil.
func (s Step) Object() *provider.Object { return cmp.Or(s.New, s.Old) }

// A Plan is what a deployment would do.
type Plan struct {
	// Steps are in the order of [Ops], and then by provider, kind, namespace and name.
	Steps []Step
	// Unchanged has a step with no Op for each object that is left as it is.
	Unchanged []Step
	// Skipped has a step with no Op for each change to the program that the deployment does not carry out.
	Skipped []Step
}

// A Run is one run of a program.
type Run struct {
	// Result is nil for a stack that does not exist.
	*sim.Result
	// Again runs the program once more, with names or values that the other run decides.
	Again func(provider.Prior) (*sim.Result, error)
}

// A Verdict is the API server's answer to an update.
type Verdict struct {
	Refusals  []string
	Unchecked string
}

// Validate gives a verdict on each of the updates. The objects are all those of the new run.
type Validate func(updates []Step, objects []provider.Object) ([]Verdict, error)

// maxRuns is how long a chain of generated names is followed, in which each object holds the name of the one before.
const maxRuns = 8

// Make returns the plan that leads from one run to the other. It calls validate only if an object is updated.
func Make(old, next Run, schema provider.Schema, validate Validate) (*Plan, error) {
	p := newPlanner(old.Result, next.Result, schema)
	generated := p.generatedNames()
	var oldPrior, nextPrior provider.Prior
	for range maxRuns {
		p.decide()
		p.takeSteps(generated)
		wantOld, wantNext := p.priors(generated, oldPrior, nextPrior)
		var err error
		if !maps.Equal(wantOld.Names, oldPrior.Names) {
			oldPrior = wantOld
			old.Result, err = old.Again(oldPrior)
		} else if !maps.Equal(wantNext.Names, nextPrior.Names) || len(wantNext.Upgrades) != len(nextPrior.Upgrades) {
			nextPrior = wantNext
			next.Result, err = next.Again(nextPrior)
		} else {
			p.findContents()
			if err := p.validate(validate); err != nil {
				return nil, err
			}
			return p.plan(), nil
		}
		if err != nil {
			return nil, err
		}
		p = newPlanner(old.Result, next.Result, schema)
	}
	return nil, fmt.Errorf("the generated names of the objects depend on each other more than %d deep, so the update cannot be planned", maxRuns)
}

// A planner compares two runs once.
type planner struct {
	old, next *sim.Result
	schema    provider.Schema
	// objects holds those of each resource of both runs.
	objects map[*engine.Resource][]*provider.Object
	// fates holds the same fate for a resource and its successor.
	fates map[*engine.Resource]*fate
	byURN map[string]*engine.Resource // the new run's
	reads map[string]*engine.Resource // the old run's, by URN
	// changing holds the answers of [planner.mayChange].
	changing map[*engine.Resource]bool
	configs  map[[2]*engine.Resource]provider.ConfigDiff
	// providers are those that the new run's objects use. The default one is nil.
	providers map[*engine.Resource]bool
	// advised holds the old resource that an alias is advised to, for a new one and the other way round.
	advised        map[*engine.Resource]*engine.Resource
	steps, skipped []*Step
}

func newPlanner(old, next *sim.Result, schema provider.Schema) *planner {
	empty := &sim.Result{Result: &engine.Result{}, Kubernetes: provider.New(provider.Options{}, provider.Run{})}
	p := &planner{
		old: cmp.Or(old, empty), next: cmp.Or(next, empty), schema: schema,
		objects: map[*engine.Resource][]*provider.Object{}, fates: map[*engine.Resource]*fate{}, byURN: map[string]*engine.Resource{},
		reads: map[string]*engine.Resource{}, changing: map[*engine.Resource]bool{},
		configs: map[[2]*engine.Resource]provider.ConfigDiff{}, providers: map[*engine.Resource]bool{}, advised: map[*engine.Resource]*engine.Resource{},
	}
	for _, run := range []*sim.Result{p.old, p.next} {
		for i, o := range run.Objects {
			p.objects[o.Resource] = append(p.objects[o.Resource], &run.Objects[i])
		}
	}
	for _, o := range p.next.Objects {
		p.providers[o.Resource.Provider] = true
	}
	p.match()
	return p
}

// validate asks for the API server's verdict on each update of a whole object.
func (p *planner) validate(validate Validate) error {
	var asked []*Step
	var updates []Step
	for _, s := range p.steps {
		if s.Op == Update && s.Old != nil && s.New != nil && !s.New.Patch && !s.New.IsHook() && p.next.Kubernetes.HasServer(s.Resource) {
			asked, updates = append(asked, s), append(updates, *s)
		}
	}
	if updates == nil {
		return nil
	}
	verdicts, err := validate(updates, p.next.Objects)
	if err != nil {
		return err
	}
	for i, verdict := range verdicts {
		asked[i].Unchecked = verdict.Unchecked
		for _, message := range verdict.Refusals {
			asked[i].refuse(Reason{Cause: ServerRefuses, Message: message})
		}
	}
	return nil
}

func (p *planner) plan() *Plan {
	plan := new(Plan)
	for _, s := range p.steps {
		if s.Op == "" {
			plan.Unchanged = append(plan.Unchanged, *s)
			continue
		}
		s.DeleteFirst, s.Uncertain = s.DeleteFirst && s.Op == Replace, s.Uncertain && (s.Op == Replace || s.Op == Refused)
		s.LosesData = p.removes(s) && s.Old.HoldsData()
		plan.Steps = append(plan.Steps, *s)
	}
	for _, s := range p.skipped {
		plan.Skipped = append(plan.Skipped, *s)
	}
	slices.SortStableFunc(plan.Steps, func(a, b Step) int {
		x, y := cmp.Or(a.Object(), new(provider.Object)), cmp.Or(b.Object(), new(provider.Object))
		return cmp.Or(slices.Index(Ops, a.Op)-slices.Index(Ops, b.Op), cmp.Compare(x.Provider, y.Provider), cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Path(), y.Path()))
	})
	return plan
}
