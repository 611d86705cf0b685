package migrate

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// A workspace is a go.work file.
type workspace struct {
	file    *change
	syntax  *modfile.WorkFile
	members []*module
	// supplies holds where the workspace takes a module from: a member's folder, or a replace line.
	supplies map[string]gomodule.Version
}

// openModules finds the modules to migrate: the one in the user's folder, and the members of a go.work there.
func (p *Plan) openModules(ctx context.Context) (err error) {
	if p.root, err = atomicfs.Real(p.opts.Dir); err != nil {
		return fmt.Errorf("cannot open the folder %s: %w", p.opts.Dir, err)
	}
	if name := filepath.Join(p.root, "go.work"); exists(name) {
		if p.work, err = p.openWorkspace(name); err != nil {
			return err
		}
		p.modules = slices.DeleteFunc(slices.Clone(p.work.members), (*module).isSDK)
		if p.work.has(p.root) || !exists(filepath.Join(p.root, "go.mod")) {
			if len(p.modules) == 0 {
				return fmt.Errorf("%s lists no module to migrate. Add yours with \"go work use\", or name its folder", p.display(name))
			}
			return nil
		}
	}

	m, err := p.openModule(p.root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return p.noModuleError()
	case err != nil:
		return err
	case m.isSDK():
		return fmt.Errorf("%s holds the SDK %s itself. Name the folder of a program that uses it", p.root, m.path())
	}
	p.modules = append(p.modules, m)
	if name := enclosingWorkspace(ctx, p.root); p.work == nil && name != "" {
		work, err := p.openWorkspace(name)
		if err != nil {
			return err
		}
		if work.has(p.root) {
			p.work = work
		}
	}
	return nil
}

func (p *Plan) noModuleError() error {
	for dir := p.root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "go.mod")) {
			return fmt.Errorf("%s has no go.mod. It is part of the module in %s, so name that folder", p.root, dir)
		}
	}
	return fmt.Errorf("%s has no go.mod or go.work. Name the folder that holds your program's go.mod", p.root)
}

// enclosingWorkspace returns the go.work that the go command uses in dir, or "".
func enclosingWorkspace(ctx context.Context, dir string) string {
	name, _ := gocmd.Go{Dir: dir}.Workspace(ctx) // a go command that does not run is reported by the steps that need it
	return name
}

func (p *Plan) openWorkspace(name string) (*workspace, error) {
	file, err := readChange(name)
	if err != nil {
		return nil, err
	}
	syntax, err := modfile.ParseWork(p.display(name), file.old, nil)
	if err != nil {
		return nil, err
	}
	w := &workspace{file: file, syntax: syntax, supplies: map[string]gomodule.Version{}}
	for _, r := range syntax.Replace {
		to := r.New
		if to.Version == "" {
			to.Path = w.abs(to.Path)
		}
		w.supplies[r.Old.Path] = to
	}
	for _, use := range syntax.Use {
		root, err := filepath.EvalSymlinks(w.abs(use.Path))
		var m *module
		if err == nil {
			m, err = p.openModule(root)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: cannot read the module in %s: %w", p.display(name), use.Syntax.Start.Line, use.Path, err)
		}
		if !w.has(root) {
			w.members = append(w.members, m)
			w.supplies[m.path()] = gomodule.Version{Path: root}
		}
	}
	return w, nil
}

func (w *workspace) abs(dir string) string {
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(filepath.Dir(w.file.path), dir)
}

func (w *workspace) has(root string) bool {
	return slices.ContainsFunc(w.members, func(m *module) bool { return m.root == root })
}

// supplied returns the modules that m gets from its workspace, if it is in one.
func (p *Plan) supplied(m *module) map[string]gomodule.Version {
	if p.work == nil || !p.work.has(m.root) {
		return nil
	}
	return p.work.supplies
}

func (p *Plan) lacksLazySource(m *module) bool {
	// A member does not count: the go command still looks up the version that other members require of it.
	replaced := p.supplied(m) != nil &&
		slices.ContainsFunc(p.work.syntax.Replace, func(r *modfile.Replace) bool { return r.Old.Path == gomod.SDK })
	return !p.reverse && m.affected && !m.mod.HasSDKSource() && !replaced
}

// updateWorkspace raises the go line of go.work, which the go command refuses to find below a member's.
func (p *Plan) updateWorkspace() error {
	w := p.work
	if w == nil {
		return nil
	}
	if vendor := w.abs("vendor"); exists(filepath.Join(vendor, "modules.txt")) {
		p.notef("The folder %s was not changed. Run \"go work vendor\" to update it.", p.display(vendor))
	}
	old := "1.18" // what a go.work without the line means
	if w.syntax.Go != nil {
		old = w.syntax.Go.Version
	}
	needed := old
	for _, m := range p.modules {
		if w.has(m.root) && m.mod.Go != nil && version.Compare("go"+m.mod.Go.Version, "go"+needed) > 0 {
			needed = m.mod.Go.Version
		}
	}
	if needed == old {
		return nil
	}
	if err := w.syntax.AddGoStmt(needed); err != nil {
		return err
	}
	if t := w.syntax.Toolchain; t != nil && version.IsValid(t.Name) && version.Compare(t.Name, "go"+needed) <= 0 {
		w.syntax.DropToolchainStmt() // as the go command does
	}
	w.syntax.Cleanup()
	w.file.set(modfile.Format(w.syntax.Syntax))
	p.Raised = append(p.Raised, Raise{p.display(w.file.path), "go", old, needed})
	return nil
}
