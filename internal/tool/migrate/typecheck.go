package migrate

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A checker predicts the type errors that a migration brings, without the SDK that it moves to.
//
// It type-checks the module against a second copy of the SDK in use, while libraries keep the first.
// The copies' types are distinct, as those of the two SDKs will be. An error that does not also occur
// with a single copy is the migration's doing. Dependencies are read without function bodies, and
// only if their types can meet the SDK's in the module's code.
type checker struct {
	direction
	fset    *token.FileSet
	fixed   map[string]bool // files that stay on the SDK in use
	wanted  map[*packages.Package]bool
	results map[variant]*checked
	// lazyPulumi is the pulumi package as the second copy sees it: with lazyk8s's AnyOutput.
	lazyPulumi *types.Package
}

// A variant is a package as it is before or after the migration.
type variant struct {
	*packages.Package
	after bool
}

type checked struct {
	types  *types.Package
	errors []types.Error
}

// checkTypes adds the findings that need types, and reports whether a library may need the SDK in use.
func (p *Plan) checkTypes(ctx context.Context) (needed bool) {
	const consequence = "so code that no longer fits may be missing from the findings; \"go vet ./...\" will show it"
	roots, err := p.list(ctx, true, "./...")
	if err != nil {
		p.notef("types could not be loaded, %s (%s)", consequence, firstLine(err.Error()))
		return p.mod.hasLibraries()
	}
	roots = slices.DeleteFunc(roots, func(pkg *packages.Package) bool { return strings.HasSuffix(pkg.ID, ".test") })

	var problem string
	loaded := map[string]bool{}
	for pkg := range packages.Postorder(roots) {
		if len(pkg.Errors) > 0 && problem == "" {
			problem = pkg.Errors[0].Msg
		}
		for _, name := range pkg.GoFiles {
			loaded[name] = true
		}
		if !inMainModule(pkg) && !within(pkg.PkgPath, p.from) {
			for importPath := range pkg.Imports {
				needed = needed || within(importPath, p.from)
			}
		}
	}

	c := &checker{
		direction: p.direction, fset: token.NewFileSet(),
		fixed: map[string]bool{}, wanted: map[*packages.Package]bool{}, results: map[variant]*checked{},
	}
	display := map[string]string{}
	var unchecked []string
	complete := problem == ""
	for _, f := range p.files {
		name := p.abs(f.rel)
		display[name] = p.display(f.rel)
		c.fixed[name] = p.reverse && f.old != nil && f.old.madeByGen()
		complete = complete && loaded[name]
		if f.changed() && !loaded[name] {
			unchecked = append(unchecked, display[name])
		}
	}
	for _, pkg := range roots {
		c.want(pkg)
	}
	for _, pkg := range roots {
		brought, existing := c.compare(ctx, pkg)
		for _, e := range brought {
			at := c.fset.PositionFor(e.Pos, false)
			p.Findings = append(p.Findings, Finding{File: display[at.Filename], Line: at.Line, Message: c.explain(e.Msg)})
		}
		if len(existing) > 0 && problem == "" {
			problem = existing[0].Error()
		}
	}

	switch {
	case problem != "":
		p.notef("types could not be loaded in full, %s (%s)", consequence, firstLine(problem))
	case len(unchecked) > 0:
		p.notef("build constraints kept these files out of the type check, so vet them with their tags: %s", strings.Join(unchecked, ", "))
	}
	return needed || !complete && p.mod.hasLibraries()
}

func (c *checker) explain(message string) string {
	message = firstLine(message)
	if !c.reverse && strings.Contains(message, "AnyOutput") {
		return message + "; lazyk8s has kubernetes.AnyOutput here: convert it with pulumi.Any(x)"
	}
	return message + "; the other side keeps the types of " + c.from
}

// want marks pkg for checking, with those of its imports that matter.
func (c *checker) want(pkg *packages.Package) {
	if c.wanted[pkg] {
		return
	}
	c.wanted[pkg] = true
	self, inSDK := c.moves(pkg.PkgPath)
	for importPath, imported := range pkg.Imports {
		other, toSDK := c.moves(importPath)
		switch {
		case inSDK && toSDK && slices.Contains(components, self) && other.isGroup() && other != "meta/v1":
			// The official yaml packages import every group, but only for their function bodies.
		case inMainModule(pkg), within(importPath, c.from), !inSDK && c.importsSDK(imported),
			within(importPath, pulumiPackage), importPath == pulumiPackage+"x", importPath == pulumiModule+"/go/internal":
			c.want(imported)
		}
	}
}

func (c *checker) importsSDK(pkg *packages.Package) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(pkg.Imports)), func(importPath string) bool {
		return within(importPath, c.from)
	})
}

// compare returns the errors that the migration brings to pkg, and those it has already.
func (c *checker) compare(ctx context.Context, pkg *packages.Package) (brought, existing []types.Error) {
	after := c.check(ctx, pkg, true).errors
	if len(after) == 0 {
		return nil, nil
	}
	existing = c.check(ctx, pkg, false).errors
	known := map[token.Position]bool{}
	for _, e := range existing {
		known[c.fset.PositionFor(e.Pos, false)] = true
	}
	for _, e := range after {
		if !known[c.fset.PositionFor(e.Pos, false)] {
			brought = append(brought, e)
		}
	}
	return brought, existing
}

func (c *checker) check(ctx context.Context, pkg *packages.Package, after bool) *checked {
	sdk, inSDK := c.moves(pkg.PkgPath)
	own := inMainModule(pkg)
	after = after && (inSDK || own && !slices.ContainsFunc(pkg.GoFiles, func(name string) bool { return c.fixed[name] }))
	if result := c.results[variant{pkg, after}]; result != nil {
		return result
	}
	result := &checked{types: types.NewPackage(pkg.PkgPath, pkg.Name)}
	if after && inSDK {
		result.types = types.NewPackage(c.destination(sdk), pkg.Name)
	}
	c.results[variant{pkg, after}] = result

	// Imports go first, so that only one package's syntax is in memory at a time.
	imports := importer{"unsafe": types.Unsafe}
	for importPath, imported := range pkg.Imports {
		if !c.wanted[imported] || len(imported.GoFiles) == 0 || importPath == "unsafe" {
			continue
		}
		imports[importPath] = c.check(ctx, imported, after).types
		if after && inSDK && !c.reverse && importPath == pulumiPackage {
			imports[importPath] = c.withLazyAnyOutput(imports[importPath])
		}
	}
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		if ctx.Err() != nil {
			return result
		}
		// What does not parse in a dependency surfaces as a missing name, if the module uses it.
		if file, _ := parser.ParseFile(c.fset, name, nil, parser.SkipObjectResolution); file != nil {
			files = append(files, file)
		}
	}
	config := &types.Config{
		Importer: imports, IgnoreFuncBodies: !own, FakeImportC: true,
		Error: func(err error) {
			// Invalid types come from packages that were not read; a tab starts an error's further lines.
			var e types.Error
			if own && errors.As(err, &e) && !strings.Contains(e.Msg, "invalid type") && !strings.HasPrefix(e.Msg, "\t") {
				result.errors = append(result.errors, e)
			}
		},
	}
	_ = types.NewChecker(config, c.fset, result.types, nil).Files(files) // config.Error has seen every error
	return result
}

// An importer holds the packages that were read, by import path.
type importer map[string]*types.Package

func (i importer) Import(importPath string) (*types.Package, error) {
	if pkg := i[importPath]; pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("%s was not loaded", importPath)
}
