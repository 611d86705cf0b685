package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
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

// splitPatch moves an official import to lazyk8s, and its Patch names to an import of the patch package.
func (r *rewriter) splitPatch(i *importSpec, pkg sdkPackage) error {
	twins, others, err := r.partitionUses(i, pkg.isPatchTwin)
	if err != nil {
		return err
	}
	if others || len(twins) == 0 {
		r.edits = append(r.edits, r.setImport(i, i.alias(), pkg.lazyPath())...)
	}
	if len(twins) == 0 {
		return nil
	}

	alias := "."
	if i.alias() != "." {
		alias = r.freshName(i.alias() + "patch")
		r.edits = append(r.edits, r.requalify(twins, alias)...)
		if alias == "patch" {
			alias = ""
		}
	}
	if patchPath := pkg.lazyPath() + "/patch"; others {
		r.edits = append(r.edits, r.addImport(i, alias, patchPath))
	} else {
		r.edits = append(r.edits, r.setImport(i, alias, patchPath)...)
	}
	return nil
}

func (r *rewriter) freshName(base string) string {
	name := base
	for n := 2; r.taken(name) || r.mentions(name); n++ {
		name = base + strconv.Itoa(n)
	}
	r.added[name] = true
	return name
}

// taken reports whether a name is in use at the level of the file or the package.
func (r *rewriter) taken(name string) bool {
	return r.added[name] || r.declared[name] ||
		slices.ContainsFunc(r.imports, func(i *importSpec) bool { return i.localName() == name }) ||
		slices.ContainsFunc(r.syntax.Unresolved, func(id *ast.Ident) bool { return id.Name == name })
}

// patchSuffix is what splitPatch appends to an alias.
var patchSuffix = regexp.MustCompile(`patch\d*$`)

// mergePatch undoes splitPatch: it points the uses of a patch package at the official group version.
func (r *rewriter) mergePatch(i *importSpec, parent sdkPackage) {
	name := i.localName()
	alias := patchSuffix.ReplaceAllString(name, "")
	qualifier := alias
	if alias == "" {
		qualifier = path.Base(string(parent))
	}
	uses := r.qualified(name)

	var merges []string // names under which the file imports the parent, best first
	for _, other := range r.imports {
		switch {
		case other.path != parent.lazyPath() && other.path != parent.officialPath():
		case other.localName() == qualifier:
			merges = slices.Insert(merges, 0, qualifier)
		default:
			merges = append(merges, other.localName())
		}
	}
	for _, into := range merges {
		if name == "_" || name == "." && into == "." || name != "." && r.canRequalify(uses, into) {
			r.edits = append(append(r.edits, r.requalify(uses, into)...), r.dropImport(i))
			return
		}
	}

	if qualifier == name || r.taken(qualifier) || !r.canRequalify(uses, qualifier) {
		alias, qualifier = name, name
	}
	r.added[qualifier] = true
	r.edits = slices.Concat(r.edits, r.requalify(uses, qualifier), r.setImport(i, alias, parent.officialPath()))
}

// canRequalify reports whether qualifier can name an import, and no declaration hides it at any of the uses.
func (r *rewriter) canRequalify(uses []use, qualifier string) bool {
	if !token.IsIdentifier(qualifier) || strings.Trim(qualifier, "_") == "" || qualifier == "init" {
		return false
	}
	trial, err := parseSource(r.name, r.edited(r.requalify(uses, qualifier)))
	return err == nil && len(trial.qualified(qualifier)) == len(r.qualified(qualifier))+len(uses)
}
