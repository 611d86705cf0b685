package convert

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/api"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/generated"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/spelling"
)

// A catalog holds the kinds that have Go types: the built-in ones, and those of the user's CRD packages.
type catalog struct {
	index *emit.Index
	// metadata is the field that every kind has.
	metadata *emit.Field
	// generated holds the CRD packages by apiVersion.
	generated map[string]*crdPackage
}

// A crdPackage is a package that "lazyk8s gen" wrote.
type crdPackage struct {
	*generated.Package
	importPath string
	// kinds is by token, and nil until the package is needed.
	kinds map[string]*emit.Resource
}

var builtInIndex = sync.OnceValues(func() (*emit.Index, error) {
	builtIn, err := api.Load()
	if err != nil {
		return nil, err
	}
	return emit.NewIndex(builtIn)
})

func newCatalog() (*catalog, error) {
	index, err := builtInIndex()
	if err == nil {
		index, err = index.With(nil, "") // a copy, in which to claim aliases
	}
	if err != nil {
		return nil, err
	}
	return &catalog{index, index.Kind("v1", "Namespace").Args.Field("metadata"), map[string]*crdPackage{}}, nil
}

// findType gives a resource its Go type, if there is one.
func (c *conversion) findType(r *resource) {
	if r.typed = c.catalog.index.Kind(r.APIVersion, r.Kind); r.typed == nil {
		c.findCustomType(r)
	}
	if r.isDeprecated() {
		facts := r.typed.Facts
		message := r.APIVersion + " " + r.Kind + " is deprecated"
		if facts.Removed != "" {
			message += ", and Kubernetes " + facts.Removed + " and later do not serve it"
		}
		if facts.Replacement != "" {
			message += ". Use " + facts.Replacement
		}
		c.warn(r, r.root, "%s", message)
	}
}

func (c *conversion) findCustomType(r *resource) {
	var builtIn, versions []string
	for _, other := range c.catalog.index.Resources {
		if other.APIVersion == r.APIVersion && !other.List {
			builtIn = append(builtIn, other.Kind)
		} else if other.Kind == r.Kind && !isDeprecated(other.Facts) {
			versions = append(versions, other.APIVersion)
		}
	}
	// A custom resource's group always has a dot.
	if len(builtIn) > 0 || !strings.Contains(r.Group(), ".") {
		advice := ""
		if len(versions) > 0 {
			advice = ". Use the apiVersion " + versions[0]
		} else if near := spelling.Nearest(r.Kind, builtIn); near != "" {
			advice = ". Did you mean " + near + "?"
		}
		c.fail(r, r.root.child("kind"), "Kubernetes has no kind %s in %s%s", r.Kind, printable(r.APIVersion), advice)
		return
	}
	pkg := c.catalog.generated[r.APIVersion]
	if pkg == nil {
		return
	}
	if err := c.catalog.open(pkg); err != nil {
		c.fail(r, r.root, "%v", err)
	} else if r.typed = pkg.kinds[r.Token()]; r.typed == nil {
		c.warn(r, r.root, `%s has no type for this kind, so the object is untyped. Add its CRD with "lazyk8s gen" and convert again`, pkg.importPath)
	}
}

// add notes a generated package below the folder with the given import path. Its types are read only if an object needs them.
func (c *catalog) add(pkg *generated.Package, importRoot string) {
	apiVersion := kinds.APIVersion(pkg.Module)
	// A program cannot link both, so prefer the one with more kinds, and otherwise the first.
	if other := c.generated[apiVersion]; other == nil || len(other.Kinds) < len(pkg.Kinds) {
		c.generated[apiVersion] = &crdPackage{Package: pkg, importPath: path.Join(importRoot, pkg.Dir)}
	}
}

func (c *catalog) open(pkg *crdPackage) (err error) {
	if pkg.kinds != nil {
		return nil
	}
	dir := path.Join(path.Base(path.Dir(pkg.importPath)), path.Base(pkg.importPath))
	if pkg.kinds, err = pkg.Resources(pkg.importPath, c.index.ClaimAlias(dir), c.metadata); err != nil {
		return fmt.Errorf(`reading the generated package %s: %w. Run "lazyk8s gen" again`, pkg.importPath, err)
	}
	return nil
}

func (r *resource) isNamespaced() bool {
	return r.typed != nil && r.typed.Facts.Scope == model.Namespaced
}

func (r *resource) isClusterScoped() bool {
	return r.typed != nil && r.typed.Facts.Scope == model.Cluster
}

func (r *resource) isDeprecated() bool { return r.typed != nil && isDeprecated(r.typed.Facts) }

func isDeprecated(facts *model.Kind) bool {
	return cmp.Or(facts.Deprecated, facts.Removed, facts.Warning) != ""
}
