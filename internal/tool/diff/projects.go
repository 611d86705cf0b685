package diff

import (
	"bytes"
	"cmp"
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
	// A stack that is named need only have a file on one side.
	bases, _ := projects.Select([]string{arg}, r.Stacks)
	gone := false
	for _, base := range bases {
		gone = r.addRemoved(base) || gone
	}
	if gone && len(r.Stacks) <= 1 {
		return nil
	}
	return headErr
}

// addRemoved adds what the branch deletes of a project of the base, and reports whether there is anything.
func (r *run) addRemoved(base projects.Project) bool {
	root := r.files.Original(base.Dir)
	i := slices.IndexFunc(r.projects, func(p *pair) bool { return p.baseRoot == root })
	if i >= 0 && r.projects[i].headRoot != root {
		return false // it has moved
	}
	deleted := i < 0 && !hasProjectFile(root) && (hasProjectFile(base.Dir) || !exists(root))
	if deleted && r.movedAway(base.Dir) {
		return false
	}
	had, _ := project.Stacks(base.Dir)
	has, _ := project.Stacks(root)
	stays := func(stack string) bool {
		name := path.Base(cmp.Or(stack, projects.DefaultStack))
		return !deleted && (!slices.Contains(had, name) || slices.Contains(has, name))
	}
	stacks, others := slices.DeleteFunc(base.Stacks, stays), slices.DeleteFunc(base.Others, stays)
	if len(stacks)+len(others) == 0 {
		return false
	}
	if i < 0 {
		rel, _ := filepath.Rel(r.root, root) // both are absolute
		p := &pair{Project: projects.Project{Dir: filepath.Join(r.dir, rel)}, name: projectName(base.Dir), baseRoot: root}
		i, r.projects = len(r.projects), append(r.projects, p)
	}
	p := r.projects[i]
	p.removed = slices.Concat(stacks, others)
	p.Stacks = append(p.Stacks, slices.DeleteFunc(stacks, func(stack string) bool { return slices.Contains(p.Stacks, stack) })...)
	p.Others = append(p.Others, others...)
	return true
}

// movedAway reports whether the working tree has the project of a folder of the base, in a folder that the base lacks.
func (r *run) movedAway(dir string) bool {
	all, _ := projects.Below(r.repository.Root) // without the answer, the project counts as deleted
	return slices.ContainsFunc(all, func(other string) bool {
		return !hasProjectFile(r.files.Path(other)) && projectName(other) == projectName(dir)
	})
}

// findAtBase returns the folder that a project had at the base, or "".
func (r *run) findAtBase(p *pair) string {
	named := hasProjectFile(p.headRoot)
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

func hasProjectFile(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return project.IsFile(e.Name()) })
}

// projectName returns the folder's name if the project cannot be read. Running it then says why.
func projectName(dir string) string {
	name, _ := project.Identify(dir, projects.DefaultStack)
	return cmp.Or(name, filepath.Base(dir))
}

// stackFile returns the path of a stack's settings, which need not exist, or "".
func stackFile(dir, stack string) string {
	_, file := project.Identify(dir, path.Base(cmp.Or(stack, projects.DefaultStack)))
	return file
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
