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
	if p.headRoot != "" {
		p.head = program.New(p.headRoot, nil)
		p.head.Reading = r.readers.RLocker()
		err = p.head.Build(ctx, stderr)
	}
	if p.baseRoot != "" && err == nil {
		var log bytes.Buffer
		p.base = program.New(r.files.Path(p.baseRoot), p.baseEnv)
		p.base.Reading = r.readers.RLocker()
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
	var old, next side
	var oldErr, nextErr error
	var baseLog, headLog bytes.Buffer
	removed, added := slices.Contains(p.removed, name), r.addsFile(p, name)
	// The default stack needs no file, nor does any where none has one. Such a stack may well have been deployed before.
	isNew := added && name != "" && r.baseHasStackFiles(p)
	opened, watchErr := opens.During(r.watched, func() {
		var sides sync.WaitGroup
		if p.base != nil && !isNew {
			sides.Go(func() { old, oldErr = r.runSide(ctx, p, p.base, name, &baseLog) })
		}
		if p.head != nil && !removed {
			next, nextErr = r.runSide(ctx, p, p.head, name, io.MultiWriter(stderr, &headLog))
		}
		sides.Wait()
	})
	if nextErr != nil && old.Result != nil {
		return report.Stack{}, mayHideChanges{nextErr}
	} else if nextErr != nil {
		return report.Stack{}, nextErr
	}
	var gaps []gap.Gap
	if old.Result != nil {
		var err error
		gaps, err = r.strayReads(ctx, p, name, opened)
		watchErr = cmp.Or(watchErr, err)
	}

	var notes []string
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	file := filepath.Base(stackFile(cmp.Or(p.headRoot, r.files.Path(p.baseRoot)), name))
	switch {
	case p.baseRoot == "":
		note("The project does not exist at %s, so all of its objects are new.", r.Base)
	case removed && p.namesake != "":
		note("The branch takes the project or %s out of this folder. If it has moved to %s, name that folder to compare the two.", file, p.namesake)
	case removed:
		note("The branch deletes the project or %s. Its objects stay in the cluster until \"pulumi destroy\" runs at %s.", file, r.Base)
	case isNew || added && oldErr != nil:
		note("%s does not exist at %s. The stack is taken to be new, with all of its objects.", file, r.Base)
		oldErr = nil
		baseLog.Reset()
	case p.baseRoot != p.headRoot:
		note("At %s, the project was in the folder %s.", r.Base, r.inRepository(p.baseRoot))
	}
	if old.Result != nil && next.Result != nil && old.environment != next.environment {
		gaps = append(gaps, gap.Gap{
			Kind: gap.NotCompared, Subject: file, Message: "the branch changes the stack's Pulumi ESC environments, which are not read",
			Advice: "Use \"pulumi preview\" to see what their values change, and --allow-unknown to go on without them.",
		})
	} else if cmp.Or(old.environment, next.environment) != "" {
		note("%s imports Pulumi ESC environments, which are not read, so the program ran without their values.", file)
	}
	if text := unwatched(watchErr); text != "" {
		notes = append(notes, text)
	}
	if err := errors.Join(r.baseFailure(oldErr), r.writeBaseLog(stderr, baseLog.String(), headLog.String())); err != nil {
		return report.Stack{}, err
	}

	stack, err := report.Compare(ctx, old.Run, next.Run, report.Options{
		Provider: r.Program.Provider, Ignore: r.Ignore, SameCode: r.sameCode, AllowUnknown: r.Program.AllowUnknown, Rewrite: r.files.Original, CallersGaps: gaps,
		SupplyAdvice: program.Advice, Server: check.Options{KubeVersion: r.Program.KubeVersion, Dir: p.headRoot, Progress: progress},
	})
	if err != nil && stack.Gaps == nil { // an error for a gap is as serious as that gap
		err = mayHideChanges{err}
	}
	stack.Notes = append(notes, stack.Notes...)
	return stack, err
}

// A side is one stack's run, in the working tree or at the base.
type side struct {
	plan.Run
	environment string
}

// runSide runs one of a project's two programs.
func (r *run) runSide(ctx context.Context, p *pair, built *program.Program, stack string, stderr io.Writer) (s side, err error) {
	run := func(prior provider.Prior, stderr io.Writer) (program.Result, error) {
		r.readers.RLock()
		defer r.readers.RUnlock()
		return r.runOnce(ctx, p, built, stack, prior, stderr)
	}
	first, err := run(provider.Prior{}, stderr)
	if err != nil {
		return s, err
	}
	return side{plan.Run{Result: first.Result, Again: func(prior provider.Prior) (*sim.Result, error) {
		result, err := run(prior, io.Discard)
		return result.Result, err
	}}, first.Stack.Environment}, nil
}

func (r *run) runOnce(ctx context.Context, p *pair, built *program.Program, stack string, prior provider.Prior, stderr io.Writer) (program.Result, error) {
	opts := r.Program
	// Objects are chosen after the comparison, since one may move from one provider to another.
	opts.Stack, opts.Provider, opts.Fingerprints, opts.Prior = stack, "", true, prior
	if built == p.base {
		opts.Env, opts.Config = p.baseEnv, nil
		for _, setting := range r.Program.Config {
			opts.Config = append(opts.Config, r.files.Relocate(setting))
		}
	}
	result, err := built.Run(ctx, opts, stderr)
	if err != nil {
		return program.Result{}, err
	}
	if built == p.base {
		restorePaths(result, r.files.Original)
	}
	return *result, nil
}

// mayHideChanges is a failure that the base alone does not explain: the branch breaks the stack, or its two runs cannot be compared.
type mayHideChanges struct{ error }

func (m mayHideChanges) Unwrap() error { return m.error }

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
