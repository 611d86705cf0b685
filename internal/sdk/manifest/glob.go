package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// expand replaces each pattern with the paths that it matches.
func expand(s Sources, o Options) ([]string, error) {
	var files []string
	for i, file := range s.Files {
		if file == "" {
			return nil, fmt.Errorf("file %d of %d has an empty path; give it a path or URL", i+1, len(s.Files))
		}
		if !s.Glob || isURL(file) || !isPattern(file) {
			files = append(files, file)
			continue
		}
		matches, err := glob(file)
		if len(matches) == 0 {
			if _, statErr := os.Lstat(file); statErr == nil {
				matches = []string{file} // A name such as "app[1].yaml".
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			} else {
				o.warn(file + ": no file matches this pattern")
			}
		}
		files = append(files, matches...)
	}
	return files, nil
}

// isPattern leaves out the volume name, which on Windows may be `\\?\C:`.
func isPattern(path string) bool {
	return strings.ContainsAny(path[len(filepath.VolumeName(path)):], "*?[")
}

// glob is filepath.Glob, except that a directory it cannot search is an error instead of empty.
func glob(pattern string) ([]string, error) {
	parent := filepath.Dir(pattern)
	dirs := []string{parent}
	if isPattern(parent) {
		var err error
		if dirs, err = glob(parent); err != nil {
			return nil, err
		}
	}
	for _, dir := range dirs {
		info, err := os.Stat(dir)
		if err == nil && info.IsDir() {
			_, err = os.ReadDir(dir)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return filepath.Glob(pattern)
}
