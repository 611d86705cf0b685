package e2e

import (
	"path"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/mod/modfile"
)

// A binary is a main package that is built once, by the first test that needs it.
type binary struct {
	module, pkg string // the module's folder in the checkout, and the package in it

	once sync.Once
	err  error
}

var (
	lazyk8s    = &binary{module: ".", pkg: "./cmd/lazyk8s"}
	linked     = &binary{module: "dev", pkg: "./e2e/programs/linked"}
	unlinked   = &binary{module: "dev", pkg: "./e2e/programs/unlinked"}
	crdExample = &binary{module: ".", pkg: "./examples/crds"}
)

func (b *binary) path(t *testing.T) string {
	t.Helper()
	out := filepath.Join(scratch, "bin", path.Base(b.pkg))
	b.once.Do(func() { b.err = goBuild(t, filepath.Join(checkout, b.module), b.pkg, out) })
	check(t, b.err)
	return out
}

func goBuild(t *testing.T, dir, pkg, out string) error {
	// Debug information is most of the time that linking takes.
	_, err := shell{dir: dir}.try(t, "go", "build", "-ldflags=-s -w", "-o", out, pkg)
	return err
}

// newModule returns the folder of a module that requires what one of the checkout's modules does, apart from lazyk8s.
// With the same versions, it finds its dependencies in the build cache.
func newModule(t *testing.T, like string) string {
	t.Helper()
	mod := readGoMod(t, filepath.Join(checkout, like))
	check(t, mod.AddModuleStmt("example.com/infra"))
	check(t, mod.DropRequire(lazyModule))
	check(t, mod.DropReplace(lazyModule, ""))
	mod.Cleanup()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "go.mod"), modfile.Format(mod.Syntax))
	writeFile(t, filepath.Join(dir, "go.sum"), readFile(t, checkout, like, "go.sum"))
	return dir
}

func readGoMod(t *testing.T, dir string) *modfile.File {
	t.Helper()
	mod, err := modfile.Parse("go.mod", readFile(t, dir, "go.mod"), nil)
	check(t, err)
	return mod
}
