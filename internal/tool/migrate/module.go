package migrate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"io/fs"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// A module is one Go module on its way from one SDK to the other.
type module struct {
	root          string // the real path of its folder
	goMod, goSum  *change
	original, mod *gomod.File // go.mod as it was, and as it will be
	files         []*goFile
	affected      bool // it will use the other SDK, directly or through another member of the workspace
}

func (p *Plan) openModule(root string) (m *module, err error) {
	m = &module{root: root}
	if m.goMod, err = readChange(m.abs("go.mod")); err != nil {
		return nil, err
	}
	if m.goMod.old == nil {
		return nil, &fs.PathError{Op: "open", Path: m.goMod.path, Err: fs.ErrNotExist}
	}
	if m.goSum, err = readChange(m.abs("go.sum")); err != nil {
		return nil, err
	}
	if m.original, err = gomod.Parse(m.goMod.path, m.goMod.old); err != nil {
		return nil, err
	}
	m.mod, err = gomod.Parse(m.goMod.path, m.goMod.old)
	return m, err
}

func (m *module) path() string { return m.mod.Module.Mod.Path }

func (m *module) isSDK() bool { return m.path() == lazyModule || m.path() == officialModule }

func (m *module) abs(rel string) string { return filepath.Join(m.root, filepath.FromSlash(rel)) }

func (m *module) vendored() bool { return exists(m.abs("vendor/modules.txt")) }

// imports reports whether the migrated code imports a package at or below root.
func (m *module) imports(root string) bool {
	return slices.ContainsFunc(m.files, func(f *goFile) bool { return f.new != nil && f.new.importsFrom(root) })
}

func (p *Plan) rewriteFiles(ctx context.Context, m *module) error {
	if err := p.scan(ctx, m); err != nil {
		return err
	}
	exports := newExportCache(m)
	var failures []error
	var generated []string
	for _, f := range m.files {
		if f.old == nil {
			continue
		}
		r := &rewriter{
			source: f.old, direction: p.direction, module: m.path(), declared: f.declared,
			exports: func(importPath string) (nameSet, error) { return exports.names(ctx, importPath) },
		}
		var err error
		if f.new, err = r.rewrite(); err != nil {
			failures = append(failures, err)
			continue
		}
		p.Findings = append(p.Findings, r.findings...)
		if f.changed() && ast.IsGenerated(f.old.syntax) {
			generated = append(generated, f.old.name)
		}
	}
	if len(generated) > 0 {
		p.notef("The migration changes generated files, such as %s (%d in all). Run it again whenever you regenerate them.",
			generated[0], len(generated))
	}
	if len(failures) == 0 && !p.reverse && !m.imports(lazyModule) {
		return otherMajorVersionError(m)
	}
	return errors.Join(failures...)
}

// otherMajorVersionError refuses a module that uses the official SDK, but not at the version that lazyk8s replaces.
func otherMajorVersionError(m *module) error {
	for _, f := range m.files {
		if f.old == nil {
			continue
		}
		for _, i := range f.old.imports {
			if gocmd.Within(i.path, officialRepo) && !gocmd.Within(i.path, officialModule) {
				return fmt.Errorf("%s:%d: %s", f.old.name, f.old.line(i.Pos()), otherMajorVersion(i.path))
			}
		}
	}
	return nil
}

// switchModules changes the SDKs' own lines in each go.mod.
func (p *Plan) switchModules() error {
	for _, m := range p.modules {
		m.affected = m.imports(p.to)
	}
	for _, m := range p.modules {
		// Outside the workspace, a module needs a replace line of its own, and the checksums of what its library now uses.
		m.affected = m.affected || slices.ContainsFunc(p.modules, func(library *module) bool {
			return library.imports(p.to) && m.mod.Requirement(library.path()) != nil && m.mod.Replacement(library.path()) != nil
		})
		if !m.affected {
			continue
		}
		if err := p.switchSDK(m); err != nil {
			return err
		}
		if text := m.mod.Text(); !bytes.Equal(text, m.original.Text()) {
			m.goMod.set(text)
		}
	}
	switch {
	case p.Files() > 0:
	case slices.ContainsFunc(p.modules, func(m *module) bool { return m.affected }):
		p.notef("There is nothing to migrate, because the code already uses %s.", p.to)
	default:
		p.notef("There is nothing to migrate, because no Go file imports a package of %s that the other SDK also has.", p.from)
	}
	return nil
}

func (p *Plan) switchSDK(m *module) error {
	rewritten := slices.ContainsFunc(m.files, (*goFile).changed)
	old, required := m.mod.Requirement(p.from), m.mod.Requirement(p.to) != nil
	if rewritten && !p.reverse && old != nil && old.Mod.Version != officialVersion {
		p.notef("%s required the official SDK %s, and lazyk8s matches %s. The Kubernetes provider changes version too, "+
			"so the next preview may show changes. Read it before you deploy.", p.display(m.goMod.path), old.Mod.Version, officialVersion)
	}
	if p.reverse {
		m.mod.EnsureRequire(officialModule, officialVersion)
	} else if err := m.mod.RequireSDK(p.opts.Source); err != nil {
		return err
	}
	if old == nil || !rewritten || m.mayStillNeed(p.from) {
		return nil
	}
	if required {
		return m.mod.DropRequire(p.from)
	}
	// The new requirement takes over the old one's line, with its place and its comments.
	next := m.mod.Requirement(p.to).Mod
	if err := m.mod.DropRequire(p.to); err != nil {
		return err
	}
	old.Mod = next
	copy(old.Syntax.Token[len(old.Syntax.Token)-2:], []string{next.Path, next.Version})
	return nil
}

// mayStillNeed reports whether to leave an SDK's requirement for "go mod tidy" to judge. If it were dropped while
// a library imports that SDK, its version would fall to the oldest that the library allows.
func (m *module) mayStillNeed(sdk string) bool {
	isLibrary := func(r *modfile.Require) bool {
		return !r.Indirect && !slices.Contains([]string{self.PulumiModule, officialModule, lazyModule}, r.Mod.Path)
	}
	return m.imports(sdk) || slices.ContainsFunc(m.mod.Require, isLibrary) ||
		slices.ContainsFunc(m.mod.Tool, func(t *modfile.Tool) bool { return gocmd.Within(t.Path, sdk) })
}
