package diff

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/opens"
)

// The base's program can reach the working tree by a path that cannot be relocated, such as one that it assembles from $HOME.
// Both sides then read the same file, and its changes do not show. This file finds such reads.

// findWatched lists what the branch changes and a program might read. For a deleted file that is its folder, which a program
// might list. So it is for an untracked one, since that may as well be a cache or a credential that both sides need.
func (r *run) findWatched(ctx context.Context) error {
	changed, untracked, err := r.repository.Changed(ctx, r.commit)
	// Both sides are meant to read these where they are.
	var common []string
	for _, name := range slices.Concat(r.Program.Values, filepath.SplitList(os.Getenv("KUBECONFIG"))) {
		if path, err := atomicfs.Real(name); err == nil {
			common = append(common, path)
		}
	}
	for _, path := range changed {
		if readByTools(filepath.Base(path)) || slices.Contains(common, path) {
			continue
		}
		if exists(filepath.Join(path, ".git")) { // any file of a submodule may have changed
			r.watched = append(r.watched, slices.DeleteFunc(slices.Clone(r.files.Files), func(file string) bool {
				return !strings.HasPrefix(file, path+string(filepath.Separator)) || readByTools(filepath.Base(file))
			})...)
		}
		for !exists(path) && path != r.repository.Root {
			path = filepath.Dir(path)
		}
		r.watched = append(r.watched, path)
	}
	for _, path := range untracked {
		if !readByTools(filepath.Base(path)) {
			r.watched = append(r.watched, filepath.Dir(path))
		}
	}
	return err
}

// readByTools reports whether a file is one that the go command or Pulumi opens for the working tree's side.
// Watching those would run the base again for nearly every branch.
func readByTools(name string) bool {
	return strings.HasSuffix(name, ".go") || slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum"}, name) || strings.HasPrefix(name, "Pulumi.")
}

// strayReads returns a gap for those of the files, which were opened while both sides ran, that the base opens.
// The system does not say who opens a file, so the base runs alone, and then once more to rule out an editor or a backup.
func (r *run) strayReads(ctx context.Context, p *pair, stack string, files []string) (_ []gap.Gap, err error) {
	for i := 0; i < 2 && len(files) > 0 && err == nil; i++ {
		r.readers.Lock()
		files, err = opens.During(files, func() {
			_, _ = r.runOnce(ctx, p, p.base, stack, provider.Prior{}, io.Discard) // its result is known
		})
		r.readers.Unlock()
	}
	if err != nil || len(files) == 0 {
		return nil, err
	}
	return []gap.Gap{{
		Kind: gap.NotCompared, Subject: "At the base",
		Message: fmt.Sprintf("the program reads %s in the working tree, so what the branch changes there does not show", strings.Join(files, ", ")),
		Advice:  "Read it by a path that is relative to the project's folder.",
	}}, nil
}

// unwatched returns a note for an error of [opens.During], or "". A system that can never tell is a limit that the manual states.
func unwatched(err error) string {
	if err == nil || errors.Is(err, errors.ErrUnsupported) {
		return ""
	}
	return fmt.Sprintf("It could not be checked that the base reads no changed file of the working tree by an absolute path: %v.", err)
}
