package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// expand replaces each pattern with the paths that it matches. If orName is set, a pattern that
// matches nothing may be the name of a file, such as "app[1].yaml".
func expand(s Sources, o Options, orName bool) ([]string, error) {
	var files []string
	for i, file := range s.Files {
		if file == "" {
			return nil, fmt.Errorf("file %d of %d has an empty path; give it a path or URL", i+1, len(s.Files))
		}
		if !s.Glob || IsURL(file) {
			files = append(files, file)
			continue
		}
		_, statErr := os.Lstat(file)
		if !isPattern(file) {
			if statErr != nil && hasAlternatives(file) {
				return nil, errors.New(file + ": there is no such file" + whyNoMatch(file))
			}
			files = append(files, file)
			continue
		}
		matches, err := glob(file)
		switch {
		case len(matches) > 0:
		case statErr == nil && orName:
			matches = []string{file}
		case err != nil:
			return nil, fmt.Errorf("%s: %w", file, err)
		default:
			if err := o.empty(file + ": no file matches this pattern" + whyNoMatch(file)); err != nil {
				return nil, err
			}
		}
		files = append(files, matches...)
	}
	return files, nil
}

func hasAlternatives(pattern string) bool {
	_, rest, _ := strings.Cut(pattern, "{")
	inside, _, closed := strings.Cut(rest, "}")
	return closed && strings.Contains(inside, ",")
}

// whyNoMatch names what a pattern has that a shell would read in another way.
func whyNoMatch(pattern string) (causes string) {
	if strings.Contains(pattern, "**") {
		causes += `. "**" matches one level only, as "*" does: give a pattern for each depth`
	}
	if hasAlternatives(pattern) {
		causes += `. "{a,b}" is not expanded: give a pattern for each alternative`
	}
	if strings.Contains(strings.ReplaceAll(pattern, "[[]", ""), "[") {
		causes += `. "[...]" matches one character of a set: write "[[]" for a bracket in a name`
	}
	return causes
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
