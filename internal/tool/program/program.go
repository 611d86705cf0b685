// Package program builds a Pulumi Go program and runs it under package sim. It is the first half of render,
// check and diff: a project's folder goes in, and its objects and gaps come out.
package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/charts"
	"github.com/lazyk8s/lazyk8s/internal/tool/program/answers"
	"github.com/lazyk8s/lazyk8s/internal/tool/program/appliers"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// Options are the settings that every command which runs a program shares.
type Options struct {
	// Options choose the stack and its configuration.
	project.Options
	// Values are the paths of files that supply what only a cluster or cloud knows. See package answers.
	Values []string
	// AllowUnknown lets the run go on, with a gap, when a function or a component has no known result.
	AllowUnknown bool
	// Provider, if set, keeps only the objects whose [provider.Object.Provider] it is.
	Provider string
	// KubeVersion and APIVersions describe the cluster, as in [charts.Options].
	KubeVersion string
	APIVersions []string
	// Env is added to the environment of the program, and of the build that [Run] makes.
	Env []string
	// Prior is as in [provider.Options], and Fingerprints as in [sim.Options].
	Prior        provider.Prior
	Fingerprints bool
}

// A Result is what a program would deploy. Its objects have their secret and unknown values
// marked, and may include two that are the same: see [provider.Duplicates].
type Result struct {
	*sim.Result
	Stack *project.Stack
}

// Advice tells the user how to supply an unknown value.
const Advice = "Supply the value with --values FILE, or pass --allow-unknown to go on without it."

// A Program is a project whose stacks can run side by side. The first run that needs the executable builds it for all.
type Program struct {
	// Reading is as in [build.Options].
	Reading sync.Locker

	dir string
	env []string

	once     sync.Once
	built    build.Program
	buildErr error
}

// New returns the program of the project in dir. env is added to its build's environment. The caller must call Release.
func New(dir string, env []string) *Program { return &Program{dir: dir, env: env} }

// Build builds the program, unless that has been done.
func (p *Program) Build(ctx context.Context, stderr io.Writer) error {
	_, dir, err := project.Locate(p.dir)
	if err != nil {
		return err
	}
	p.once.Do(func() {
		p.built, p.buildErr = build.Cached(ctx, build.Options{Dir: dir, Env: p.env, Stderr: stderr, Reading: p.Reading})
	})
	return p.buildErr
}

// Release lets another process build the program. No run may be under way.
func (p *Program) Release() {
	if p.built.Release != nil {
		p.built.Release()
	}
}

// Run is [Program.Run] for one stack of the project in dir.
func Run(ctx context.Context, dir string, opts Options, stderr io.Writer) (*Result, error) {
	p := New(dir, opts.Env)
	defer p.Release()
	return p.Run(ctx, opts, stderr)
}

// Run runs the program for one stack, and marks its secret and unknown values. The compiler's and the program's
// output go to stderr without secrets, and so does every warning. The caller must decide on [sim.Result.Gaps].
func (p *Program) Run(ctx context.Context, opts Options, stderr io.Writer) (_ *Result, err error) {
	stack, err := project.Load(p.dir, opts.Options)
	if err != nil {
		return nil, err
	}
	out := &messages{w: stderr, project: stack.Project, secrets: secretsOf(stack)}
	defer func() { err = errors.Join(err, out.flush()) }()
	for _, warning := range stack.Warnings {
		out.log("warning", warning)
	}
	supplied, err := answers.Load(opts.Values, stack)
	if err != nil {
		return nil, err
	}
	expanded, err := charts.New(charts.Options{Dir: stack.Dir, KubeVersion: opts.KubeVersion, APIVersions: opts.APIVersions, Progress: stderr})
	if err != nil {
		return nil, err
	}
	if err := p.Build(ctx, stderr); err != nil {
		return nil, err
	}

	skips, err := os.CreateTemp("", "lazyk8s-skips")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, skips.Close(), os.Remove(skips.Name())) }()
	process := process{executable: p.built.Path, stack: stack, env: opts.Env, out: out, skips: skips.Name()}
	result, err := sim.Run(sim.Options{
		Organization: stack.Organization, Project: stack.Project, Stack: stack.Name,
		Config: stack.Config, SecretKeys: stack.SecretKeys, Secrets: out.secrets, Encrypted: stack.Encrypted,
		Provider: provider.Options{Dir: stack.Dir, UseEnvironment: true, Charts: expanded, Cluster: supplied.Cluster, Deployed: supplied.Deployed, Prior: opts.Prior},
		Answers:  supplied, Advice: Advice, AllowUnknown: opts.AllowUnknown, Log: out.log, Fingerprints: opts.Fingerprints,
	}, func(session sim.Session) error { return process.run(ctx, session) })
	if err == nil {
		result.TraceSecrets()
		err = p.noteSkips(ctx, result, stack.Dir, skips.Name())
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// These come before an error, since a misspelt answer is a likely cause of it.
	if err == nil || errors.As(err, new(engine.UnknownError)) {
		for _, warning := range supplied.Warnings() {
			out.log("warning", warning)
		}
	}
	if err != nil {
		return nil, err
	}
	result.Warnings = slices.Concat(stack.Warnings, result.Warnings, supplied.Warnings())
	noteForeign(result)
	if opts.Provider != "" {
		if result.Objects, err = ofProvider(result.Objects, opts.Provider); err != nil {
			return nil, err
		}
	}
	return &Result{result, stack}, nil
}

// noteSkips adds the gaps of skipped functions, from the program's report if it makes one.
func (p *Program) noteSkips(ctx context.Context, result *sim.Result, dir, reportFile string) error {
	read := func() (*appliers.Source, error) { return appliers.Read(ctx, gocmd.Go{Dir: dir, Env: p.env}) }
	if p.built.Summary.HasHooks {
		report, err := os.ReadFile(reportFile)
		return errors.Join(err, appliers.Reported(result, dir, string(report), read))
	}
	source, err := read()
	source.Program(manifest.Position{}).Suspected(result)
	return err
}

func secretsOf(stack *project.Stack) *sim.Secrets {
	secrets := new(sim.Secrets)
	for _, text := range stack.Secrets {
		var parsed any // --path puts a number or a Boolean into a structured value as such
		_ = json.Unmarshal([]byte(text), &parsed)
		secrets.Add([]any{text, parsed})
	}
	return secrets
}

func noteForeign(result *sim.Result) {
	var names []string
	for _, r := range result.Resources {
		if r.Custom && !r.Read && !r.IsProvider() && r.Package() != provider.Package {
			names = append(names, r.String())
		}
	}
	if names != nil {
		result.Log("info", "note: these resources are not Kubernetes objects, so they are left out: "+strings.Join(names, ", "))
	}
}

func ofProvider(objects []provider.Object, name string) ([]provider.Object, error) {
	var chosen []provider.Object
	var names []string
	for _, o := range objects {
		if names = append(names, o.Provider); o.Provider == name {
			chosen = append(chosen, o)
		}
	}
	if slices.Sort(names); chosen == nil && names != nil {
		return nil, fmt.Errorf("the program has no objects for provider %q. Its providers are: %s", name, strings.Join(slices.Compact(names), ", "))
	} else if chosen == nil {
		return nil, fmt.Errorf("the program has no objects for provider %q, or for any other", name)
	}
	return chosen, nil
}
