package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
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
		r.report(r.syntax.Package, "made by \"lazyk8s gen\" and left alone; for the official SDK, generate this package with crd2pulumi")
		return r.source, nil
	}
	r.added = nameSet{}
	for _, i := range r.imports {
		if err := r.rewriteImport(i); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", r.name, r.line(i.Pos()), err)
		}
	}
	if r.reverse && r.importsFrom(lazyModule+"/yaml") {
		r.reportLazyOnlyField()
	}
	if len(r.edits) == 0 {
		return r.source, nil
	}
	text, err := keepFormatted(r.text, r.edited(r.edits))
	if err != nil {
		return nil, fmt.Errorf("%s: formatting the rewritten file: %w", r.name, err)
	}
	result, err := parseSource(r.name, text)
	if err != nil {
		return nil, fmt.Errorf("the rewritten file would not parse: %w", err)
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
	official := officialNames[pkg]
	if official == nil {
		return nil
	}
	lazyOnly, _, err := r.partitionUses(i, func(name string) bool { return !official.MatchString(name) })
	for _, u := range lazyOnly {
		r.report(u.name.Pos(), "the official SDK has no %s.%s", pkg, u.name.Name)
	}
	return err
}

func (r *rewriter) reportStaying(i *importSpec) {
	switch {
	case within(i.path, r.module) && len(r.module) > len(r.from): // the module's own package
	case r.reverse && within(i.path, lazyModule):
		r.report(i.Pos(), "the official SDK has no counterpart of %s, so this import keeps lazyk8s in the build", i.path)
	case !r.reverse && within(i.path, officialModule):
		r.report(i.Pos(), "lazyk8s leaves out %s, so this import keeps the official SDK in the build", i.path)
	case !r.reverse && within(i.path, officialRepo):
		r.report(i.Pos(), "%s is from another major version; move to %s and migrate again", i.path, officialModule)
	}
}

func (r *rewriter) reportLazyOnlyField() {
	for n := range ast.Preorder(r.syntax) {
		var field ast.Expr
		switch n := n.(type) {
		case *ast.KeyValueExpr:
			field = n.Key
		case *ast.SelectorExpr:
			field = n.Sel
		}
		if id, ok := field.(*ast.Ident); ok && id.Name == lazyOnlyField {
			r.report(id.Pos(), "the official SDK has no field %s", lazyOnlyField)
		}
	}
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
				return nil, false, fmt.Errorf("cannot tell the file's dot imports apart; "+
					"run \"go mod download\" or give this import a name: %w", err)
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
