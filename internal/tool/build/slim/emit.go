package slim

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/mark"
)

// importsFile is added to a package to keep linked what its cut files no longer import.
const importsFile = "lazyk8s_imports.go"

// emit returns each file that loses a part. A package that is droppable may leave the program once nothing imports it.
func (p *Program) emit(indexes []*index.Index, marked *mark.Result, isDroppable func(*Package) bool) (Cut, error) {
	cut := Cut{Files: map[string]map[string][]byte{}}
	for i, x := range indexes {
		stays := func(part int) bool { return marked.Stays(mark.Ref{Index: int32(i), Part: int32(part)}) }
		dropped := make([][]*index.Part, len(x.Files))
		for j := range x.Parts {
			if part := &x.Parts[j]; part.To > 0 && !stays(j) {
				dropped[part.File] = append(dropped[part.File], part)
			}
		}
		pkg, files := p.packages[x.Path], map[string][]byte{}
		for number, parts := range dropped {
			if len(parts) == 0 {
				continue
			}
			text, err := pkg.read(x.Files[number])
			if err == nil {
				files[x.Files[number]], err = without(text, parts)
			}
			if err != nil {
				return Cut{}, fmt.Errorf("%s: %w", filepath.Join(pkg.Dir, x.Files[number]), err)
			}
		}
		if len(files) == 0 {
			continue
		}
		if _, added := p.importsAfter(pkg, x, stays, isDroppable); len(added) > 0 {
			text := fmt.Appendf(nil, "package %s\n\n", pkg.Name)
			for _, path := range added {
				text = fmt.Appendf(text, "import _ %q\n", path)
			}
			files[importsFile] = text
		}
		cut.Files[x.Path] = files
	}
	return cut, nil
}

// without returns a file without some parts. What is kept stays on its line, so stack traces are right.
func without(text []byte, parts []*index.Part) ([]byte, error) {
	slices.SortFunc(parts, func(a, b *index.Part) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(b.To, a.To)) })
	var result []byte
	var done int32
	for _, part := range parts {
		if int(part.To) > len(text) {
			return nil, errors.New("the file changed while it was read")
		}
		if part.From >= done { // or it is inside one that has gone
			result = append(append(result, text[done:part.From]...), part.Instead...)
			result = append(result, bytes.Repeat([]byte{'\n'}, bytes.Count(text[part.From:part.To], []byte{'\n'}))...)
			done = part.To
		}
	}
	return append(bytes.TrimRight(append(result, text[done:]...), "\n"), '\n'), nil
}

// importsAfter returns what a cut package still imports, and what it must import for start-up effects alone.
func (p *Program) importsAfter(pkg *Package, x *index.Index, stays func(part int) bool, isDroppable func(*Package) bool) (kept, added []string) {
	isLost := map[string]bool{}
	for i := range x.Parts {
		if path := x.Parts[i].Import; path != "" {
			wasLost, isKnown := isLost[path]
			isLost[path] = !stays(i) && (wasLost || !isKnown)
		}
	}
	var lost []*Package
	for _, path := range pkg.Imports {
		if isLost[path] {
			lost = append(lost, p.packages[path])
		} else {
			kept = append(kept, path)
		}
	}
	// An internal package cannot be imported from here, so the one above it stays for it.
	var canGo func(*Package) bool
	canGo = func(pkg *Package) bool {
		return isDroppable(pkg) && (pkg.IsStandard || !slices.ContainsFunc(pkg.Imports, func(path string) bool {
			imported := p.packages[path]
			return imported != nil && !imported.isPulumis() && strings.Contains(path+"/", "/internal/") && !canGo(imported)
		}))
	}
	below := p.closure(lost, func(pkg *Package) []string {
		if canGo(pkg) {
			return pkg.Imports
		}
		return nil
	})
	return kept, slices.DeleteFunc(slices.Sorted(maps.Keys(below)), func(path string) bool { return canGo(p.packages[path]) })
}
