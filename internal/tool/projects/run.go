package projects

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

// A Target is one stack of one project.
type Target struct{ Dir, Stack string }

// StackName returns the stack's name, also for the default stack.
func (t Target) StackName() string { return cmp.Or(t.Stack, project.DefaultStack) }

// String returns "infra (prod)".
func (t Target) String() string { return filepath.ToSlash(t.Dir) + " (" + t.StackName() + ")" }

// An Outcome is what running one target gave.
type Outcome[R any] struct {
	Target
	Result R
	// Err is the error of the target's run, or of its project's file or build.
	Err error
}

// maxProjects limits the memory of builds, each of which uses every core anyway.
const maxProjects = 4

// A Built is a project that is ready to run. It is released after the last of its stacks.
type Built interface{ Release() }

// Run builds each project once, runs all stacks side by side, and returns their outcomes in order.
// No failure stops the others. If there are several targets, each line on stderr starts with the one that it is about.
func Run[B Built, R any](ctx context.Context, projects []Project, stderr io.Writer,
	build func(ctx context.Context, dir string, stderr io.Writer) (B, error),
	run func(ctx context.Context, built B, target Target, stderr io.Writer) (R, error),
) []Outcome[R] {
	var outcomes []Outcome[R]
	for _, p := range projects {
		for _, stack := range p.Stacks {
			outcomes = append(outcomes, Outcome[R]{Target: Target{p.Dir, stack}, Err: p.Err})
		}
	}
	var writing sync.Mutex
	withLabel := func(label string, work func(io.Writer) error) error {
		if len(outcomes) == 1 {
			return work(stderr)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		lines := &labelled{w: stderr, mu: &writing, label: label + ": "}
		defer lines.flush()
		return work(lines)
	}

	// Each project has its own limit for stacks. With one for all, a project would hold its
	// build's lock while it waited for another's, and two commands could wait for each other.
	var all errgroup.Group
	all.SetLimit(min(max(runtime.GOMAXPROCS(0), 2), maxProjects))
	rest := outcomes
	for _, p := range projects {
		own := rest[:len(p.Stacks)]
		if rest = rest[len(p.Stacks):]; p.Err != nil {
			continue
		}
		all.Go(func() error {
			var built B
			err := withLabel(filepath.ToSlash(p.Dir), func(stderr io.Writer) (err error) {
				built, err = build(ctx, p.Dir, stderr)
				return err
			})
			if err != nil {
				for i := range own {
					own[i].Err = err
				}
				return nil
			}
			defer built.Release()
			var stacks errgroup.Group
			stacks.SetLimit(runtime.GOMAXPROCS(0) + 1) // a run spends part of its time waiting
			for i := range own {
				stacks.Go(func() error {
					own[i].Err = withLabel(own[i].String(), func(stderr io.Writer) (err error) {
						own[i].Result, err = run(ctx, built, own[i].Target, stderr)
						return err
					})
					return nil
				})
			}
			return stacks.Wait()
		})
	}
	_ = all.Wait() // the errors are in the outcomes
	return outcomes
}

// labelled writes whole lines, each after a label, to a writer that it shares with others.
type labelled struct {
	w     io.Writer
	label string

	mu      *sync.Mutex // guards w and partial
	partial []byte
}

func (l *labelled) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.partial = append(l.partial, p...)
	end := bytes.LastIndexByte(l.partial, '\n') + 1
	whole := l.partial[:end]
	l.partial = l.partial[end:]
	for line := range bytes.Lines(whole) {
		if _, err := io.WriteString(l.w, l.label+string(line)); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// flush ends an unfinished line, once nothing writes any more.
func (l *labelled) flush() {
	if len(l.partial) > 0 {
		_, _ = l.Write([]byte("\n")) // a message that cannot be written is no reason to fail a run
	}
}
