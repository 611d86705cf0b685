package build

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/overlay"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

// largePackage is the size of source at which a package needs more memory to compile than [Environment] allows.
const largePackage = 4 << 20

// A slimmer makes the slim copies of one set of packages.
type slimmer struct {
	*builder
	packages []*listedPackage
	// sources and sizes have an element for each of packages.
	sources []*slim.Package
	sizes   []int64
	program *slim.Program
	// records holds indexes and cuts, and entries the files of the copies.
	records, entries cache.Store

	isWhole   map[string]bool
	fallbacks []string
}

// slimCopies are in the cache, ready for the go command.
type slimCopies struct {
	// overlay is the file for the go command's -overlay flag.
	overlay string
	// packages are those that the overlay changes, and copied the modules that it replaces.
	packages, copied []string
	areSmall         bool
	summary          Summary
}

// A storedCut is what the cache records of a [slim.Cut].
type storedCut struct {
	Layer   overlay.Layer
	Summary slim.Summary
	// Sizes holds the size of the changed files in each package.
	Sizes map[string]int64
}

func (b *builder) newSlimmer(packages []*listedPackage) (s *slimmer, err error) {
	if b.sets("-overlay") {
		return nil, errors.New("GOFLAGS has an overlay of its own")
	}
	s = &slimmer{builder: b, packages: packages, isWhole: map[string]bool{}}
	if s.records, err = cache.OpenIn(b.cacheRoot, "indexes", maxAge); err != nil {
		return nil, err
	}
	if s.entries, err = cache.OpenIn(b.cacheRoot, "slim", maxAge); err != nil {
		return nil, err
	}
	for _, p := range packages {
		source, size, err := b.sourceOf(p)
		if err != nil {
			return nil, err
		}
		s.sources, s.sizes = append(s.sources, source), append(s.sizes, size)
	}
	s.program = slim.New(s.sources, s.records, version())
	return s, nil
}

func (b *builder) sourceOf(p *listedPackage) (source *slim.Package, size int64, err error) {
	source = &slim.Package{
		ImportPath: p.ImportPath, Name: p.Name, Dir: p.Dir, GoFiles: slices.Concat(p.GoFiles, p.CgoFiles), Imports: p.Imports,
		IsStandard: p.Standard, IsRoot: !p.DepOnly, IsEdited: p.Module.Main,
		KeepWhole: !p.DepOnly || len(p.CgoFiles)+len(p.SFiles) > 0,
	}
	if p.Standard {
		return source, 0, nil
	}
	parts := [][]byte{[]byte(p.Module.Path), []byte(p.Module.Version)}
	if b.isReadOnly(p) {
		// People do edit the module cache, to debug a library, so even those files are looked at.
		for _, name := range p.files() {
			file := identityOf(filepath.Join(p.Dir, name))
			parts, size = append(parts, fmt.Append(nil, p.Dir, name, file.size, file.modified)), size+file.size
		}
	} else {
		source.Texts = map[string][]byte{}
		for _, name := range source.GoFiles {
			text, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return nil, 0, err
			}
			source.Texts[name], parts, size = text, append(parts, []byte(name), text), size+int64(len(text))
		}
	}
	source.Key = cache.Key(parts...)
	return source, size, nil
}

func (s *slimmer) moduleOf(importPath string) string {
	if at := slices.IndexFunc(s.packages, func(p *listedPackage) bool { return p.ImportPath == importPath }); at >= 0 {
		return s.packages[at].Module.Path
	}
	return ""
}

func (s *slimmer) keepWhole(module, cause string) {
	s.isWhole[module] = true
	s.fallbacks = append(s.fallbacks, fmt.Sprintf("built with the whole of %s, because its slim copy does not compile: %s", module, cause))
	for i, p := range s.packages {
		s.sources[i].KeepWhole = s.sources[i].KeepWhole || p.Module.Path == module
	}
}

func (s *slimmer) copies(ctx context.Context, scratch string) (slimCopies, error) {
	key, err := s.program.SDKsKey()
	if err != nil {
		return slimCopies{}, err
	}
	sdks, err := s.stored(ctx, key, s.program.CutSDKs)
	if err != nil {
		return slimCopies{}, err
	}
	usesGenerics := sdks.Summary.UsesGenerics
	pulumi, err := s.stored(ctx, s.program.PulumiKey(usesGenerics), func() (slim.Cut, error) { return s.program.CutPulumi(usesGenerics) })
	if err != nil {
		return slimCopies{}, err
	}

	copies := slimCopies{summary: Summary{sdks.Summary, s.fallbacks}, areSmall: len(s.isWhole) == 0}
	copies.summary.HasHooks = pulumi.Summary.HasHooks
	for _, cut := range []storedCut{sdks, pulumi} {
		copies.copied, copies.packages = append(copies.copied, cut.Layer.Copied...), slices.AppendSeq(copies.packages, maps.Keys(cut.Sizes))
	}
	for i, p := range s.packages {
		size, isCut := sdks.Sizes[p.ImportPath]
		if !isCut {
			size = s.sizes[i]
		}
		copies.areSmall = copies.areSmall && size < largePackage
	}
	copies.overlay, err = overlay.Write(ctx, s.goCommand, s.entries, s.manifest(), []overlay.Layer{sdks.Layer, pulumi.Layer}, scratch)
	return copies, err
}

func (s *slimmer) manifest() overlay.Manifest {
	if work := s.workspace(); work != "" {
		return overlay.Manifest{Path: work, IsWorkspace: true}
	}
	path := s.settings["GOMOD"]
	if at := slices.IndexFunc(s.packages, func(p *listedPackage) bool { return p.Module.Main }); at >= 0 {
		path = s.packages[at].Module.GoMod // which follows -modfile
	}
	return overlay.Manifest{Path: s.absolute(path)}
}

// stored returns the cut that a key names, and makes it if the cache has none that is whole.
func (s *slimmer) stored(ctx context.Context, key string, makeCut func() (slim.Cut, error)) (stored storedCut, err error) {
	var packages []overlay.Package
	parts := []string{key}
	for _, p := range s.packages {
		packages = append(packages, overlay.Package{
			ImportPath: p.ImportPath, Dir: p.Dir, Files: p.files(), Module: p.Module.Path, GoMod: p.Module.GoMod, InModuleCache: s.inModuleCache(p),
		})
		if !s.isReadOnly(p) {
			parts = append(parts, p.Dir) // a layer names the files that it changes in place
		}
	}
	key = cache.Key(parts...)
	if text, found := s.records.Read(key); found && json.Unmarshal(text, &stored) == nil && stored.Layer.IsIntact(s.entries) {
		return stored, nil
	}
	cut, err := makeCut()
	if err != nil {
		return storedCut{}, err
	}
	stored = storedCut{Summary: cut.Summary, Sizes: map[string]int64{}}
	for path, files := range cut.Files {
		for _, text := range files {
			stored.Sizes[path] += int64(len(text))
		}
	}
	if stored.Layer, err = overlay.NewLayer(ctx, s.entries, packages, cut.Files); err != nil {
		return storedCut{}, err
	}
	text, err := json.Marshal(stored)
	if err != nil {
		return storedCut{}, err
	}
	s.records.Trim()
	return stored, s.records.Write(key, text)
}
