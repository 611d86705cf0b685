// Package write brings a folder in line with a generator's output.
package write

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// Owner recognises the files that a generator wrote: by name and by first line.
type Owner struct{ Suffix, Header string }

// Plan returns the changes that make root hold files, which are keyed by slash
// path, and none of the owner's other files. It refuses to overwrite a file
// that is not the owner's. Hidden folders, vendor, testdata and nested modules
// are left alone.
func (o Owner) Plan(root string, files map[string][]byte) ([]atomicfs.Change, error) {
	var changes []atomicfs.Change
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(root, filepath.FromSlash(name))
		old, err := read(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case bytes.Equal(old, files[name]):
			continue
		case !bytes.HasPrefix(old, []byte(o.Header)):
			return nil, fmt.Errorf("%s is in the way, and was not written by this generator. Move or rename it, then run the command again", path)
		}
		changes = append(changes, atomicfs.Change{Path: path, Data: files[name]})
	}
	stale, err := o.stale(root, files)
	return append(changes, stale...), err
}

func (o Owner) stale(root string, files map[string][]byte) ([]atomicfs.Change, error) {
	var changes []atomicfs.Change
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, filepath.FromSlash(name))
		switch {
		case name == "." && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case entry.IsDir() && name != "." && IsForeign(path):
			return fs.SkipDir
		case !entry.Type().IsRegular() || files[name] != nil || !strings.HasSuffix(name, o.Suffix):
			return nil
		}
		text, err := read(path)
		if bytes.HasPrefix(text, []byte(o.Header)) {
			changes = append(changes, atomicfs.Change{Path: path, Remove: true})
		}
		return err
	})
	return changes, err
}

// IsForeign reports whether a folder is hidden, vendor, testdata or another module.
func IsForeign(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	name := filepath.Base(dir)
	return err == nil || name == "vendor" || name == "testdata" || strings.HasPrefix(name, ".")
}

// read undoes the line ends that git gives a checkout on Windows.
func read(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
}
