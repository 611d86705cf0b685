package crd

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestImportPathBesideALinkedWorkingDirectory(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows takes the parent from the path's text")
	}
	root, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	check(t, os.WriteFile(filepath.Join(root, "go.mod"), []byte("module example.com/shop\n"), 0o644))
	check(t, os.Mkdir(filepath.Join(root, "manifests"), 0o755))
	check(t, os.Symlink(filepath.Join(root, "manifests"), link))
	t.Chdir(link)
	if got, err := importPath("../crds"); got != "example.com/shop/crds" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}
