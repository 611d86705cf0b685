// Package revision makes a copy of an earlier commit of a Git repository in which a Go program can be built and run.
// It never writes to the repository's working tree, index or .git folder.
package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/proctree"
)

// A Repository is a Git working tree.
type Repository struct {
	Root string // absolute, without symbolic links
}

// Open returns the repository that holds the folder dir.
func Open(ctx context.Context, dir string) (Repository, error) {
	root, err := git(ctx, dir, nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return Repository{}, fmt.Errorf("%s must be in a Git repository: %w", dir, err)
	}
	root, err = filepath.EvalSymlinks(root)
	return Repository{root}, err
}

// Resolve returns the commit that a branch, a tag or any other revision names.
func (r Repository) Resolve(ctx context.Context, ref string) (string, error) {
	// The suffix goes in a second call, because in a form such as ":/text" it would be part of the text.
	object, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref)
	if err == nil && !strings.HasPrefix(object, "^") {
		if object, err = r.git(ctx, "rev-parse", "--verify", "--quiet", object+"^{commit}"); err == nil {
			return object, nil
		}
	}
	return "", errors.Join(ctx.Err(), fmt.Errorf("the repository in %s has no branch, tag or commit %q. "+
		"If it is only on a remote, fetch it and add the remote's name, as in origin/main", r.Root, ref))
}

// MergeBase returns the commit at which HEAD left the history of commit, and false if Git knows of none.
func (r Repository) MergeBase(ctx context.Context, commit string) (string, bool) {
	base, err := r.git(ctx, "merge-base", commit, "HEAD")
	return base, err == nil
}

// Matches reports whether the working tree has a commit's content, apart from ignored files and those that match a pattern.
func (r Repository) Matches(ctx context.Context, commit, except string) bool {
	// Unlike "git diff", these do not refresh the index.
	if _, err := r.git(ctx, "diff-index", "--quiet", "--cached", commit, "--", ":(exclude)"+except); err != nil {
		return false
	}
	changed, err := r.git(ctx, "ls-files", "--modified", "--others", "--exclude-standard", "--", ":(exclude)"+except)
	return err == nil && changed == ""
}

// Changed returns the tracked files that the working tree adds to a commit, changes or deletes, and the files and
// folders that Git neither tracks nor ignores. The paths are absolute.
func (r Repository) Changed(ctx context.Context, commit string) (tracked, untracked []string, err error) {
	list := func(args ...string) (paths []string) {
		names, listErr := r.git(ctx, args...)
		for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
			paths = append(paths, filepath.Join(r.Root, name))
		}
		err = errors.Join(err, listErr)
		return paths
	}
	tracked = append(list("diff-index", "-z", "--name-only", "--no-renames", "--cached", commit, "--"), list("ls-files", "-z", "--modified")...)
	untracked = list("ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
	return tracked, untracked, err
}

// Ignores reports whether Git ignores the file at path.
func (r Repository) Ignores(ctx context.Context, path string) bool {
	_, err := r.git(ctx, "check-ignore", "--quiet", "--", path)
	return err == nil
}

// tracks reports whether the index has the file at path, or a file below it.
func (r Repository) tracks(ctx context.Context, path string) bool {
	_, err := r.git(ctx, "--literal-pathspecs", "ls-files", "--error-unmatch", "--", path)
	return err == nil
}

// contains reports whether an absolute path is in the working tree.
func (r Repository) contains(path string) bool {
	rel, err := filepath.Rel(r.Root, path)
	return err == nil && filepath.IsLocal(rel)
}

// An entry is a file or a submodule of a commit.
type entry struct {
	path, object string // the path has slashes, and starts at the repository's root
	mode         string
}

const linkMode, submoduleMode = "120000", "160000"

// extract writes a commit's files to dir as a checkout would, with line ends converted and filters applied.
// "git archive" would not do: it leaves out and rewrites the files that have export attributes.
func (r Repository) extract(ctx context.Context, commit, dir, indexFile string) ([]entry, error) {
	run := func(args ...string) (string, error) {
		// Each of these settings would make Git write to .git, run the user's hooks, or leave files out.
		options := []string{
			"-c", "core.splitIndex=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "submodule.recurse=false",
			"-c", "core.sparseCheckout=false", "-c", "index.sparse=false", "--work-tree=" + dir,
		}
		return git(ctx, r.Root, []string{"GIT_INDEX_FILE=" + indexFile}, append(options, args...)...)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if _, err := run("read-tree", commit); err != nil {
		return nil, err
	}
	if _, err := run("checkout-index", "--all"); err != nil {
		return nil, err
	}
	list, err := run("ls-files", "--stage", "-z")
	var entries []entry
	for line := range strings.SplitSeq(list, "\x00") {
		if info, path, ok := strings.Cut(line, "\t"); ok {
			fields := strings.Fields(info) // the mode, the object and the stage
			entries = append(entries, entry{path, fields[1], fields[0]})
		}
	}
	return entries, errors.Join(err, os.Remove(indexFile))
}

func (r Repository) git(ctx context.Context, args ...string) (string, error) {
	return git(ctx, r.Root, nil, args...)
}

// hookVariables are set while a Git hook runs. They would point a command for a submodule at the wrong repository.
var hookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

// git runs Git in dir and returns what it printed.
func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor="}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hookVariables, name)
	}), env...)
	if err := proctree.Run(ctx, cmd); errors.As(err, new(*exec.ExitError)) {
		return "", fmt.Errorf("git failed: %s", bytes.TrimSpace(stderr.Bytes()))
	} else if err != nil {
		return "", err
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}
