// Package atomicfs changes a set of files all together or not at all.
// It is the one place where the lazyk8s command writes files.
package atomicfs

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Change writes or removes one file.
type Change struct {
	Path string
	Data []byte
	// Remove deletes Path, if it exists, instead of writing Data. Of a symbolic link it deletes the link.
	Remove bool
	// Mode holds a new file's permissions, before the umask. Zero means 0644.
	Mode fs.FileMode
}

// Apply makes every change, or returns an error and leaves the files and folders as they were.
//
// It creates missing folders, keeps the mode of an existing file, writes through symbolic links,
// and does not touch a file that already has the wanted content. Two changes that disagree about
// one file are an error. A process that is killed outright can leave some files old and some new,
// and hidden temporary files beside them, but no file half written.
func Apply(ctx context.Context, changes []Change) error {
	var tx transaction
	err := tx.stage(ctx, changes)
	if err == nil {
		err = tx.commit(ctx)
	}
	if err != nil {
		return errors.Join(err, tx.rollBack())
	}
	return tx.removeTemps()
}

type transaction struct {
	steps []*step
	dirs  []string // folders created, outermost first
}

// A step replaces, creates or removes one file.
type step struct {
	target string
	next   string // temporary file with the new content; empty for a removal
	backup string // temporary file with the old content; empty for a new file
	done   bool
}

func (tx *transaction) stage(ctx context.Context, changes []Change) error {
	seen := map[string]Change{}
	for _, c := range changes {
		if err := ctx.Err(); err != nil {
			return err
		}
		target, err := resolve(c.Path, !c.Remove)
		if err != nil {
			return fmt.Errorf("finding %s: %w", c.Path, err)
		}
		if earlier, ok := seen[target]; ok {
			if earlier.Remove != c.Remove || !bytes.Equal(earlier.Data, c.Data) {
				return fmt.Errorf("%s and %s are one file with two different changes", earlier.Path, c.Path)
			}
			continue
		}
		seen[target] = c
		if c.Remove {
			err = tx.stageRemoval(target)
		} else {
			err = tx.stageWrite(target, c)
		}
		if err != nil {
			return fmt.Errorf("changing %s: %w", c.Path, err)
		}
	}
	return nil
}

func (tx *transaction) stageRemoval(target string) error {
	info, err := os.Lstat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a folder")
	}
	tx.steps = append(tx.steps, &step{target: target, backup: tempName(target)})
	return nil
}

func (tx *transaction) stageWrite(target string, c Change) error {
	s := &step{target: target, next: tempName(target)}
	info, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := tx.makeDirs(filepath.Dir(target)); err != nil {
			return err
		}
		tx.steps = append(tx.steps, s)
		return create(s.next, c.Data, cmp.Or(c.Mode, 0o644))
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	}

	old, err := os.ReadFile(target)
	if err != nil || bytes.Equal(old, c.Data) {
		return err
	}
	s.backup = tempName(target)
	tx.steps = append(tx.steps, s)
	// The backup is made now so that rolling back needs no disk space.
	if os.Link(target, s.backup) != nil {
		if err := createExact(s.backup, old, info.Mode()); err != nil {
			return err
		}
	}
	return createExact(s.next, c.Data, info.Mode())
}

func (tx *transaction) makeDirs(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := tx.makeDirs(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	tx.dirs = append(tx.dirs, dir)
	return nil
}

func (tx *transaction) commit(ctx context.Context) error {
	for _, s := range tx.steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		from, to := s.next, s.target
		if s.next == "" {
			from, to = s.target, s.backup
		}
		if err := os.Rename(from, to); err != nil {
			return fmt.Errorf("changing %s: %w", s.target, err)
		}
		s.done = true
	}
	return nil
}

func (tx *transaction) rollBack() error {
	var errs []error
	for _, s := range slices.Backward(tx.steps) {
		switch {
		case !s.done:
		case s.backup == "":
			errs = append(errs, os.Remove(s.target))
		default:
			if err := os.Rename(s.backup, s.target); err != nil {
				errs = append(errs, fmt.Errorf("the old content of %s is left in %s: %w", s.target, s.backup, err))
			}
			s.backup = "" // either moved back or the only copy
		}
	}
	errs = append(errs, tx.removeTemps())
	for _, dir := range slices.Backward(tx.dirs) {
		errs = append(errs, os.Remove(dir))
	}
	return errors.Join(errs...)
}

func (tx *transaction) removeTemps() error {
	var errs []error
	for _, s := range tx.steps {
		for _, temp := range []string{s.next, s.backup} {
			if temp == "" {
				continue
			}
			if err := os.Remove(temp); !errors.Is(err, fs.ErrNotExist) {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}

// tempName is hidden, so that the go command ignores the file, and as short for any target.
func tempName(target string) string {
	return filepath.Join(filepath.Dir(target), ".lazyk8s-"+rand.Text()+".tmp")
}

func create(path string, data []byte, mode fs.FileMode) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// createExact is create without the umask.
func createExact(path string, data []byte, mode fs.FileMode) error {
	if err := create(path, data, mode); err != nil {
		return err
	}
	return os.Chmod(path, mode)
}
