// Package program builds a Pulumi Go program and runs it under package sim. It is the first
// half of render, check and diff: a project's folder goes in, and its objects come out.
package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/charts"
	"github.com/lazyk8s/lazyk8s/internal/tool/program/answers"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

// Options are the settings that every command which runs a program shares.
type Options struct {
	// Options choose the stack and its configuration.
	project.Options
	// Values are the paths of files that supply what only a cluster or cloud knows. See package answers.
	Values []string
	// AllowUnknown lets the run go on, with a warning, when a function or a component has no known result.
	AllowUnknown bool
	// Provider, if set, keeps only the objects whose [provider.Object.Provider] it is.
	Provider string
	// KubeVersion and APIVersions describe the cluster, as in [charts.Options].
	KubeVersion string
	APIVersions []string
}

// A Result is what a program would deploy. Its objects have their secret and unknown values
// marked, and may include two that are the same: see [provider.Duplicates].
type Result struct {
	*sim.Result
	Stack *project.Stack
	// Incomplete names the components and the ApplyT calls whose objects may be missing.
	Incomplete []string
}

// Advice tells the user how to supply an unknown value.
const Advice = "Supply the value with --values FILE, or pass --allow-unknown to go on without it."

// ErrNoProvider is wrapped by the error for an [Options.Provider] that has no objects.
var ErrNoProvider = errors.New("the program has no objects for provider")

// Run reads the project in dir, and builds and runs its program. The compiler's and the
// program's output go to stderr without the secret configuration, and so does every warning.
func Run(ctx context.Context, dir string, opts Options, stderr io.Writer) (_ *Result, err error) {
	stack, err := project.Load(dir, opts.Options)
	if err != nil {
		return nil, err
	}
	out := newMessages(stderr, stack.Project, stack.Secrets)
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
	simOpts := sim.Options{
		Organization: stack.Organization, Project: stack.Project, Stack: stack.Name, Config: stack.Config, Encrypted: stack.Encrypted,
		Provider: provider.Options{Dir: stack.Dir, UseEnvironment: true, Charts: expanded, Cluster: supplied.Cluster, Deployed: supplied.Deployed},
		Answers:  supplied, Advice: Advice, AllowUnknown: opts.AllowUnknown, Log: out.log,
	}

	executable, err := build.Cached(ctx, stack.Dir, stderr)
	if err != nil {
		return nil, err
	}
	defer executable.Release()
	result, err := simulate(ctx, executable.Path, stack, simOpts, out)
	// These come before an error, since a misspelt answer is a likely cause of it.
	if err == nil || errors.As(err, new(engine.UnknownError)) {
		for _, warning := range supplied.Warnings() {
			out.log("warning", warning)
		}
	}
	if err == nil && !opts.AllowUnknown {
		err = result.CheckExpanded()
	}
	if err != nil {
		return nil, out.redacted(err)
	}
	warnings, incomplete := omissions(result, stack.Dir)
	for _, warning := range warnings {
		out.log("warning", warning)
	}
	if opts.Provider != "" {
		if result.Objects, err = ofProvider(result.Objects, opts.Provider); err != nil {
			return nil, err
		}
	}
	return &Result{result, stack, incomplete}, nil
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
		return nil, fmt.Errorf("%w %q. Its providers are: %s", ErrNoProvider, name, strings.Join(slices.Compact(names), ", "))
	} else if chosen == nil {
		return nil, fmt.Errorf("%w %q, or for any other", ErrNoProvider, name)
	}
	return chosen, nil
}
