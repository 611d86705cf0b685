package convert

import (
	"fmt"
	"path"
	"slices"

	xmodule "golang.org/x/mod/module"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/crd"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/generated"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

// crdFolder is where the types of the input's CRDs go, below the output folder.
const crdFolder = "crds"

// addModule finds the packages that "lazyk8s gen" wrote anywhere in a module.
func (c *catalog) addModule(m *gomod.File) error {
	packages, err := generated.Find(m.Dir())
	for _, pkg := range packages {
		c.add(pkg, m.Module.Mod.Path)
	}
	return err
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
	sources, err := emit.Packages(api, emit.Options{ImportRoot: importRoot, Header: emit.CRDHeader})
	if err != nil {
		return nil, err
	}
	for name, text := range sources {
		files[path.Join(crdFolder, name)] = text
	}
	for _, m := range api {
		pkg, err := generated.Read(m.Dir, func(name string) ([]byte, error) { return sources[name], nil })
		if err != nil {
			return nil, err
		}
		c.catalog.add(pkg, importRoot)
	}
	return files, nil
}
