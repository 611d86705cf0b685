package migrate

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/version"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

// checkTypes adds a finding for each type error in the migrated module. It returns the go.mod that
// the go command needed for that, or the plan's own if the check could not run.
func (p *Plan) checkTypes(ctx context.Context, m *module) *gomod.File {
	files := map[string]*goFile{}
	for _, f := range m.files {
		files[f.path] = f
	}
	roots, resolved, err := p.loadTypes(ctx, m, files)
	if err != nil {
		p.notef("The migrated code of %s could not be type-checked: %s. Run \"go vet ./...\" to see whether it compiles.",
			m.path(), firstLine(err.Error()))
		return m.mod
	}

	explained := slices.Clone(p.Findings)
	checked := map[string]bool{}
	for _, pkg := range roots {
		for _, name := range pkg.GoFiles {
			checked[name] = true
		}
		for _, e := range pkg.TypeErrors {
			at := e.Fset.PositionFor(e.Pos, false)
			f := files[at.Filename]
			if f == nil || strings.HasPrefix(e.Msg, "\t") { // a tab starts the further lines of an error
				continue
			}
			finding := Finding{p.display(f.path), moveLine(f.new, f.old, at.Line), p.explain(firstLine(e.Msg))}
			if !slices.ContainsFunc(explained, func(other Finding) bool { return other.File == finding.File && other.Line == finding.Line }) {
				p.Findings = append(p.Findings, finding)
			}
		}
	}

	var unchecked []string
	for _, f := range m.files {
		if f.changed() && !checked[f.path] {
			unchecked = append(unchecked, f.old.name)
		}
	}
	if len(unchecked) > 0 {
		p.notef("Build constraints kept these files out of the type check: %s. Run \"go vet\" with their build tags.",
			strings.Join(unchecked, ", "))
	}
	return resolved
}

// loadTypes type-checks the migrated module from source, which takes seconds where compiling would take minutes.
func (p *Plan) loadTypes(ctx context.Context, m *module, own map[string]*goFile) ([]*packages.Package, *gomod.File, error) {
	if built := version.Lang(runtime.Version()); built != "" && m.mod.Go != nil && version.Compare(version.Lang("go"+m.mod.Go.Version), built) > 0 {
		return nil, nil, fmt.Errorf("it uses Go %s, and this command was built with the older %s", m.mod.Go.Version, built)
	}
	draft, _, err := p.draft(m, func(string) bool { return true })
	if err != nil {
		return nil, nil, err
	}
	roots, err := load(ctx, draft, packages.Config{
		Mode:  packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedTypes,
		Tests: true,
		ParseFile: func(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
			file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
			if file != nil && own[name] == nil {
				dropFunctionBodies(file)
			}
			return file, err
		},
	}, "./...")
	if err != nil {
		return nil, nil, err
	}
	for pkg := range packages.Postorder(roots) {
		// A package that is missing would cause errors in code that is right.
		if i := slices.IndexFunc(pkg.Errors, func(e packages.Error) bool { return e.Kind == packages.ListError }); i >= 0 {
			return nil, nil, errors.New(pkg.Errors[i].Msg)
		}
	}
	resolved, err := gomod.Parse(m.goMod.path, draft.Mod)
	return roots, resolved, err
}

// dropFunctionBodies saves most of the time and memory that a dependency takes to check.
func dropFunctionBodies(file *ast.File) {
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
}

// load loads packages as they are in a draft. The go command may update the draft's go.mod, and nothing else.
func load(ctx context.Context, draft *gomod.Draft, config packages.Config, pattern string) (pkgs []*packages.Package, err error) {
	config.Context, config.Dir, config.Overlay = ctx, draft.Dir, draft.Overlay
	config.Env = append(draft.Env(), "GOPACKAGESDRIVER=off")
	err = draft.WithModFile(func(modFile string) error {
		config.BuildFlags = append([]string{"-mod=mod", "-modfile=" + modFile}, config.BuildFlags...)
		pkgs, err = packages.Load(&config, pattern)
		return err
	})
	return pkgs, err
}

// explain adds advice to the type errors that a migration is known to cause.
func (p *Plan) explain(message string) string {
	message = "This line does not compile: " + message + "."
	switch {
	case !p.reverse && strings.Contains(message, "AnyOutput"):
		return message + " lazyk8s returns its own kubernetes.AnyOutput. Wrap the value in pulumi.Any(x) to get a pulumi.AnyOutput."
	case strings.Contains(message, p.from):
		return message + " The other package still uses the types of " + p.from + ". Import that SDK under a second name for this value."
	}
	return message
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimRight(line, ".:;")
}
