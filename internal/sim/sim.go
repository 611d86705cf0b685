// Package sim runs a Pulumi program with no CLI, plugin or cluster, and returns its Kubernetes objects.
// It joins package engine, which speaks Pulumi's protocol, to package provider, which knows Kubernetes.
package sim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// Options describe the stack that a program runs in, and the world around it.
type Options struct {
	Organization, Project, Stack string
	// Config maps each "namespace:key" to its text.
	Config map[string]string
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
}

// A Result is what a program registered. Secret and unknown values are marked as package value describes.
type Result struct {
	*engine.Result
	// Objects are the Kubernetes objects that the resources manage, in the order of the resources.
	Objects []provider.Object

	opts    Options
	program Program
}

// Run runs a program once. If the engine refused a request, that is the error, as it is the cause of whatever the program reports.
func Run(opts Options, program Program) (*Result, error) {
	opts.StandIns = cmp.Or(opts.StandIns, provider.ValidStandIns)
	return run(opts, program, false)
}

func run(opts Options, program Program, repeat bool) (*Result, error) {
	if repeat {
		opts.Log = nil
	}
	var e *engine.Engine
	kubernetes := provider.New(opts.Provider, provider.Run{
		Organization: opts.Organization, Project: opts.Project, Stack: opts.Stack, Config: opts.Config, StandIns: opts.StandIns,
		Warn: func(message string) { e.Log("warning", message) },
	})
	files := newLocator(opts.Provider.Dir)
	e, err := engine.Start(engine.Options{
		Project: opts.Project, Stack: opts.Stack, Providers: map[string]engine.Provider{provider.Package: kubernetes},
		Answers: opts.Answers, Advice: opts.Advice, AllowUnknown: opts.AllowUnknown, Locate: files.goFile, Log: opts.Log,
	})
	if err != nil {
		return nil, err
	}

	session := Session{Addr: e.Addr(), Config: map[string]string{manifest.SourceConfig: "true"}, Repeat: repeat}
	maps.Copy(session.Config, opts.Config)
	result := &Result{opts: opts, program: program}
	var programErr error
	func() {
		// This is deferred because a program in a test may call t.Fatal, or panic.
		defer func() { result.Result, err = e.Stop() }()
		programErr = program(session)
	}()
	if err := cmp.Or(err, programErr); err != nil {
		return nil, err
	}
	if result.Objects, err = kubernetes.Objects(result.Resources); err != nil {
		return nil, err
	}
	for i, o := range result.Objects {
		result.Objects[i].Source = files.source(o)
	}
	result.markStandIns()
	return result, nil
}

// ObjectsWith runs the program again with other configuration, and returns the objects of that run.
func (r *Result) ObjectsWith(config map[string]string) ([]provider.Object, error) {
	opts := r.opts
	opts.Config = config
	result, err := run(opts, r.program, true)
	if err != nil {
		return nil, err
	}
	return result.Objects, nil
}

// CheckExpanded returns an error for each component whose objects are missing, because an argument was unknown.
func (r *Result) CheckExpanded() error {
	var errs []error
	for _, resource := range r.Resources {
		if provider.IsUnexpanded(resource) {
			errs = append(errs, fmt.Errorf("%s: one of its arguments needs a value that only a cluster or cloud can give. %s", resource, r.opts.Advice))
		}
	}
	return errors.Join(errs...)
}

// CheckOwners returns an error for each object that two resources own.
func CheckOwners(objects []provider.Object) error {
	var errs []error
	for _, duplicate := range provider.Duplicates(objects) {
		errs = append(errs, duplicate)
	}
	return errors.Join(errs...)
}
