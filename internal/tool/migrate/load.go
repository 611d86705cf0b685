package migrate

import (
	"context"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

// list asks the go command for the files and imports of packages. It compiles nothing and writes nothing in the module.
func (p *Plan) list(ctx context.Context, tests bool, pattern string) ([]*packages.Package, error) {
	mod := "-mod=readonly"
	if p.vendored() {
		mod = "-mod=vendor"
	}
	return packages.Load(&packages.Config{
		Context:    ctx,
		Mode:       packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
		Dir:        p.root,
		Tests:      tests,
		BuildFlags: []string{mod},
		// In a workspace the go command may write go.work.sum.
		Env: append(os.Environ(), "GOWORK=off", "GOPACKAGESDRIVER=off", "PWD="+p.root),
	}, pattern)
}

// exportedNames reads the names of a package from its source.
func (p *Plan) exportedNames(ctx context.Context, importPath string) (nameSet, error) {
	if names, ok := p.exports[importPath]; ok {
		return names, nil
	}
	pkgs, err := p.list(ctx, false, importPath)
	if err != nil {
		return nil, err
	}
	if len(pkgs) != 1 || len(pkgs[0].GoFiles) == 0 {
		return nil, fmt.Errorf("the source of %s is not available", importPath)
	}
	names := nameSet{}
	for _, name := range pkgs[0].GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		names.addDeclared(file)
	}
	p.exports[importPath] = names
	return names, nil
}

func inMainModule(pkg *packages.Package) bool { return pkg.Module != nil && pkg.Module.Main }

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
