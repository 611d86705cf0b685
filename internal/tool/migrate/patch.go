package migrate

import (
	"go/ast"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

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
