package atomicfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinks bounds a chain of symbolic links, which may be a loop.
const maxLinks = 40

// Abs resolves a path that a user gave. It is [filepath.Abs], but ".." leads where it does when a file is opened.
// That is elsewhere if it follows a symbolic link, in the path or in the shell's way to the working directory.
func Abs(path string) (string, error) {
	elements := strings.Split(filepath.ToSlash(path), "/")
	last := len(elements) - 1
	for last >= 0 && elements[last] != ".." {
		last--
	}
	if last < 0 {
		return filepath.Abs(path)
	}
	up := filepath.FromSlash(strings.Join(elements[:last+1], "/"))
	if real, err := filepath.EvalSymlinks(up); err == nil {
		up = real
	}
	if !filepath.IsAbs(up) {
		dir, err := syscall.Getwd() // os.Getwd prefers $PWD
		if err != nil {
			return "", err
		}
		up = filepath.Join(dir, up)
	}
	return filepath.Join(up, filepath.Join(elements[last+1:]...)), nil
}

// Real returns the absolute path, free of symbolic links, of a file or folder that exists.
func Real(path string) (string, error) {
	path, err := Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// RealDir returns the absolute path, free of symbolic links, of a folder that need not exist.
func RealDir(dir string) (string, error) {
	dir, err := Abs(dir)
	if err != nil {
		return "", err
	}
	return resolveDir(dir)
}

// resolve returns the absolute path, free of symbolic links, of a file that need not exist.
// Unless follow is set, a link in the last element stays.
func resolve(path string, follow bool) (string, error) {
	if path == "" {
		return "", errors.New("the path is empty")
	}
	path, err := Abs(path)
	if err != nil {
		return "", err
	}
	for range maxLinks {
		dir, err := resolveDir(filepath.Dir(path))
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, filepath.Base(path))
		if info, _ := os.Lstat(path); !follow || info == nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		if real, err := filepath.EvalSymlinks(path); err == nil {
			return real, nil
		}
		// The link dangles: the file to create is the one it names.
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
	}
	return "", errors.New("too many symbolic links")
}

func resolveDir(dir string) (string, error) {
	real, err := filepath.EvalSymlinks(dir)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return real, err
	}
	parent, err := resolveDir(filepath.Dir(dir))
	return filepath.Join(parent, filepath.Base(dir)), err
}
