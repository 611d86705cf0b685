// Package overlay puts changed files in the place of a program's own, for one go command.
//
// An overlay may not touch the module cache. So of a module there, the packages that the program links are
// copied, and the overlay adds a replace directive to the user's go.mod or go.work, which itself stays as it is.
package overlay

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// A Package is one package of a program.
type Package struct {
	ImportPath, Dir string
	// Files are all that the go command reads of it.
	Files []string
	// Module is the module's path, and GoMod its go.mod.
	Module, GoMod string
	InModuleCache bool
}

// A Layer is a set of changed files in the cache. It names no folder of the cache, which may move.
type Layer struct {
	// Entries maps each changed module to its entry. An entry's key is made from its content.
	Entries map[string]string
	// Copied holds the modules that are replaced by their entries.
	Copied []string
	// InPlace maps each changed file of any other module to its path from the store's folder.
	InPlace map[string]string
}

// NewLayer stores files, which are given by import path and name. A module whose files are there already is not written again.
func NewLayer(ctx context.Context, store cache.Store, packages []Package, files map[string]map[string][]byte) (Layer, error) {
	layer := Layer{Entries: map[string]string{}, InPlace: map[string]string{}}
	modules := map[string][]Package{}
	for _, p := range packages {
		modules[p.Module] = append(modules[p.Module], p)
	}
	for module, members := range modules {
		if !slices.ContainsFunc(members, func(p Package) bool { return files[p.ImportPath] != nil }) {
			continue
		}
		content, originals, err := contentOf(members, files)
		if err != nil {
			return Layer{}, err
		}
		key := keyOf(content)
		if !isIntact(store, key) {
			store.Remove(key)
		}
		if _, err := store.Entry(ctx, key, func(dir string) error { return writeFiles(dir, content) }); err != nil {
			return Layer{}, err
		}
		if layer.Entries[module] = key; members[0].InModuleCache {
			layer.Copied = append(layer.Copied, module)
			continue
		}
		for name, original := range originals {
			layer.InPlace[original] = filepath.Join(key, name)
		}
	}
	return layer, nil
}

// contentOf returns the files of a module's entry, and where each changed one belongs.
func contentOf(members []Package, files map[string]map[string][]byte) (content map[string][]byte, originals map[string]string, err error) {
	content, originals = map[string][]byte{}, map[string]string{}
	for _, p := range members {
		folder := filepath.Join(".", strings.TrimPrefix(p.ImportPath, p.Module))
		for name, text := range files[p.ImportPath] {
			content[filepath.Join(folder, name)], originals[filepath.Join(folder, name)] = text, filepath.Join(p.Dir, name)
		}
		for _, name := range p.Files {
			if path := filepath.Join(folder, name); p.InModuleCache && originals[path] == "" {
				if content[path], err = os.ReadFile(filepath.Join(p.Dir, name)); err != nil {
					return nil, nil, err
				}
			}
		}
	}
	if members[0].InModuleCache {
		content["go.mod"], err = os.ReadFile(members[0].GoMod)
	}
	return content, originals, err
}

func keyOf(content map[string][]byte) string {
	var parts [][]byte
	for _, name := range slices.Sorted(maps.Keys(content)) {
		parts = append(parts, []byte(name), content[name])
	}
	return cache.Key(parts...)
}

// IsIntact reports whether every file of the layer is still as it was written.
func (l Layer) IsIntact(store cache.Store) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(l.Entries)), func(key string) bool { return !isIntact(store, key) })
}

func isIntact(store cache.Store, key string) bool {
	dir, found := store.Find(key)
	content := map[string][]byte{}
	return found && fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content[filepath.FromSlash(name)], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	}) == nil && keyOf(content) == key
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
			return cache.UnusableError{Err: err}
		}
	}
	return nil
}

// A Manifest is the go.mod or go.work that takes the replace directives.
type Manifest struct {
	Path        string
	IsWorkspace bool
}

// Write writes the layers into the folder scratch, and returns the file for the go command's -overlay flag.
func Write(ctx context.Context, g gocmd.Go, store cache.Store, manifest Manifest, layers []Layer, scratch string) (string, error) {
	root, _ := store.Find("")
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	var replacements []string
	for _, l := range layers {
		for original, name := range l.InPlace {
			overlay.Replace[original] = filepath.Join(root, name)
		}
		for _, module := range l.Copied {
			replacements = append(replacements, "-replace="+module+"="+filepath.Join(root, l.Entries[module]))
		}
	}
	files := map[string][]byte{}
	if replacements != nil {
		command := "mod"
		if manifest.IsWorkspace {
			command = "work"
		}
		slices.Sort(replacements)
		text, err := g.Output(ctx, slices.Concat([]string{command, "edit", "-print"}, replacements, []string{manifest.Path})...)
		if err != nil {
			return "", err
		}
		files["go."+command], overlay.Replace[manifest.Path] = text, filepath.Join(scratch, "go."+command)
	}
	var err error
	if files["overlay.json"], err = json.Marshal(overlay); err != nil {
		return "", err
	}
	return filepath.Join(scratch, "overlay.json"), writeFiles(scratch, files)
}
