package diff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/check"
	"github.com/lazyk8s/lazyk8s/internal/tool/diff/report"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/opens"
)

// build builds a project's two programs in turn, so that the second finds most of its packages compiled.
func (r *run) build(ctx context.Context, p *pair, stderr io.Writer) (err error) {
	r.readers.RLock()
	defer r.readers.RUnlock()
	if p.headRoot != "" {
		p.head = program.New(p.headRoot, nil)
		err = p.head.Build(ctx, stderr)
	}
	if p.baseRoot != "" && err == nil {
		var log bytes.Buffer
		p.base = program.New(r.files.Path(p.baseRoot), p.baseEnv)
		err = errors.Join(r.baseFailure(p.base.Build(ctx, &log)), r.writeBaseLog(stderr, log.String(), ""))
	}
	if err != nil {
		p.Release()
	}
	return err
}

// Release lets other processes build the two programs.
func (p *pair) Release() {
	for _, built := range []*program.Program{p.head, p.base} {
		if built != nil {
			built.Release()
		}
	}
}

// compare runs both sides of one stack at once, and plans the update from the base to the working tree.
func (r *run) compare(ctx context.Context, p *pair, name string, stderr, progress io.Writer) (report.Stack, error) {
	var old, next plan.Run
	var oldErr, nextErr error
	var baseLog, headLog bytes.Buffer
	removed := slices.Contains(p.removed, name)
	opened, watchErr := opens.During(r.watched, func() {
		var sides sync.WaitGroup
		if p.base != nil {
			sides.Go(func() { old, oldErr = r.runSide(ctx, p, p.base, name, &baseLog) })
		}
		if p.head != nil && !removed {
			next, nextErr = r.runSide(ctx, p, p.head, name, io.MultiWriter(stderr, &headLog))
		}
		sides.Wait()
	})
	if nextErr != nil && old.Result != nil {
		return report.Stack{}, brokenByBranch{nextErr}
	} else if nextErr != nil {
		return report.Stack{}, nextErr
	}
	var strays []gap.Gap
	if old.Result != nil {
		var err error
		strays, err = r.strayReads(ctx, p, name, opened)
		watchErr = cmp.Or(watchErr, err)
	}

	var note string
	file := stackFile(cmp.Or(p.headRoot, r.files.Path(p.baseRoot)), name)
	switch {
	case p.baseRoot == "":
		note = fmt.Sprintf("The project does not exist at %s, so all of its objects are new.", r.Base)
	case removed:
		note = fmt.Sprintf("The branch deletes the project or %s. Its objects stay in the cluster until \"pulumi destroy\" runs at %s.", filepath.Base(file), r.Base)
	case oldErr != nil && exists(file) && !exists(stackFile(r.files.Path(p.baseRoot), name)):
		note = fmt.Sprintf("%s does not exist at %s, and the program fails there without it. The stack is taken to be new, with all of its objects.", filepath.Base(file), r.Base)
		oldErr = nil
		baseLog.Reset()
	case p.baseRoot != p.headRoot:
		rel, _ := filepath.Rel(r.repository.Root, p.baseRoot) // both are absolute
		note = fmt.Sprintf("At %s, the project was in the folder %s.", r.Base, filepath.ToSlash(rel))
	}
	if err := errors.Join(r.baseFailure(oldErr), r.writeBaseLog(stderr, baseLog.String(), headLog.String())); err != nil {
		return report.Stack{}, err
	}

	stack, err := report.Compare(ctx, old, next, report.Options{
		Provider: r.Program.Provider, Ignore: r.Ignore, SameCode: r.sameCode, AllowUnknown: r.Program.AllowUnknown, Rewrite: r.files.Original, CallersGaps: strays,
		SupplyAdvice: program.Advice, Server: check.Options{KubeVersion: r.Program.KubeVersion, Dir: p.headRoot, Progress: progress},
	})
	if note != "" {
		stack.Notes = append([]string{note}, stack.Notes...)
	}
	if note := unwatched(watchErr); note != "" {
		stack.Notes = append(stack.Notes, note)
	}
	return stack, err
}

// runSide runs one of a project's two programs.
func (r *run) runSide(ctx context.Context, p *pair, side *program.Program, stack string, stderr io.Writer) (plan.Run, error) {
	run := func(prior provider.Prior, stderr io.Writer) (*sim.Result, error) {
		r.readers.RLock()
		defer r.readers.RUnlock()
		return r.runOnce(ctx, p, side, stack, prior, stderr)
	}
	result, err := run(provider.Prior{}, stderr)
	return plan.Run{Result: result, Again: func(prior provider.Prior) (*sim.Result, error) { return run(prior, io.Discard) }}, err
}

func (r *run) runOnce(ctx context.Context, p *pair, side *program.Program, stack string, prior provider.Prior, stderr io.Writer) (*sim.Result, error) {
	opts := r.Program
	// Objects are chosen after the comparison, since one may move from one provider to another.
	opts.Stack, opts.Provider, opts.Fingerprints, opts.Prior = stack, "", true, prior
	if side == p.base {
		opts.Env, opts.Config = p.baseEnv, nil
		for _, setting := range r.Program.Config {
			opts.Config = append(opts.Config, r.files.Relocate(setting))
		}
	}
	result, err := side.Run(ctx, opts, stderr)
	if err != nil {
		return nil, err
	}
	if side == p.base {
		restorePaths(result, r.files.Original)
	}
	return result.Result, nil
}

// brokenByBranch is the error of a stack that runs at the base, and fails in the working tree.
type brokenByBranch struct{ error }

func (b brokenByBranch) Unwrap() error { return b.error }

func (r *run) baseFailure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the program fails at the base, %s: %s\n"+
		"The base has only the files that Git tracks. If it needs others, name them with --share", r.report.Base, r.files.Original(err.Error()))
}

// writeBaseLog marks each line of the base's output, and drops those that the working tree's has too.
func (r *run) writeBaseLog(to io.Writer, base, head string) error {
	seen := map[string]bool{}
	for line := range strings.Lines(head) {
		seen[line] = true
	}
	for line := range strings.Lines(r.files.Original(base)) {
		if seen[line] {
			continue
		}
		if _, err := fmt.Fprintln(to, "base:", strings.TrimSuffix(line, "\n")); err != nil {
			return err
		}
	}
	return nil
}
