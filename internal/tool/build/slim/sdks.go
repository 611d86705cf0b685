package slim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/dialect"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/mark"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

// SDKsKey names the result of [Program.CutSDKs], and costs far less. An edit that names nothing new leaves it as it is.
func (p *Program) SDKsKey() (string, error) {
	parts := append([]string{p.version}, p.restored...)
	for _, pkg := range p.list {
		key := pkg.Key
		if pkg.IsEdited {
			x, encoded, err := p.index(pkg)
			if err != nil {
				return "", err
			}
			if len(x.Files) == 0 { // only a generated package has its text in the result
				key = string(encoded)
			}
		}
		parts = append(parts, pkg.ImportPath, key, fmt.Sprint(pkg.IsRoot, pkg.KeepWhole, pkg.Imports))
	}
	return cache.Key(parts...), nil
}

// CutSDKs cuts every generated SDK down to what the program can reach.
func (p *Program) CutSDKs() (Cut, error) {
	indexes, marked, err := p.markSDKs()
	if err != nil {
		return Cut{}, err
	}
	cut, err := p.emit(indexes, marked, func(pkg *Package) bool { return pkg.IsStandard && pkg.isQuiet() })
	for i, x := range indexes {
		for j, part := range x.Parts {
			ref := mark.Ref{Index: int32(i), Part: int32(j)}
			if part.IsOutput {
				cut.Summary.Outputs++
			}
			switch {
			case !marked.Stays(ref):
			case part.IsOutput:
				cut.Summary.KeptOutputs++
			case x.Path == "" && part.Label == dialect.UsesGenerics:
				cut.Summary.UsesGenerics = true
			case x.Path == "" && slices.Contains(dialect.Doubts, part.Label):
				cut.Summary.Doubts = append(cut.Summary.Doubts, p.explain(indexes, marked, ref))
			}
		}
	}
	return cut, err
}

// markSDKs reads the packages that can name a type of an SDK or be handed a value of one. That leaves out what only
// Pulumi and the SDKs import, since what they do with a value is known.
func (p *Program) markSDKs() ([]*index.Index, *mark.Result, error) {
	indexes := []*index.Index{dialect.Rules(p.importers)}
	var level []*Package
	seen := map[*Package]bool{}
	visit := func(pkg *Package) {
		if pkg != nil && !seen[pkg] && !pkg.IsStandard && !pkg.isPulumis() {
			seen[pkg], level = true, append(level, pkg)
		}
	}
	for _, pkg := range p.list {
		if pkg.IsRoot || pkg.seesPulumi {
			visit(pkg)
		}
	}
	for len(level) > 0 {
		read, err := p.indexes(level)
		if err != nil {
			return nil, nil, err
		}
		indexes, level = append(indexes, read...), nil
		for _, x := range read {
			for _, path := range x.HandsTo {
				visit(p.packages[path])
			}
		}
	}
	indexes = append(indexes, p.nearMisses(indexes))
	for _, x := range indexes {
		for i := range x.Parts {
			if part := &x.Parts[i]; part.To > 0 && slices.Contains(p.restored, part.Label) {
				part.When = index.Any(index.Always)
			}
		}
	}
	p.sdks, p.marked = indexes, mark.Mark(indexes)
	return p.sdks, p.marked, nil
}

// nearMisses keeps each declaration that the user's code names in the wrong case, since the compiler's message suggests it.
func (p *Program) nearMisses(indexes []*index.Index) *index.Index {
	named := map[string][]string{}
	for _, x := range indexes {
		if pkg := p.packages[x.Path]; pkg != nil && pkg.IsEdited && len(x.Files) == 0 {
			for _, name := range x.Names {
				named[x.Packages[name.Package]] = append(named[x.Packages[name.Package]], name.Name)
			}
		}
	}
	misses := index.New("")
	part := index.Part{Label: "a name in the wrong case", When: index.Any(index.Always)}
	for _, x := range indexes {
		if len(x.Files) == 0 {
			continue
		}
		for _, name := range named[x.Path] {
			if slices.ContainsFunc(x.Parts, func(part index.Part) bool { return part.Label == name }) {
				continue
			}
			for _, declared := range x.Names {
				if strings.EqualFold(declared.Name, name) {
					part.Needs = append(part.Needs, misses.Fact(x.Path, declared.Name, index.Needed))
				}
			}
		}
	}
	misses.Parts = []index.Part{part}
	return misses
}
