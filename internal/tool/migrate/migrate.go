// Package migrate moves Go modules from the official Pulumi Kubernetes SDK to lazyk8s, or back.
//
// [Prepare] works out every change in memory, "go mod tidy" included, and [Plan.Apply] writes all of
// them or none. The rewriting needs only syntax, so it covers files behind build tags and modules that
// do not compile. The result is then type-checked, to find code that a person must adapt.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

// Options say what to migrate, and to what.
type Options struct {
	Dir      string       // the folder with go.mod or go.work; empty means the working directory
	Reverse  bool         // go back to the official SDK
	NoTidy   bool         // change only the SDKs' own lines in go.mod
	Source   gomod.Source // where to get lazyk8s from
	Progress io.Writer    // gets a line before each slow step; may be nil
}

// A Finding is a place that needs a person.
type Finding struct {
	File    string // starts with Options.Dir
	Line    int
	Message string
}

// String returns "file:line: message".
func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message) }

// A Plan is a migration that is ready to be written.
type Plan struct {
	// Findings are sorted. Their lines are those of the files on disk: Apply updates them.
	Findings []Finding
	// Raised lists the versions that go up. With Options.NoTidy, the user's own "go mod tidy" raises them.
	Raised []Raise
	// Notes tell what was left alone or could not be checked, and what to do next.
	Notes []string
	// Blocked tells why go.mod cannot be brought up to date. The plan can then be shown, but not applied.
	Blocked error

	direction
	opts    Options
	root    string // the real path of opts.Dir
	modules []*module
	work    *workspace // nil outside a workspace
}

// Prepare plans a migration and writes nothing. Its error names every file that cannot be parsed or rewritten.
func Prepare(ctx context.Context, opts Options) (*Plan, error) {
	opts.Dir = cmp.Or(opts.Dir, ".")
	p := &Plan{direction: toLazy, opts: opts}
	if opts.Reverse {
		p.direction = toOfficial
	}
	if opts.Source.Checkout != "" {
		if err := gomod.CheckCheckout(opts.Source.Checkout); err != nil {
			return nil, err
		}
	}
	if err := p.openModules(ctx); err != nil {
		return nil, err
	}
	var failures []error
	for _, m := range p.modules {
		failures = append(failures, p.rewriteFiles(ctx, m))
	}
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	if err := p.switchModules(); err != nil {
		return nil, err
	}
	if p.Files() > 0 {
		if err := p.finish(ctx); err != nil {
			return nil, err
		}
	}
	p.sortFindings()
	return p, ctx.Err()
}

// finish does the steps that need the go command and the dependencies' source.
func (p *Plan) finish(ctx context.Context) error {
	if slices.ContainsFunc(p.modules, p.lacksLazySource) {
		if p.opts.NoTidy {
			p.notef("The code will not build yet: %v.", gomod.ErrNoSource)
		} else {
			p.Blocked = gomod.ErrNoSource
		}
		return nil
	}
	if !p.opts.NoTidy {
		p.progressf(`Running "go mod tidy" on a copy of go.mod.`)
		if p.Blocked = p.tidy(ctx); p.Blocked != nil {
			return ctx.Err()
		}
	}
	p.progressf("Type-checking the migrated code.")
	for _, m := range p.modules {
		if !m.affected {
			continue
		}
		resolved := p.checkTypes(ctx, m)
		if !p.opts.NoTidy {
			resolved = m.mod
		}
		p.Raised = append(p.Raised, raises(p.display(m.goMod.path), m.original, resolved)...)
		if m.vendored() {
			p.notef("The folder %s was not changed. Run \"go mod vendor\" to update it.", p.display(m.abs("vendor")))
		}
	}
	return p.updateWorkspace()
}

func (p *Plan) sortFindings() {
	slices.SortFunc(p.Findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Message, b.Message))
	})
	p.Findings = slices.Compact(p.Findings)
}

func (p *Plan) notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

func (p *Plan) progressf(format string, args ...any) {
	if p.opts.Progress != nil {
		_, _ = fmt.Fprintf(p.opts.Progress, format+"\n", args...) // progress is not worth failing for
	}
}
