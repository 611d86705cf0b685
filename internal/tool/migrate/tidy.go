package migrate

import (
	"bytes"
	"context"
	"fmt"
	"go/version"
	"maps"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

// tidy brings each go.mod and go.sum of the plan up to date with the rewritten code.
func (p *Plan) tidy(ctx context.Context) error {
	// What rises in one member can raise another that requires it. No chain is longer than the list of members.
	for range p.modules {
		settled := true
		for _, m := range p.modules {
			if !m.affected {
				continue
			}
			before := m.goMod.new
			if err := p.tidyModule(ctx, m); err != nil {
				return fmt.Errorf("%w\nFix that and run the command again, or add --no-tidy to migrate without this step", err)
			}
			settled = settled && bytes.Equal(before, m.goMod.new)
		}
		if settled {
			break
		}
	}
	return nil
}

func (p *Plan) tidyModule(ctx context.Context, m *module) error {
	// "go mod tidy" ignores go.work, so it must be told of the modules that nothing else supplies.
	draft, borrowed, err := p.draft(m, func(path string) bool {
		return m.mod.Replacement(path) == nil && !bytes.Contains(append([]byte("\n"), m.goSum.new...), []byte("\n"+path+" "))
	})
	if err != nil {
		return err
	}
	if err := draft.Tidy(ctx); err != nil {
		return err
	}
	tidied, err := gomod.Parse(m.goMod.path, draft.Mod)
	if err != nil {
		return err
	}
	for _, path := range borrowed {
		err := tidied.DropReplace(path, "")
		if err == nil && m.mod.Requirement(path) == nil {
			err = tidied.DropRequire(path)
		}
		if err != nil {
			return err
		}
	}
	m.goMod.set(tidied.Text())
	m.goSum.set(draft.Sum)
	m.mod = tidied
	return nil
}

// draft returns m as the plan would leave it. Of the modules that its workspace supplies, those that
// borrow accepts get a replace line, and are returned.
func (p *Plan) draft(m *module, borrow func(path string) bool) (draft *gomod.Draft, borrowed []string, err error) {
	mod, err := gomod.Parse(m.goMod.path, m.goMod.new)
	if err != nil {
		return nil, nil, err
	}
	supplied := p.supplied(m)
	for _, path := range slices.Sorted(maps.Keys(supplied)) {
		if path == m.path() || !borrow(path) {
			continue
		}
		if err := mod.AddReplace(path, "", supplied[path].Path, supplied[path].Version); err != nil {
			return nil, nil, err
		}
		borrowed = append(borrowed, path)
	}
	draft = &gomod.Draft{Dir: m.root, Mod: mod.Text(), Sum: m.goSum.new, Overlay: map[string][]byte{}}
	for _, c := range p.changes() {
		if c != m.goMod && c != m.goSum {
			draft.Overlay[c.path] = c.new
		}
	}
	return draft, borrowed, nil
}

// A Raise is a version in go.mod or go.work that goes up.
type Raise struct {
	File     string // starts with Options.Dir
	What     string // "go", "toolchain" or a module's path
	From, To string
}

// String returns "file: what from => to", in the notation of "go get".
func (r Raise) String() string { return fmt.Sprintf("%s: %s %s => %s", r.File, r.What, r.From, r.To) }

// raises compares two states of a go.mod: Go first, then direct requirements, then indirect ones.
func raises(name string, before, after *gomod.File) []Raise {
	var direct, indirect []Raise
	if before.Go != nil && after.Go != nil && version.Compare("go"+before.Go.Version, "go"+after.Go.Version) < 0 {
		direct = append(direct, Raise{name, "go", before.Go.Version, after.Go.Version})
	}
	if after.Toolchain != nil {
		old := "none"
		if before.Toolchain != nil {
			old = before.Toolchain.Name
		}
		if old != after.Toolchain.Name {
			direct = append(direct, Raise{name, "toolchain", old, after.Toolchain.Name})
		}
	}
	for _, r := range after.Require {
		old := before.Requirement(r.Mod.Path)
		if old == nil || semver.Compare(old.Mod.Version, r.Mod.Version) >= 0 {
			continue
		}
		if raise := (Raise{name, r.Mod.Path, old.Mod.Version, r.Mod.Version}); r.Indirect {
			indirect = append(indirect, raise)
		} else {
			direct = append(direct, raise)
		}
	}
	return append(direct, indirect...)
}
