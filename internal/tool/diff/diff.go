// Package diff shows what a branch changes in a Pulumi program's Kubernetes objects.
//
// [Run] runs the program as it is in the working tree and as it was at a base commit, [Compare] pairs
// the objects as Pulumi would, and a [Report] prints as text or as Markdown.
package diff

import (
	"context"
	"fmt"
	"io"

	"github.com/lazyk8s/lazyk8s/internal/tool/diff/revision"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// Options say what to compare.
type Options struct {
	// Program applies to both runs.
	Program program.Options
	// Base is a Git revision.
	Base string
	// Exact compares with Base itself, and not with the commit at which HEAD left its history.
	Exact bool
	// Share lists files and folders that the base takes from the working tree.
	Share []string
}

// Run compares the project in dir with its state at the base. The output of both runs goes to stderr.
func Run(ctx context.Context, dir string, opts Options, stderr io.Writer) (*Report, error) {
	root, err := atomicfs.Real(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the folder %s: %w", dir, err)
	}
	repository, err := revision.Open(ctx, root)
	if err != nil {
		return nil, err
	}
	r := &run{Options: opts, repository: repository, root: root, log: newLog(stderr)}
	if err := r.findCommit(ctx); err != nil {
		return nil, err
	}
	// Objects are chosen after the comparison, since one may move from one provider to another.
	r.Program.Provider = ""
	head, err := program.Run(ctx, root, r.Program, r.log)
	if err != nil {
		return nil, err
	}
	base, err := r.runBase(ctx, head.Stack)
	if err != nil {
		return nil, err
	}
	report, err := Compare(base, sideOf(head), opts.Program.Provider)
	if err != nil {
		return nil, err
	}
	report.Base = fmt.Sprintf("%s (%.7s)", opts.Base, r.commit)
	report.Notes = append(r.notes, report.Notes...)
	return report, nil
}

// A run is one call of [Run].
type run struct {
	Options
	repository revision.Repository
	root       string // the project's folder in the working tree
	commit     string
	log        *log
	notes      []string
}

func (r *run) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *run) findCommit(ctx context.Context) (err error) {
	if r.commit, err = r.repository.Resolve(ctx, r.Base); err != nil || r.Exact {
		return err
	}
	if common, ok := r.repository.MergeBase(ctx, r.commit); ok {
		r.commit = common
	} else {
		r.notef("Git knows no commit that both HEAD and %[1]s descend from, so the comparison is with %[1]s itself. "+
			"In a shallow clone, run \"git fetch --unshallow\" to see only this branch's changes.", r.Base)
	}
	return ctx.Err()
}
