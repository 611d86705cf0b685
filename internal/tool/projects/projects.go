// Package projects turns a command's arguments into Pulumi projects and their stacks, and runs them side by side.
package projects

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/spelling"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// A Project is a folder, and the stacks of it that a command is to run.
type Project struct {
	// Dir is spelt as in the command's argument.
	Dir string
	// Stacks has at least one name. The empty name is the default stack, whose file need not exist.
	Stacks []string
	// Others are the stacks that have a file, and that the user has neither chosen nor ruled out with --stack.
	Others []string
	// Err is set if the project's file cannot be read.
	Err error
}

// Root returns the folder of a pattern such as "./..." or "infra/...", and false for any other argument.
func Root(arg string) (dir string, isPattern bool) {
	if dir, last := filepath.Split(arg); last == "..." {
		return cmp.Or(dir, "."), true
	}
	return arg, false
}

// IsPattern reports whether an argument stands for every project below a folder.
func IsPattern(arg string) bool {
	_, isPattern := Root(arg)
	return isPattern
}

// Pattern returns the argument that stands for every project in and below a folder.
func Pattern(dir string) string { return strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/..." }

// File returns the path of the project file in dir, spelt like dir, or "" if there is none.
func File(dir string) string {
	entries, _ := entriesOf(dir)
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return project.IsFile(e.Name()) }); i >= 0 {
		return filepath.Join(dir, entries[i].Name())
	}
	return ""
}

func entriesOf(dir string) ([]fs.DirEntry, error) {
	resolved, err := atomicfs.Abs(dir)
	if err != nil {
		return nil, err
	}
	return os.ReadDir(resolved)
}

// Below returns the folders of the Go projects in dir and below it, in order. Like the go command, it passes over
// testdata, vendor and names that start with a dot or an underscore, and follows no links.
func Below(dir string) (dirs []string, err error) {
	root, err := atomicfs.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", filepath.Clean(dir))
	}
	if cleaned, err := atomicfs.Abs(filepath.Clean(dir)); err != nil || cleaned != root {
		dir = root // it has ".." after a link, which joining would take out
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
			return fmt.Errorf("looking for projects in %s: %w", dir, err)
		case entry.IsDir() && name != "." && (base[0] == '.' || base[0] == '_' || slices.Contains([]string{"testdata", "vendor", "node_modules"}, base)):
			return fs.SkipDir
		case !entry.IsDir() && project.IsFile(base) && !project.IsForeign(filepath.Join(root, name)):
			dirs = append(dirs, filepath.Join(dir, path.Dir(name)))
		}
		return nil
	})
	slices.Sort(dirs)
	return slices.Compact(dirs), err
}

// Dirs returns the project folders that the arguments name, each once. No argument means the current folder.
func Dirs(args []string) (dirs []string, err error) {
	chosen, err := Select(args, nil)
	for _, p := range chosen {
		dirs = append(dirs, p.Dir)
	}
	return dirs, err
}

// Select returns the projects that the arguments name, with the stacks to run. No argument means the current folder.
//
// A pattern gives every stack that has a file, and a plain folder the default stack. Naming stacks narrows a pattern
// to the projects that have a file for one of them, or no stack file at all.
func Select(args, stacks []string) (chosen []Project, err error) {
	if len(args) == 0 {
		args = []string{"."}
	}
	seen := map[string]bool{}
	var all []string
	for _, arg := range args {
		dirs, err := dirsOf(arg)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			resolved, err := atomicfs.Abs(dir)
			if err != nil {
				return nil, err
			}
			if seen[resolved] {
				continue
			}
			seen[resolved] = true
			files, err := project.Stacks(dir)
			p := Project{Dir: dir, Err: err}
			if p.Stacks, p.Others = choose(files, stacks, IsPattern(arg)); p.Stacks != nil {
				chosen = append(chosen, p)
			} else if !IsPattern(arg) {
				return nil, checkNames(stacks, files, dir)
			}
			all = append(all, files...)
		}
	}
	return chosen, checkNames(stacks, all, strings.Join(args, " "))
}

// CheckOne is [Select] for a command that runs one stack of one project. The empty name is the default stack.
func CheckOne(dir, stack string) error {
	if IsPattern(dir) {
		return fmt.Errorf("this command takes one program; name its folder instead of %s", dir)
	}
	_, err := Select([]string{dir}, slices.DeleteFunc([]string{stack}, func(name string) bool { return name == "" }))
	return err
}

// SecretNames returns [project.SecretNames] for every stack of the project, whether it is chosen or not.
func (p Project) SecretNames(opts project.Options) (names []string) {
	for _, opts.Stack = range slices.Concat(p.Stacks, p.Others) {
		names = append(names, project.SecretNames(p.Dir, opts)...)
	}
	return names
}

func dirsOf(arg string) ([]string, error) {
	root, isPattern := Root(arg)
	if !isPattern {
		return []string{arg}, CheckProgram(arg)
	}
	dirs, err := Below(root)
	if err == nil && dirs == nil {
		err = fmt.Errorf("%s matches no Pulumi Go project; each needs a Pulumi.yaml whose runtime is go", arg)
	}
	return dirs, err
}

func choose(files, named []string, every bool) (stacks, others []string) {
	switch {
	case len(named) > 0:
		for _, name := range named {
			if (files == nil || slices.Contains(files, path.Base(name))) && !slices.Contains(stacks, name) {
				stacks = append(stacks, name)
			}
		}
		return stacks, nil
	case every && files != nil:
		return files, nil
	}
	return []string{""}, slices.DeleteFunc(slices.Clone(files), func(name string) bool { return name == project.DefaultStack })
}

// checkNames refuses a stack that has no file where others have one, since it would run with no configuration.
func checkNames(named, files []string, where string) error {
	slices.Sort(files)
	files = slices.Compact(files)
	var errs []error
	for _, name := range named {
		if name = path.Base(name); files == nil || slices.Contains(files, name) {
			continue
		}
		nearest := slices.MinFunc(files, func(a, b string) int { return spelling.Distance(name, a) - spelling.Distance(name, b) })
		errs = append(errs, fmt.Errorf("stack %q has no file in %s; did you mean %q? The stacks are: %s", name, where, nearest, strings.Join(files, ", ")))
	}
	return errors.Join(errs...)
}

// CheckProgram returns an error for a folder that has neither a project file nor Go code, and says where the projects are.
func CheckProgram(dir string) error {
	entries, err := entriesOf(dir)
	if err != nil {
		return fmt.Errorf("%s is not a folder; name the folder that holds Pulumi.yaml", dir)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return project.IsFile(e.Name()) || filepath.Ext(e.Name()) == ".go" }) {
		return nil
	}
	if err := CheckNoneBelow(dir); err != nil {
		return err
	}
	return fmt.Errorf("%s holds no Pulumi program, since it has no Pulumi.yaml and no Go file; name the project's folder", dir)
}

// CheckNoneBelow returns an error if a folder that is not a project holds some.
func CheckNoneBelow(dir string) error {
	below, err := Below(dir)
	if err != nil || below == nil {
		return err
	}
	const shown = 5
	if len(below) > shown {
		below = append(below[:shown], "and more")
	}
	return fmt.Errorf("%s is not a Pulumi project, but has projects below it: %s. Name one, or write %s for all of them", dir, strings.Join(below, ", "), Pattern(dir))
}
