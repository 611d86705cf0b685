package migrate

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// A rewriter migrates one file, from its syntax alone.
type rewriter struct {
	*source
	direction
	module   string  // the path of the file's own module
	declared nameSet // package-level names, from all files of the package
	// exports lists a package's names. It is asked only to tell several dot imports apart.
	exports func(importPath string) (nameSet, error)

	edits    []edit
	added    nameSet // import names that the edits bring
	findings []Finding
}

// rewrite returns the migrated file, which is r.source if nothing changes.
func (r *rewriter) rewrite() (*source, error) {
	if r.reverse && r.madeByGen() {
		r.report(r.syntax.Package, "This file was written by \"lazyk8s gen\", so it still uses lazyk8s. "+
			"To use the official SDK only, generate the package with crd2pulumi.")
		return r.source, nil
	}
	r.added = nameSet{}
	for _, i := range r.imports {
		if err := r.rewriteImport(i); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", r.name, r.line(i.Pos()), err)
		}
	}
	if len(r.edits) == 0 {
		return r.source, nil
	}
	text, err := keepFormatted(r.text, r.edited(r.edits))
	if err != nil {
		return nil, fmt.Errorf("%s could not be formatted after rewriting: %w", r.name, err)
	}
	result, err := parseSource(r.name, text)
	if err != nil {
		return nil, fmt.Errorf("a file would not be valid Go after rewriting: %w", err)
	}
	return result, nil
}

func (r *rewriter) report(pos token.Pos, format string, args ...any) {
	r.findings = append(r.findings, Finding{File: r.name, Line: r.line(pos), Message: fmt.Sprintf(format, args...)})
}

func (r *rewriter) rewriteImport(i *importSpec) error {
	pkg, ok := r.moves(i.path)
	if !ok {
		r.reportStaying(i)
		return nil
	}
	if !r.reverse {
		return r.splitPatch(i, pkg)
	}
	if parent, ok := pkg.parent(); ok {
		r.mergePatch(i, parent)
		return nil
	}
	r.edits = append(r.edits, r.setImport(i, i.alias(), pkg.officialPath())...)
	return nil
}

func (r *rewriter) reportStaying(i *importSpec) {
	switch {
	case gocmd.Within(i.path, r.module) && len(r.module) > len(r.from): // the module's own package
	case r.reverse && gocmd.Within(i.path, lazyModule):
		r.report(i.Pos(), "The official SDK has no package like %s. The import was kept, so the program still depends on lazyk8s.", i.path)
	case !r.reverse && gocmd.Within(i.path, officialModule):
		r.report(i.Pos(), "lazyk8s has no package like %s. The import was kept, so the program still depends on the official SDK.", i.path)
	case !r.reverse && gocmd.Within(i.path, officialRepo):
		r.report(i.Pos(), "%s.", otherMajorVersion(i.path))
	}
}

func otherMajorVersion(importPath string) string {
	return fmt.Sprintf("%s is not from version 4 of the official SDK, which is the only one that lazyk8s replaces. "+
		"Upgrade to %s %s and deploy, then migrate", importPath, officialModule, officialVersion)
}

// partitionUses returns the uses of i whose names match and, if there are any, whether i has other uses.
func (r *rewriter) partitionUses(i *importSpec, match func(name string) bool) (matching []use, others bool, err error) {
	matches := func(u use) bool { return match(u.name.Name) }
	uses := r.qualified(i.localName())
	if i.alias() == "." {
		for _, id := range r.syntax.Unresolved {
			if id.IsExported() && !r.declared[id.Name] {
				uses = append(uses, use{name: id})
			}
		}
		shared := slices.ContainsFunc(r.imports, func(other *importSpec) bool { return other != i && other.alias() == "." })
		if shared && slices.ContainsFunc(uses, matches) {
			exports, err := r.exports(i.path)
			if err != nil {
				return nil, false, fmt.Errorf("the file has several dot imports, and the SDK's source is needed to tell their names apart (%w). "+
					"Run \"go mod download\", or give this import a name", err)
			}
			uses = slices.DeleteFunc(uses, func(u use) bool { return !exports[u.name.Name] })
		}
	}
	for _, u := range uses {
		if matches(u) {
			matching = append(matching, u)
		}
	}
	return matching, len(matching) < len(uses), nil
}
