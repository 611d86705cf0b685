package project

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/encoding"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
)

// Stacks returns the sorted names of the stacks that have a file in the project in dir.
func Stacks(dir string) (names []string, err error) {
	s, project, file, err := readProject(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(s.Root, project.StackConfigDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		rest, hasPrefix := strings.CutPrefix(entry.Name(), "Pulumi.")
		name, hasSuffix := strings.CutSuffix(rest, cmp.Or(filepath.Ext(file), ".yaml"))
		// Pulumi keeps a stack's deployment settings beside its configuration.
		if hasPrefix && hasSuffix && !entry.IsDir() && stackName.MatchString(name) && !strings.HasSuffix(name, ".deploy") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, nil
}

// IsForeign reports whether a project file is valid, and for a language other than Go.
func IsForeign(file string) bool {
	data, err := ReadFile(file)
	if err != nil {
		return false
	}
	project, err := workspace.LoadProjectBytes(data, filepath.Base(file), encoding.YAML)
	return err == nil && project.Runtime.Name() != "go"
}
