package convert

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	xmodule "golang.org/x/mod/module"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/crd"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// crdFolder is where the types of the input's CRDs go, below the output folder.
const crdFolder = "crds"

// A module is the user's Go module.
type module struct {
	*gomod.File
	dir string
}

// findModule returns the module that holds a folder, which need not exist, or nil if there is none.
func findModule(dir string) (*module, error) {
	dir, err := atomicfs.Abs(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		file, err := gomod.Read(dir)
		switch {
		case err == nil:
			return &module{file, dir}, nil
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case filepath.Dir(dir) == dir:
			return nil, nil
		}
	}
	return nil, err
}

// importPath returns that of a folder in the module, given by its absolute path.
func (m *module) importPath(dir string) string {
	return path.Join(m.Module.Mod.Path, filepath.ToSlash(strings.TrimPrefix(dir, m.dir)))
}

// addModule finds the packages that "lazyk8s gen" wrote anywhere in a module.
func (c *catalog) addModule(m *module) error {
	return fs.WalkDir(os.DirFS(m.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(m.dir, filepath.FromSlash(name))
		switch {
		case errors.Is(err, fs.ErrPermission):
			return nil // The go command could not build it either.
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "patch" || entry.Name() == "node_modules" || isOutsideModule(full)):
			return fs.SkipDir
		case entry.Name() != moduleFile:
			return nil
		}
		text, err := os.ReadFile(full)
		if err != nil || !bytes.HasPrefix(text, []byte(strings.TrimSpace(emit.CRDHeader))) {
			return err
		}
		dir := filepath.Dir(full)
		return c.add(&crdPackage{importPath: m.importPath(dir), read: func(file string) ([]byte, error) { return os.ReadFile(filepath.Join(dir, file)) }}, text)
	})
}

func isOutsideModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	name := filepath.Base(dir)
	return err == nil || name == "vendor" || name == "testdata" || name[0] == '.' || name[0] == '_'
}

// untypedDefinitions returns the input's CRDs of which it also has objects, in an API version that has no Go package.
func (c *conversion) untypedDefinitions() (definitions []*resource) {
	for _, r := range c.resources {
		definition, ok := object.DefinitionOf(r.fields)
		if ok && r.APIVersion == "apiextensions.k8s.io/v1" && slices.ContainsFunc(c.resources, func(other *resource) bool {
			return other.GroupKind() == definition.GroupKind && c.catalog.generated[other.APIVersion] == nil
		}) {
			definitions = append(definitions, r)
		}
	}
	return definitions
}

// generateTypes returns the packages for the input's own CRDs, as "lazyk8s gen" writes them, by slash path below the output folder.
func (c *conversion) generateTypes(importRoot string) (map[string][]byte, error) {
	var definitions []manifest.Object
	for _, r := range c.untypedDefinitions() {
		definitions = append(definitions, manifest.Object{Fields: r.fields, Position: r.at(r.root)})
	}
	files := map[string][]byte{}
	if definitions == nil {
		return files, nil
	}
	api, err := crd.Import(definitions)
	if err != nil {
		return nil, err
	}
	for name := range api {
		if c.catalog.generated[name] != nil {
			delete(api, name) // A program cannot link two packages for one API version.
		}
	}
	importRoot = path.Join(importRoot, crdFolder)
	if err := xmodule.CheckImportPath(importRoot); err != nil {
		return nil, fmt.Errorf("the CRDs' packages could not be imported from this folder, so choose another: %w", err)
	}
	generated, err := emit.Packages(api, emit.Options{ImportRoot: importRoot, Header: emit.CRDHeader})
	if err != nil {
		return nil, err
	}
	for name, text := range generated {
		files[path.Join(crdFolder, name)] = text
	}
	for _, m := range api {
		read := func(file string) ([]byte, error) { return generated[path.Join(m.Dir, file)], nil }
		if err := c.catalog.add(&crdPackage{importPath: path.Join(importRoot, m.Dir), read: read}, generated[path.Join(m.Dir, moduleFile)]); err != nil {
			return nil, err
		}
	}
	return files, nil
}
