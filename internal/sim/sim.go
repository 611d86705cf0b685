// Package sim runs a Pulumi program with no CLI, plugin or cluster, and returns its Kubernetes objects.
// It joins package engine, which speaks Pulumi's protocol, to package provider, which knows Kubernetes.
package sim

import (
	"cmp"
	"errors"
	"maps"

	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// Options describe the stack that a program runs in, and the world around it.
type Options struct {
	Organization, Project, Stack string
	// Config maps each "namespace:key" to its text.
	Config map[string]string
	// SecretKeys are the keys that hold secrets. Secrets, which may be nil, has their texts, and gains those that the run comes by.
	SecretKeys []string
	Secrets    *Secrets
	// Encrypted lists the keys that could not be decrypted. The text of each holds its [EncryptedStandIn].
	Encrypted []string
	// Provider has the program's folder, the supplied cluster objects and the charts.
	Provider provider.Options
	// StandIns default to [provider.ValidStandIns].
	StandIns provider.StandIns
	// Answers, Advice, AllowUnknown and Log are as in [engine.Options].
	Answers      engine.Answers
	Advice       string
	AllowUnknown bool
	Log          func(level, message string)
	// TraceExports finds the unknown values in the stack's outputs too, which may take another run.
	TraceExports bool
	// Fingerprints gives unknown values a fingerprint, in a run with [Session.ResolveUnknowns].
	Fingerprints bool

	withoutSecrets bool
}

// A Program runs the user's program once, as a preview, and waits for it to end.
type Program func(Session) error

// A Session is what one run of a program must use.
type Session struct {
	// Addr is the address of both the resource monitor and the engine.
	Addr   string
	Config map[string]string
	// Repeat is true for every run but the first, whose output should not be shown.
	Repeat bool
	// ResolveUnknowns asks for a run in which Pulumi's SDK makes a stand-in for each unknown output, if it can.
	ResolveUnknowns bool
	// Stalled receives if the program waits for itself. It must then be given up.
	Stalled <-chan struct{}
}

// A Result is what a program registered. Secret and unknown values are marked as package value describes.
type Result struct {
	*engine.Result
	// Objects are the Kubernetes objects that the resources manage, in the order of the resources.
	Objects []provider.Object
	// Kubernetes is the provider of the run.
	Kubernetes *provider.Kubernetes
	// Warnings are the warnings and errors that were logged, without secrets.
	Warnings []string

	opts    Options
	program Program
	gaps    []gap.Gap
}

// Run runs a program, and again if that is needed to find its unknown values. Neither its error nor its log quotes a secret.
// What is left to do is [Result.TraceSecrets] before printing, and a decision on [Result.Gaps].
func Run(opts Options, program Program) (*Result, error) {
	opts.StandIns, opts.Secrets = cmp.Or(opts.StandIns, provider.ValidStandIns), cmp.Or(opts.Secrets, new(Secrets))
	result, err := run(opts, program, Session{})
	if err == nil {
		err = result.markDerivedUnknowns()
	}
	if err != nil {
		_, cause := gap.Policy{}.Decide(result.Tolerated) // empty values may have made the program fail
		return nil, opts.Secrets.redactError(errors.Join(cause, err))
	}
	if opts.Fingerprints {
		result.fingerprintUnknowns()
	}
	return result, nil
}

// run runs a program once. After an error, the result has what was registered until then. If the
// engine refused a request, that is the error, as it is the cause of whatever the program reports.
func run(opts Options, program Program, session Session) (*Result, error) {
	var e *engine.Engine
	result := &Result{Result: new(engine.Result), opts: opts, program: program}
	result.Kubernetes = provider.New(opts.world(), provider.Run{
		Organization: opts.Organization, Project: opts.Project, Stack: opts.Stack, Config: opts.Config, StandIns: opts.StandIns,
		Warn:   func(message string) { e.Log("warning", message) },
		Assume: func(r *engine.Resource, message string) { e.AddGap(gap.AssumedValue, r, message) },
		Give:   opts.give, WithoutSecrets: opts.withoutSecrets,
	})
	files := newLocator(opts.Provider.Dir)
	engineOpts := engine.Options{
		Project: opts.Project, Stack: opts.Stack, Providers: map[string]engine.Provider{provider.Package: result.Kubernetes},
		Advice: opts.Advice, AllowUnknown: opts.AllowUnknown, Locate: files.goFile,
	}
	if opts.Answers != nil {
		engineOpts.Answers = givenAnswers{opts}
	}
	if !session.Repeat {
		engineOpts.Log = result.Log
	}
	e, err := engine.Start(engineOpts)
	if err != nil {
		return result, err
	}

	session.Addr, session.Stalled, session.Config = e.Addr(), e.Stalled(), map[string]string{stall.SimulatedKey: "true"}
	maps.Copy(session.Config, opts.Config)
	var programErr, objectsErr error
	func() {
		// This is deferred because a program in a test may call t.Fatal, or panic.
		defer func() { result.Result, err = e.Stop() }()
		programErr = program(session)
	}()
	if programErr == nil && !result.Finished {
		programErr = errors.New("the program exited before pulumi.Run had finished, so objects may be missing")
	}
	result.Objects, objectsErr = result.Kubernetes.Objects(result.Resources)
	for i, o := range result.Objects {
		result.Objects[i].Source = files.source(o)
	}
	result.markStandIns()
	return result, cmp.Or(err, programErr, objectsErr)
}

// Log passes a message to [Options.Log] without its secrets, and adds it to the warnings unless its level is "info".
func (r *Result) Log(level, message string) {
	if message = r.opts.Secrets.Redact(message); level != "info" {
		r.Warnings = append(r.Warnings, message)
	}
	if r.opts.Log != nil {
		r.opts.Log(level, message)
	}
}

// CheckOwners returns an error for each object that two resources own.
func CheckOwners(objects []provider.Object) error {
	var errs []error
	for _, duplicate := range provider.Duplicates(objects) {
		errs = append(errs, duplicate)
	}
	return errors.Join(errs...)
}
