package revision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

// maxAge is how long a copy that is not used stays in the cache.
const maxAge = 24 * time.Hour

// A Copy is a commit's files, in the user's cache folder.
type Copy struct {
	// Files lists the commit's files by their paths in the working tree, where they need not exist any more.
	Files []string
	// Warnings tell of submodules that are missing.
	Warnings []string

	repository Repository
	commit     string
	links      []string // the files that are symbolic links
	local      bool     // what it holds depends on the working tree
	top        string   // stands for the root of the file system
	unlock     func()
}

// Copy writes out a commit and its submodules. Call [Copy.Close] when done.
//
// Every copy of one repository is made in the same folder, one at a time, so a program
// that was built there before is not linked again.
func (r Repository) Copy(ctx context.Context, commit string) (*Copy, error) {
	store, err := cache.Open("revisions", maxAge)
	if err != nil {
		return nil, err
	}
	key := cache.Key(r.Root)
	folder, err := store.Entry(ctx, key, func(string) error { return nil })
	if err != nil {
		return nil, err
	}
	c := &Copy{repository: r, commit: commit, top: filepath.Join(folder, "files")}
	if c.unlock, err = store.Lock(ctx, key); err != nil {
		return nil, err
	}
	if s, intact := c.sealed(); intact {
		c.Files, c.links = s.Files, s.Links
		return c, nil
	}
	if err = c.remove(); err == nil {
		err = c.extract(ctx, r, commit)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close deletes the copy, unless it is as [Copy.Seal] found it.
func (c *Copy) Close() error {
	defer c.unlock()
	if _, intact := c.sealed(); intact {
		return nil
	}
	return c.remove()
}

func (c *Copy) remove() error {
	return errors.Join(os.RemoveAll(c.sealFile()), robustio.RemoveAll(c.top))
}

// Path returns the place in the copy that stands for an absolute path. The copy has the same folders above
// the repository as the original, so a relative path between two shared or tracked files still works.
func (c *Copy) Path(original string) string {
	return filepath.Join(c.top, strings.TrimPrefix(original, filepath.VolumeName(original)))
}

// Original replaces the copy's paths in a text by those of the working tree.
func (c *Copy) Original(text string) string {
	return strings.ReplaceAll(text, c.top, filepath.VolumeName(c.repository.Root))
}

func (c *Copy) extract(ctx context.Context, r Repository, commit string) error {
	entries, err := r.extract(ctx, commit, c.Path(r.Root), filepath.Join(c.top, ".lazyk8s-index"))
	if err != nil {
		return fmt.Errorf("cannot copy commit %.12s of %s: %w", commit, r.Root, err)
	}
	for _, e := range entries {
		path := filepath.Join(r.Root, filepath.FromSlash(e.path))
		if e.mode == linkMode {
			c.links = append(c.links, path)
		}
		if e.mode != submoduleMode {
			c.Files = append(c.Files, path)
			continue
		}
		submodule := Repository{path}
		if !exists(filepath.Join(path, ".git")) {
			c.Warnings = append(c.Warnings, fmt.Sprintf("The submodule %s is not checked out, so its files are missing from the base.", e.path))
		} else if _, err := submodule.Resolve(ctx, e.object); err != nil {
			return fmt.Errorf("the base needs commit %.12s of the submodule %s, which is not in this clone. Run \"git fetch\" in %s", e.object, e.path, path)
		} else if err := c.extract(ctx, submodule, e.object); err != nil {
			return err
		}
	}
	return nil
}

// Share puts the present content of a file or folder into the copy, in place of what the commit has there.
// The path is absolute, and may be outside the repository.
func (c *Copy) Share(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if (Repository{path}).contains(c.repository.Root) || (Repository{path}).contains(c.top) {
		return fmt.Errorf("%s holds the whole repository or the cache folder. Name a file or folder inside it", path)
	}
	if c.local = true; info.IsDir() {
		if err := c.clear(path); err != nil {
			return err
		}
		return os.CopyFS(c.Path(path), os.DirFS(path))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return c.write(path, data, info.Mode())
}

func (c *Copy) write(original string, data []byte, mode os.FileMode) error {
	if err := c.clear(original); err != nil {
		return err
	}
	return os.WriteFile(c.Path(original), data, mode.Perm()|0o600)
}

// clear makes room for a file in the copy. The commit may have symbolic links to anywhere, and those are not followed out.
func (c *Copy) clear(original string) error {
	top, err := os.OpenRoot(c.top)
	if err != nil {
		return err
	}
	name, err := filepath.Rel(c.top, c.Path(original))
	if err == nil {
		err = errors.Join(top.MkdirAll(filepath.Dir(name), 0o700), top.RemoveAll(name))
	}
	return errors.Join(err, top.Close())
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
