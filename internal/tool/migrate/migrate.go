// Package migrate moves a Go module from the official Pulumi Kubernetes SDK to lazyk8s, or back.
//
// [Prepare] works out every change in memory. The rewriting needs only syntax, so it covers files
// behind build tags and modules that do not compile. Types, where they can be loaded, serve only
// to find code that a person must adapt.
package migrate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Options say what to migrate, and to what.
type Options struct {
	Dir     string // the folder with go.mod; empty means the working directory
	Reverse bool   // go back to the official SDK
	Version string // the lazyk8s version to require; empty if there is none to download
	Replace string // a checkout of lazyk8s to name in a replace directive
}

// A Finding is a place that needs a person.
type Finding struct {
	File    string // starts with Options.Dir
	Line    int
	Message string
}

// String returns "file:line: message".
func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message) }

// A Plan is a migration that is ready to be written.
type Plan struct {
	// Findings are sorted. Their lines are those of the files on disk: Apply updates them.
	Findings []Finding
	// Notes tell what was left alone or could not be checked, and what to do next.
	Notes []string

	direction
	dir, root string // the module's folder as given, and its real path
	mod       *goMod
	files     []*goFile
	exports   map[string]nameSet
	changes   []change
}

type change struct {
	rel      string
	old, new []byte
}

// Prepare plans a migration and writes nothing. Its error names every file that cannot be parsed or rewritten.
func Prepare(ctx context.Context, opts Options) (*Plan, error) {
	p := &Plan{direction: toLazy, dir: cmp.Or(opts.Dir, "."), exports: map[string]nameSet{}}
	version := cmp.Or(opts.Version, unpublished)
	if opts.Reverse {
		p.direction, version = toOfficial, officialVersion
	}
	if err := p.openModule(); err != nil {
		return nil, err
	}
	if opts.Replace != "" {
		if err := p.mod.replaceLazy(p.root, opts.Replace); err != nil {
			return nil, err
		}
	}
	if err := p.scan(ctx, p.mod.Ignore); err != nil {
		return nil, err
	}
	if err := p.rewriteFiles(ctx); err != nil {
		return nil, err
	}
	if err := p.rewriteGoMod(ctx, version); err != nil {
		return nil, err
	}
	p.sortFindings()
	return p, ctx.Err()
}

func (p *Plan) openModule() (err error) {
	if p.root, err = realPath(p.dir); err != nil {
		return err
	}
	p.mod, err = readGoMod(p.display("go.mod"))
	if errors.Is(err, fs.ErrNotExist) {
		for dir := p.root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if exists(filepath.Join(dir, "go.mod")) {
				return fmt.Errorf("%s has no go.mod; to migrate the whole module around it, name its root, %s", p.root, dir)
			}
		}
		return fmt.Errorf("%s has no go.mod; name the root of a Go module", p.root)
	}
	if err != nil {
		return err
	}
	if name := p.mod.Module.Mod.Path; name == lazyModule || name == officialModule {
		return fmt.Errorf("%s is the SDK %s itself; name the module of a program that uses it", p.root, name)
	}
	return nil
}

func (p *Plan) rewriteFiles(ctx context.Context) error {
	var failures []error
	var generated []string
	for _, f := range p.files {
		if f.old == nil {
			continue
		}
		r := &rewriter{
			source: f.old, direction: p.direction, module: p.mod.Module.Mod.Path, declared: f.declared,
			exports: func(importPath string) (nameSet, error) { return p.exportedNames(ctx, importPath) },
		}
		var err error
		if f.new, err = r.rewrite(); err != nil {
			failures = append(failures, err)
			continue
		}
		p.Findings = append(p.Findings, r.findings...)
		if f.changed() {
			p.changes = append(p.changes, change{f.rel, f.old.text, f.new.text})
			if ast.IsGenerated(f.old.syntax) {
				generated = append(generated, f.old.name)
			}
		}
	}
	if len(generated) > 0 {
		p.notef("generated files change (%d, the first is %s); migrate again whenever you regenerate them", len(generated), generated[0])
	}
	return errors.Join(failures...)
}

func (p *Plan) rewriteGoMod(ctx context.Context, version string) error {
	imported := func(module string) bool {
		return slices.ContainsFunc(p.files, func(f *goFile) bool { return f.new != nil && f.new.importsFrom(module) })
	}
	keep := true
	if len(p.changes) > 0 {
		// A library's version of the SDK is kept too, or it could fall to the oldest that the library allows.
		keep = p.checkTypes(ctx) || imported(p.from)
		if old := p.mod.requirement(officialModule); !p.reverse && old != nil && old.Mod.Version != officialVersion {
			p.notef("the module used the official SDK %s and lazyk8s matches %s, so this also changes the provider's version; "+
				"read the next preview with care", old.Mod.Version, officialVersion)
		}
	}
	if imported(p.to) {
		if err := p.mod.switchSDK(p.direction, version, keep); err != nil {
			return err
		}
	}
	if text := p.mod.newText(); !bytes.Equal(text, p.mod.text) {
		p.changes = append(p.changes, change{"go.mod", p.mod.text, text})
	}
	if len(p.changes) > 0 && p.vendored() {
		p.notef("%s was left alone; run \"go mod vendor\" after the migration", p.display("vendor"))
	}
	return nil
}

func (p *Plan) sortFindings() {
	slices.SortFunc(p.Findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Message, b.Message))
	})
	p.Findings = slices.Compact(p.Findings)
}

func (p *Plan) notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}
