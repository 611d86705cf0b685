package revision

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// LinkModules makes the go.mod and go.work files of the copy name the right folders: the commit's own modules in
// the copy, and all others where they really are. workFile is the go.work that the working tree uses, or "".
// If Git does not track that file, the copy gets it too.
func (c *Copy) LinkModules(ctx context.Context, workFile string) error {
	files := c.Files
	if workFile != "" && !slices.Contains(files, workFile) && !c.repository.tracks(ctx, workFile) {
		for _, name := range []string{workFile, workFile + ".sum"} {
			if err := c.Share(name); err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
		}
		files = append(slices.Clip(files), workFile)
	}
	for _, name := range files {
		isWork := name == workFile || filepath.Base(name) == "go.work"
		if !isWork && filepath.Base(name) != "go.mod" {
			continue
		}
		// A vendor folder records the paths, and the go command refuses others. It does not read from them.
		if !isWork && exists(c.Path(filepath.Join(filepath.Dir(name), "vendor", "modules.txt"))) {
			continue
		}
		if err := c.relink(ctx, name, isWork); err != nil {
			return err
		}
	}
	return nil
}

// relink rewrites one file. If it cannot be read or parsed, the go command says so when it needs the file.
func (c *Copy) relink(ctx context.Context, name string, isWork bool) error {
	syntax, replaces, uses := parseLinks(c.Path(name), isWork)
	changed := false
	point := func(line *modfile.Line, dir string) {
		if target := c.moduleDir(filepath.Dir(name), dir); target != dir {
			line.Token[len(line.Token)-1], changed = modfile.AutoQuote(target), true
		}
	}
	for _, r := range replaces {
		if r.New.Version == "" {
			point(r.Syntax, r.New.Path)
		}
	}
	for _, use := range uses {
		if dir := resolve(filepath.Dir(name), use.Path); !exists(c.Path(dir)) && c.repository.tracks(ctx, dir) {
			use.Syntax.Token, changed, c.local = nil, true, true // the module is newer than the commit
		} else {
			point(use.Syntax, use.Path)
		}
	}
	if !changed {
		return nil
	}
	syntax.Cleanup()
	return c.write(name, modfile.Format(syntax), 0o600)
}

func parseLinks(name string, isWork bool) (*modfile.FileSyntax, []*modfile.Replace, []*modfile.Use) {
	text, _ := os.ReadFile(name)
	if isWork {
		if file, err := modfile.ParseWork(name, text, nil); err == nil {
			return file.Syntax, file.Replace, file.Use
		}
	} else if file, err := modfile.Parse(name, text, nil); err == nil {
		return file.Syntax, file.Replace, nil
	}
	return nil, nil, nil
}

// moduleDir returns what a file in the copy of the folder from must say to reach the module that dir names.
func (c *Copy) moduleDir(from, dir string) string {
	original := resolve(from, dir)
	if !exists(filepath.Join(c.Path(original), "go.mod")) {
		// An absolute path may reach the repository through a symbolic link.
		real, err := filepath.EvalSymlinks(original)
		if err == nil && c.repository.contains(real) && exists(filepath.Join(c.Path(real), "go.mod")) {
			return c.Path(real)
		}
		return original
	}
	if filepath.IsAbs(dir) {
		return c.Path(original)
	}
	return dir
}

func resolve(from, dir string) string {
	if filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return filepath.Join(from, dir)
}
