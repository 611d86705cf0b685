// Package diff shows what deploying a branch would do to the Kubernetes objects of some Pulumi stacks.
//
// [Run] runs each program as it is in the working tree and as it was at a base commit.
// Package plan compares the two runs, and package report prints the result.
package diff

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/tool/diff/report"
	"github.com/lazyk8s/lazyk8s/internal/tool/diff/revision"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/projects"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// Options say what to compare.
type Options struct {
	// Program applies to every run, and Stacks take the place of its stack.
	Program program.Options
	Stacks  []string
	// Base is a Git revision.
	Base string
	// Exact compares with Base itself, and not with the commit at which HEAD left its history.
	Exact bool
	// Share lists files and folders that the base takes from the working tree.
	Share []string
	// Ignore is as in [report.Options].
	Ignore []report.FieldPattern
}

// Run compares the projects that arg names, a folder or a pattern such as "./...", with their state at the base.
// A stack that fails has that in its part of the report. The output of all runs goes to stderr.
func Run(ctx context.Context, arg string, opts Options, stderr io.Writer) (_ *report.Report, err error) {
	dir, _ := projects.Root(arg)
	root, err := atomicfs.RealDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the folder %s: %w", dir, err)
	}
	existing := root // the branch may have deleted the folder
	for !exists(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	r := &run{Options: opts, arg: arg, dir: dir, root: root, report: new(report.Report)}
	if r.repository, err = revision.Open(ctx, existing); err != nil {
		return nil, err
	}
	if err := r.findCommit(ctx); err != nil {
		return nil, err
	}
	if r.files, err = r.repository.Copy(ctx, r.commit); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.files.Close()) }()
	r.report.Base, r.report.Notes = fmt.Sprintf("%s (%.7s)", r.Base, r.commit), append(r.report.Notes, r.files.Warnings...)

	if err := r.findProjects(); err != nil {
		return nil, err
	}
	if err := r.prepareBase(ctx); err != nil {
		return nil, err
	}
	r.findSecrets()
	if err := r.findWatched(ctx); err != nil {
		return nil, err
	}
	return r.report, r.compareAll(ctx, stderr)
}

// A run is one call of [Run].
type run struct {
	Options
	arg, dir, root string // the argument, its folder, and that folder's real path
	repository     revision.Repository
	commit         string
	files          *revision.Copy
	// sameCode is true if the working tree has the base's content, documents aside.
	sameCode bool
	projects []*pair
	report   *report.Report
	// watched holds the paths that the base must not read. Each build and run shares readers, so that one run can be watched alone.
	watched []string
	readers sync.RWMutex
}

func (r *run) findCommit(ctx context.Context) (err error) {
	if r.commit, err = r.repository.Resolve(ctx, r.Base); err != nil || r.Exact {
		return err
	}
	if common, ok := r.repository.MergeBase(ctx, r.commit); ok {
		r.commit = common
	} else {
		r.report.Notes = append(r.report.Notes, fmt.Sprintf("Git knows no commit that both HEAD and %[1]s descend from, so the comparison is with %[1]s itself. "+
			"In a shallow clone, run \"git fetch --unshallow\" to see only this branch's changes.", r.Base))
	}
	return ctx.Err()
}

// compareAll adds each stack to the report. A stack that the user did not ask for is there only if it differs, or if the branch may be why it fails.
func (r *run) compareAll(ctx context.Context, stderr io.Writer) error {
	var chosen []projects.Project
	byDir := map[string]*pair{}
	for _, p := range r.projects {
		all := p.Project
		all.Stacks = slices.Concat(p.Stacks, p.Others)
		chosen, byDir[p.Dir] = append(chosen, all), p
	}
	// Only the stacks that were asked for print anything, and a single one needs no label.
	output := func(labelled io.Writer) io.Writer {
		if len(r.projects) == 1 && len(r.projects[0].Stacks) == 1 {
			return stderr
		}
		return labelled
	}
	outcomes := projects.Run(ctx, chosen, stderr,
		func(ctx context.Context, dir string, stderr io.Writer) (*pair, error) {
			return byDir[dir], r.build(ctx, byDir[dir], output(stderr))
		},
		func(ctx context.Context, p *pair, target projects.Target, stderr io.Writer) (report.Stack, error) {
			if slices.Contains(p.Others, target.Stack) {
				return r.compare(ctx, p, target.Stack, io.Discard, stderr)
			}
			return r.compare(ctx, p, target.Stack, output(stderr), output(stderr))
		})
	if ctx.Err() != nil {
		return ctx.Err()
	}

	var noProvider []error
	for _, outcome := range outcomes {
		p, stack := byDir[outcome.Dir], outcome.Result
		stack.Project, stack.Stack, stack.Dir = p.name, outcome.StackName(), filepath.ToSlash(outcome.Dir)
		if outcome.Err != nil {
			stack.Failure = outcome.Err.Error()
		}
		asked := slices.Contains(p.Stacks, outcome.Stack)
		switch {
		case errors.Is(outcome.Err, report.ErrNoProvider):
			noProvider = append(noProvider, outcome.Err)
		case asked || stack.Differs() || errors.As(outcome.Err, new(mayHideChanges)) || outcome.Err != nil && r.settingsDiffer(p, outcome.Stack):
			r.report.Stacks = append(r.report.Stacks, stack)
		case outcome.Err != nil && !slices.ContainsFunc(r.report.Stacks, func(s report.Stack) bool { return s.Failure == stack.Failure }):
			r.report.Notes = append(r.report.Notes, fmt.Sprintf("Stack %s could not be compared. To see why, pass --stack %[1]s.", stack.Stack))
		}
	}
	if len(r.report.Stacks) == 0 && noProvider != nil {
		return noProvider[0]
	}
	return nil
}
