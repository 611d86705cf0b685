package gomod

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// Enclosing returns the go.mod of the module that holds a folder, which need not exist, or nil if there is none.
func Enclosing(dir string) (*File, error) {
	dir, err := atomicfs.Abs(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		if file, err := Read(dir); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
		if filepath.Dir(dir) == dir {
			break
		}
	}
	return nil, err
}

// Dir returns the module's folder.
func (f *File) Dir() string { return f.dir }

// ImportPath returns that of a folder in the module, given by its absolute path.
func (f *File) ImportPath(dir string) string {
	return path.Join(f.Module.Mod.Path, filepath.ToSlash(strings.TrimPrefix(dir, f.dir)))
}

// ForProject returns the go.mod of a new module for the Pulumi project in dir, which is absolute.
func ForProject(dir string, src Source) (*File, error) {
	file, err := New(dir, "example.com/"+ProjectName(dir), src)
	if err == nil && !file.HasSDKSource() {
		err = ErrNoSource
	}
	return file, err
}

var notOfProjectName = regexp.MustCompile(`[^a-z0-9]+`)

// ProjectName makes a folder's name fit for both Pulumi and a module path.
func ProjectName(dir string) string {
	name := cmp.Or(strings.Trim(notOfProjectName.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-"), "-"), "infra")
	if name == "kubernetes" || name == "pulumi" {
		return name + "-infra" // The project's configuration would go to the provider or the engine.
	}
	return name
}

// AddTidied adds a tidy go.mod and go.sum to the files of a new module, which are not written yet and are keyed by slash path.
// It makes the module's folder, unless it fails.
func (f *File) AddTidied(ctx context.Context, files map[string][]byte) error {
	// The go command has to run in the folder, since a relative replace directive starts there.
	missing := firstMissing(f.dir)
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return err
	}
	real, err := atomicfs.Real(f.dir)
	if err != nil {
		return err
	}
	draft := Draft{Dir: real, Mod: f.Text(), Overlay: map[string][]byte{}}
	for name, text := range files {
		if strings.HasSuffix(name, ".go") {
			draft.Overlay[filepath.Join(real, filepath.FromSlash(name))] = text
		}
	}
	if err := draft.Tidy(ctx); err != nil {
		for dir := f.dir; missing != "" && len(dir) >= len(missing); dir = filepath.Dir(dir) {
			_ = os.Remove(dir) // It fails only if somebody else has put a file there.
		}
		return err
	}
	files["go.mod"], files["go.sum"] = draft.Mod, draft.Sum
	return nil
}

// firstMissing returns the outermost folder of a path that does not exist, or "".
func firstMissing(dir string) (missing string) {
	for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = dir
	}
	return missing
}

// CheckoutFrom returns the path of a checkout of lazyk8s as a file in dir names it. A relative path stays relative, and starts with a dot.
func CheckoutFrom(dir, checkout string) (string, error) {
	f := &File{&modfile.File{Syntax: new(modfile.FileSyntax)}, dir}
	if err := f.replaceSDK(checkout); err != nil {
		return "", err
	}
	return f.Replacement(SDK).New.Path, nil
}
