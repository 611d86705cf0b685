package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A change is the text of a file before and after the migration.
type change struct {
	path     string // absolute
	old, new []byte // old is nil if the file does not exist
}

// readChange starts a change that changes nothing yet. A missing file counts as empty.
func readChange(path string) (*change, error) {
	text, err := readFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &change{path, text, text}, nil
}

// set takes text as the go command writes it, and keeps the file's line ends.
func (c *change) set(text []byte) { c.new = withLineEndsOf(c.old, text) }

func (c *change) changed() bool { return !bytes.Equal(c.old, c.new) }

// rel returns the path of a file from the folder that the user named.
func (p *Plan) rel(path string) string {
	if rel, err := filepath.Rel(p.root, path); err == nil {
		return rel
	}
	return path // it is on another drive
}

// display returns the path of a file as the user would type it.
func (p *Plan) display(path string) string {
	if path = p.rel(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.opts.Dir, path)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

const maxFileSize = 64 << 20

func readFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxFileSize>>20)
	}
	return os.ReadFile(name)
}
