package migrate

import (
	"context"
	"fmt"
	"go/parser"
	"go/token"

	"golang.org/x/tools/go/packages"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

// An exportCache reads the names that packages declare, from the source that a module uses before the migration.
type exportCache struct {
	module *module
	known  map[string]nameSet
}

func newExportCache(m *module) *exportCache { return &exportCache{m, map[string]nameSet{}} }

func (c *exportCache) names(ctx context.Context, importPath string) (nameSet, error) {
	if names, ok := c.known[importPath]; ok {
		return names, nil
	}
	draft := &gomod.Draft{Dir: c.module.root, Mod: c.module.goMod.old, Sum: c.module.goSum.old}
	config := packages.Config{Mode: packages.NeedFiles}
	if c.module.vendored() {
		config.BuildFlags = []string{"-mod=vendor"}
	}
	pkgs, err := load(ctx, draft, config, importPath)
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
	c.known[importPath] = names
	return names, nil
}
