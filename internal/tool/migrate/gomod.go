package migrate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// unpublished is the version required of lazyk8s when only a replace directive can supply it.
const unpublished = "v0.0.0"

// A goMod is a parsed go.mod file.
type goMod struct {
	*modfile.File
	text   []byte
	edited bool
}

func readGoMod(name string) (*goMod, error) {
	text, err := readFile(name)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, text, nil)
	if err != nil {
		return nil, err
	}
	if file.Module == nil {
		return nil, fmt.Errorf("%s: no module directive", name)
	}
	return &goMod{File: file, text: text}, nil
}

func (m *goMod) newText() []byte {
	if !m.edited {
		return m.text
	}
	m.Cleanup()
	return withLineEndsOf(m.text, modfile.Format(m.Syntax))
}

func (m *goMod) requirement(module string) *modfile.Require {
	if i := slices.IndexFunc(m.Require, func(r *modfile.Require) bool { return r.Mod.Path == module }); i >= 0 {
		return m.Require[i]
	}
	return nil
}

func (m *goMod) replacement(module string) *modfile.Replace {
	if i := slices.IndexFunc(m.Replace, func(r *modfile.Replace) bool { return r.Old.Path == module }); i >= 0 {
		return m.Replace[i]
	}
	return nil
}

// hasLibraries reports whether the module imports from a module other than Pulumi and the two SDKs.
func (m *goMod) hasLibraries() bool {
	return slices.ContainsFunc(m.Require, func(r *modfile.Require) bool {
		return !r.Indirect && !slices.Contains([]string{pulumiModule, officialModule, lazyModule}, r.Mod.Path)
	})
}

// switchSDK requires d.to, at version unless go.mod has its own idea, and drops d.from unless keep is set.
func (m *goMod) switchSDK(d direction, version string, keep bool) error {
	keep = keep || slices.ContainsFunc(m.Tool, func(t *modfile.Tool) bool { return within(t.Path, d.from) })
	old := m.requirement(d.from)
	if m.requirement(d.to) == nil {
		m.edited = true
		if r := m.replacement(d.to); r != nil {
			version = cmp.Or(r.Old.Version, version)
		}
		if old != nil && !keep {
			// Reusing the line keeps its place and its comments.
			old.Mod.Path, old.Mod.Version = d.to, version
			copy(old.Syntax.Token[len(old.Syntax.Token)-2:], []string{d.to, version})
			return nil
		}
		m.AddNewRequire(d.to, version, false)
	}
	if old == nil || keep {
		return nil
	}
	m.edited = true
	return m.DropRequire(d.from)
}

// replaceLazy points lazyk8s at the checkout in dir. A relative dir stays relative, now to root.
func (m *goMod) replaceLazy(root, dir string) error {
	checkout, err := readGoMod(filepath.Join(dir, "go.mod"))
	if err != nil {
		return fmt.Errorf("%s is not a checkout of lazyk8s: %w", dir, err)
	}
	if name := checkout.Module.Mod.Path; name != lazyModule {
		return fmt.Errorf("%s is not a checkout of lazyk8s: it holds the module %s", dir, name)
	}
	if !filepath.IsAbs(dir) {
		if dir, err = realPath(dir); err != nil {
			return err
		}
		if rel, err := filepath.Rel(root, dir); err == nil { // else it is on another drive
			if dir = filepath.ToSlash(rel); !modfile.IsDirectoryPath(dir) {
				dir = "./" + dir
			}
		}
	}
	if r := m.replacement(lazyModule); r != nil && r.Old.Version == "" && r.New.Path == dir {
		return nil
	}
	m.edited = true
	return m.AddReplace(lazyModule, "", dir, "")
}

// lacksLazySource reports whether the go command has nowhere to get the required lazyk8s from.
func (m *goMod) lacksLazySource() bool {
	r := m.requirement(lazyModule)
	return r != nil && r.Mod.Version == unpublished && m.replacement(lazyModule) == nil
}
