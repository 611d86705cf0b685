package diff

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/diff/revision"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// runBase runs the program in a copy of the base commit. The side is empty if the stack is new.
func (r *run) runBase(ctx context.Context, head *project.Stack) (_ Side, err error) {
	files, err := r.repository.Copy(ctx, r.commit)
	if err != nil {
		return Side{}, err
	}
	defer func() { err = errors.Join(err, files.Remove()) }()
	r.notes = append(r.notes, files.Warnings...)

	root, found := r.findProject(files, head)
	if !found {
		r.notef("The project does not exist at %s, so all of its objects are new.", r.Base)
		return Side{}, nil
	}
	restore, err := r.shareLocalFiles(ctx, files, head)
	if err != nil {
		return Side{}, err
	}
	defer restore()

	log := r.log.forBase(files.Original)
	result, err := program.Run(ctx, files.Path(root), r.Program, log)
	if flushErr := log.flush(); flushErr != nil || ctx.Err() != nil {
		return Side{}, errors.Join(flushErr, ctx.Err())
	}
	switch {
	case err == nil:
		return sideOf(result).withText(files.Original), nil
	case root == r.root && exists(head.File) && !exists(files.Path(head.File)) && !errors.Is(err, build.ErrCompile):
		r.notef("%s does not exist at %s, and the program fails there without it. The stack is taken to be new, with all of its objects.",
			filepath.Base(head.File), r.Base)
		return Side{}, nil
	}
	return Side{}, fmt.Errorf("the program fails at the base, %s (%.7s): %s\n"+
		"The base has only the files that Git tracks. If it needs others, name them with --share", r.Base, r.commit, files.Original(err.Error()))
}

// findProject returns the folder that the project had at the base, as a path in the working tree.
func (r *run) findProject(files *revision.Copy, head *project.Stack) (string, bool) {
	projectFile, _, _ := project.Locate(r.root) // it was read a moment ago
	var moved []string
	for _, path := range files.Files {
		dir, name := filepath.Dir(path), filepath.Base(path)
		isProject := project.IsFile(name)
		if dir == r.root && (isProject || projectFile == "" && strings.HasSuffix(name, ".go")) {
			return dir, true
		}
		if isProject && !exists(path) {
			if old, err := project.Load(files.Path(dir), r.Program.Options); err == nil && old.Project == head.Project {
				moved = append(moved, dir)
			}
		}
	}
	if len(moved) != 1 {
		return "", false
	}
	if rel, err := filepath.Rel(r.repository.Root, moved[0]); err == nil {
		r.notef("At %s, the project was in the folder %s.", r.Base, filepath.ToSlash(rel))
	}
	return moved[0], true
}

// shareLocalFiles gives the base what belongs to this machine rather than to the branch.
func (r *run) shareLocalFiles(ctx context.Context, files *revision.Copy, head *project.Stack) (restore func(), err error) {
	for _, name := range r.Share {
		dir, err := atomicfs.Real(filepath.Dir(name)) // the last element may be a link
		if err == nil {
			err = files.Share(filepath.Join(dir, filepath.Base(name)))
		}
		if err != nil {
			return nil, fmt.Errorf("cannot share %s with the base: %w", name, err)
		}
	}
	if exists(head.File) && r.repository.Ignores(ctx, head.File) && !exists(files.Path(head.File)) {
		r.notef("Git ignores %s, so the base uses its present content too.", filepath.Base(head.File))
		if err := files.Share(head.File); err != nil {
			return nil, err
		}
	}

	workFile, err := workFileOf(ctx, head.Dir)
	if err != nil {
		return nil, err
	}
	if err := files.LinkModules(ctx, workFile); err != nil {
		return nil, err
	}
	variable := os.Getenv("GOWORK")
	if workFile == "" || !filepath.IsAbs(variable) {
		return func() {}, nil
	}
	// The go command is started deep inside the build, with this process's environment.
	inBase := files.Path(workFile)
	if !exists(inBase) {
		inBase = "off"
	}
	return func() { _ = os.Setenv("GOWORK", variable) }, os.Setenv("GOWORK", inBase)
}

// workFileOf returns the go.work that the go command uses in dir, or "".
func workFileOf(ctx context.Context, dir string) (string, error) {
	name, err := gocmd.Go{Dir: dir}.Workspace(ctx)
	if err != nil || name == "" {
		return "", err
	}
	folder, err := atomicfs.Real(filepath.Dir(name))
	return filepath.Join(folder, filepath.Base(name)), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
