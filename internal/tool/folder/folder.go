// Package folder finds the manifests in a folder that a user names.
package folder

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Manifests returns the YAML and JSON files below dir, in order of their paths. It passes over hidden folders.
func Manifests(dir string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("reading %s: %w", dir, err)
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			files = append(files, filepath.Join(dir, filepath.FromSlash(name)))
		}
		return nil
	})
	return files, err
}

// IsChart reports whether a file makes its folder a Helm chart, whose templates are not manifests.
func IsChart(file string) bool { return filepath.Base(file) == "Chart.yaml" }

// IsKustomization reports whether a file is a kustomization, which may change the objects of the other files.
// It need not have an apiVersion or a kind.
func IsKustomization(file string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml"}, filepath.Base(file))
}
