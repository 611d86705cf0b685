package crd

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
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

func TestAVersionThatLeavesTheCRDKeepsItsAlias(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/m\n"), 0o600))
	generate := func(versions ...string) []atomicfs.Change {
		text := "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, " +
			"spec: {group: toys.example.com, scope: Cluster, names: {kind: Top}, versions: [{served: true, name: " + strings.Join(versions, "}, {served: true, name: ") + "}]}}"
		objects, err := manifest.Decode("crd.yaml", []byte(text), manifest.Options{})
		check(t, err)
		plan, err := Generate(objects, dir)
		check(t, err)
		check(t, atomicfs.Apply(t.Context(), plan.Changes))
		return plan.Changes
	}
	generate("v1alpha1")
	generate("v1beta1")
	generate("v1")
	for file, kind := range map[string]string{"toys.example.com/v1/module.gen.go": "Top", "toys.example.com/v1/patch/module.gen.go": "TopPatch"} {
		text, err := os.ReadFile(filepath.Join(dir, file))
		check(t, err)
		for _, version := range []string{"v1alpha1", "v1beta1"} {
			if alias := `"kubernetes:toys.example.com/` + version + ":" + kind + `",`; strings.Count(string(text), alias) != 1 {
				t.Errorf("%s should have the alias %s once", file, alias)
			}
		}
	}
	if changes := generate("v1"); len(changes) > 0 {
		t.Errorf("a second run changes %s", changes[0].Path)
	}
}

// An import that an older SDK lacks would hide the error that says what to do.
func TestOnlyPackagesWithOpenObjectsNeedFormat2(t *testing.T) {
	for file, format := range map[string]string{"testdata/drum.yaml": "impl.Format2If", "../../../../examples/crds/crontab.yaml": "impl.Format1If"} {
		for name, text := range emitted(t, read(t, file)) {
			if strings.HasSuffix(name, "module.gen.go") && !strings.Contains(string(text), format) {
				t.Errorf("%s of %s does not name %s", name, file, format)
			}
			if strings.Contains(string(text), "/kubernetes/impl/") {
				t.Errorf("%s of %s imports a package below impl", name, file)
			}
		}
	}
}
