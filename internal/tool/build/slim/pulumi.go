package slim

import (
	"fmt"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/dialect"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/mark"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// pulumis returns the packages of Pulumi's module, and those among them that other modules import.
func (p *Program) pulumis() (packages []*Package, public map[string]bool) {
	public = map[string]bool{}
	for _, pkg := range p.list {
		if pkg.isPulumis() {
			packages = append(packages, pkg)
			if pkg.IsRoot {
				public[pkg.ImportPath] = true
			}
			continue
		}
		for _, path := range pkg.Imports {
			if gocmd.Within(path, self.PulumiModule) {
				public[path] = true
			}
		}
	}
	return packages, public
}

// PulumiKey names the result of [Program.CutPulumi].
func (p *Program) PulumiKey(usesGenerics bool) string {
	packages, public := p.pulumis()
	var parts []string
	for path := range p.closure(packages, func(pkg *Package) []string { return pkg.Imports }) {
		pkg := p.packages[path]
		parts = append(parts, fmt.Sprintln(path, pkg.Key, pkg.KeepWhole, public[path]))
	}
	slices.Sort(parts)
	return cache.Key(append(parts, p.version, fmt.Sprint(usesGenerics))...)
}

// CutPulumi leaves out of Pulumi's module what only its command and its plugins use, such as Git and terminal code.
// A package that the program imports stays whole, but for the generic conversions, which [Program.CutSDKs] says if it uses.
// Nothing else in its text counts here.
func (p *Program) CutPulumi(usesGenerics bool) (Cut, error) {
	packages, public := p.pulumis()
	indexes, err := p.indexes(packages)
	if err != nil {
		return Cut{}, err
	}
	// The last index holds the roots: the packages that are linked whatever else is.
	roots, canGo := index.New(""), map[*Package]bool{}
	indexes = append(indexes, roots)
	if main := p.packages[self.PulumiPackage]; usesGenerics || main != nil && main.KeepWhole {
		roots.Parts = append(roots.Parts, index.Part{When: index.Any(index.Always), Needs: []index.Fact{roots.Fact("", dialect.UsesGenerics, index.Needed)}})
	}
	link := func(i int, isWhole bool) {
		if isWhole {
			indexes[i] = indexes[i].WholeWhen(index.Linked)
		}
		roots.Parts = append(roots.Parts, index.Part{When: index.Any(index.Always), Needs: []index.Fact{roots.Fact(packages[i].ImportPath, index.LinkedName, index.Needed)}})
	}
	for i, pkg := range packages {
		if canGo[pkg] = !indexes[i].HasStartUp || pkg.isQuiet(); !canGo[pkg] || pkg.ImportPath == self.PulumiPackage {
			link(i, pkg.ImportPath == self.PulumiPackage)
		}
	}
	isDroppable := func(pkg *Package) bool { return canGo[pkg] || !pkg.isPulumis() && pkg.isQuiet() }

	// A package stays whole if every other module that it imports is linked anyway. Otherwise each program that
	// imports one, as every test with mocks does, would need a copy of Pulumi compiled for itself.
	linked := p.linked(indexes, mark.Mark(indexes), isDroppable)
	for i, pkg := range packages {
		isHeavy := slices.ContainsFunc(pkg.Imports, func(path string) bool {
			imported := p.packages[path]
			return imported != nil && !linked[path] && !imported.IsStandard && !imported.isPulumis()
		})
		if public[pkg.ImportPath] {
			link(i, true)
		} else if !isHeavy {
			indexes[i] = indexes[i].WholeWhen(index.Linked)
		}
	}
	cut, err := p.emit(indexes, mark.Mark(indexes), isDroppable)
	if err == nil {
		cut.Summary.HasHooks, err = p.addHooks(cut.Files)
	}
	if err == nil {
		err = p.unpromote(cut.Files)
	}
	return cut, err
}

func (p *Program) unpromote(cut map[string]map[string][]byte) (err error) {
	pkg := p.packages[dialect.StatePackage]
	if pkg == nil || pkg.KeepWhole {
		return nil
	}
	if cut[pkg.ImportPath] == nil {
		cut[pkg.ImportPath] = map[string][]byte{}
	}
	files := make([]dialect.File, len(pkg.GoFiles))
	for i, name := range pkg.GoFiles {
		if files[i] = (dialect.File{Name: name, Text: cut[pkg.ImportPath][name]}); files[i].Text == nil {
			if files[i].Text, err = pkg.read(name); err != nil {
				return err
			}
		}
	}
	for _, file := range dialect.Unpromote(files) {
		cut[pkg.ImportPath][file.Name] = file.Text
	}
	return nil
}

// linked returns the packages that a cut leaves below Pulumi's main one.
func (p *Program) linked(indexes []*index.Index, marked *mark.Result, isDroppable func(*Package) bool) map[string]bool {
	imports := map[string][]string{}
	for i, x := range indexes {
		if pkg := p.packages[x.Path]; pkg != nil {
			kept, added := p.importsAfter(pkg, x, func(part int) bool { return marked.Stays(mark.Ref{Index: int32(i), Part: int32(part)}) }, isDroppable)
			imports[x.Path] = append(kept, added...)
		}
	}
	return p.closure([]*Package{p.packages[self.PulumiPackage]}, func(pkg *Package) []string {
		if pkg.isPulumis() {
			return imports[pkg.ImportPath]
		}
		return pkg.Imports
	})
}

// closure returns the paths of some packages, and of all that next leads to from them.
func (p *Program) closure(from []*Package, next func(*Package) []string) map[string]bool {
	reached := map[string]bool{}
	var visit func(*Package)
	visit = func(pkg *Package) {
		if pkg != nil && !reached[pkg.ImportPath] {
			reached[pkg.ImportPath] = true
			for _, path := range next(pkg) {
				visit(p.packages[path])
			}
		}
	}
	for _, pkg := range from {
		visit(pkg)
	}
	return reached
}
