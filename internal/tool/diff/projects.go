package diff

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/projects"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// A pair is a project in the working tree and at the base.
type pair struct {
	projects.Project
	name string
	// headRoot and baseRoot are its folders, both as paths in the working tree. One is empty if the project is new or deleted.
	headRoot, baseRoot string
	// removed names the stacks whose files the branch deletes.
	removed []string
	// namesake is a new folder whose project has the name of this one, which is gone from its own.
	namesake string
	// baseEnv is added to the environment of the base's build and program.
	baseEnv    []string
	head, base *program.Program
}

// findProjects finds the projects and stacks that the argument names on either side.
func (r *run) findProjects() error {
	heads, headErr := projects.Select([]string{r.arg}, r.Stacks)
	for _, head := range heads {
		root, err := atomicfs.Real(head.Dir)
		if err != nil {
			return err
		}
		p := &pair{Project: head, name: projectName(root), headRoot: root}
		p.baseRoot = r.findAtBase(p)
		r.projects = append(r.projects, p)
	}

	arg := r.files.Path(r.root)
	if projects.IsPattern(r.arg) {
		arg = filepath.Join(arg, "...")
	}
	bases, _ := projects.Select([]string{arg}, r.Stacks)
	var removed []string
	for _, base := range bases {
		removed = append(removed, r.addRemoved(base)...)
	}
	if removed == nil || errors.As(headErr, new(*fs.PathError)) {
		return headErr
	}
	// A folder or a stack that is named need only exist on one side.
	kept := slices.DeleteFunc(slices.Clone(r.Stacks), func(stack string) bool { return slices.Contains(removed, stack) })
	if len(kept) == 0 {
		return nil
	}
	_, err := projects.Select([]string{r.arg}, kept)
	return err
}

// addRemoved adds the stacks that the branch deletes of a project of the base, and returns them.
func (r *run) addRemoved(base projects.Project) []string {
	root := r.files.Original(base.Dir)
	i := slices.IndexFunc(r.projects, func(p *pair) bool { return p.baseRoot == root })
	now := root
	if i >= 0 {
		now = r.projects[i].headRoot
	}
	deleted := i < 0 && projects.File(root) == "" && (projects.File(base.Dir) != "" || !exists(root))
	had, _ := project.Stacks(base.Dir)
	has, _ := project.Stacks(now)
	stays := func(stack string) bool {
		name := path.Base(cmp.Or(stack, project.DefaultStack))
		return !deleted && (!slices.Contains(had, name) || slices.Contains(has, name))
	}
	stacks, others := slices.DeleteFunc(base.Stacks, stays), slices.DeleteFunc(base.Others, stays)
	if len(stacks)+len(others) == 0 {
		return nil
	}
	if i < 0 {
		rel, _ := filepath.Rel(r.root, root) // both are absolute
		p := &pair{Project: projects.Project{Dir: filepath.Join(r.dir, rel)}, name: projectName(base.Dir), baseRoot: root}
		if deleted {
			p.namesake = r.namesakeOf(p.name)
		}
		i, r.projects = len(r.projects), append(r.projects, p)
	}
	p := r.projects[i]
	p.removed = slices.Concat(stacks, others)
	p.Stacks = append(p.Stacks, slices.DeleteFunc(stacks, func(stack string) bool { return slices.Contains(p.Stacks, stack) })...)
	p.Others = append(p.Others, others...)
	return p.removed
}

// namesakeOf returns a folder that the base lacks and that holds a project of the given name, or "".
func (r *run) namesakeOf(name string) string {
	all, _ := projects.Below(r.repository.Root) // the answer is only for a note
	for _, dir := range all {
		if projects.File(r.files.Path(dir)) == "" && projectName(dir) == name {
			return r.inRepository(dir)
		}
	}
	return ""
}

func (r *run) inRepository(dir string) string {
	rel, _ := filepath.Rel(r.repository.Root, dir) // both are absolute
	return filepath.ToSlash(rel)
}

// findSecrets keeps a --config value secret in every run, if any stack on either side takes it as one.
func (r *run) findSecrets() {
	for _, p := range r.projects {
		side := p.Project
		if side.Dir = p.headRoot; p.headRoot != "" {
			r.Program.SecretNames = append(r.Program.SecretNames, side.SecretNames(r.Program.Options)...)
		}
		if side.Dir = r.files.Path(p.baseRoot); p.baseRoot != "" {
			r.Program.SecretNames = append(r.Program.SecretNames, side.SecretNames(r.Program.Options)...)
		}
	}
}

// findAtBase returns the folder that a project had at the base, or "".
func (r *run) findAtBase(p *pair) string {
	named := projects.File(p.headRoot) != ""
	var moved []string
	for _, file := range r.files.Files {
		dir, name := filepath.Dir(file), filepath.Base(file)
		if dir == p.headRoot && (project.IsFile(name) || !named && strings.HasSuffix(name, ".go")) {
			return dir
		}
		if project.IsFile(name) && !exists(file) && projectName(r.files.Path(dir)) == p.name {
			moved = append(moved, dir)
		}
	}
	if len(moved) != 1 {
		return ""
	}
	return moved[0]
}

// projectName returns the folder's name if the project cannot be read. Running it then says why.
func projectName(dir string) string {
	name, _ := project.Identify(dir, project.DefaultStack)
	return cmp.Or(name, filepath.Base(dir))
}

// stackFile returns the path of a stack's settings, which need not exist, or "".
func stackFile(dir, stack string) string {
	_, file := project.Identify(dir, path.Base(cmp.Or(stack, project.DefaultStack)))
	return file
}

// addsFile reports whether the branch gives a stack its file, in a project that the base has.
func (r *run) addsFile(p *pair, stack string) bool {
	return p.headRoot != "" && p.baseRoot != "" && exists(stackFile(p.headRoot, stack)) && !exists(stackFile(r.files.Path(p.baseRoot), stack))
}

func (r *run) baseHasStackFiles(p *pair) bool {
	had, _ := project.Stacks(r.files.Path(p.baseRoot))
	return had != nil
}

// settingsDiffer reports whether the branch changes a stack's file.
func (r *run) settingsDiffer(p *pair, stack string) bool {
	if p.headRoot == "" || p.baseRoot == "" {
		return true
	}
	head, _ := os.ReadFile(stackFile(p.headRoot, stack))
	base, _ := os.ReadFile(stackFile(r.files.Path(p.baseRoot), stack))
	return !bytes.Equal(head, base)
}
