package e2e

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
)

// TestStateSurvivesMigration takes one stack from the official SDK to ours and back.
func TestStateSurvivesMigration(t *testing.T) {
	t.Parallel()
	const kinds = "deployments,secrets,configmaps,serviceaccounts,roles,gadgets"
	ns := newNamespace(t, "parity")
	ns.kubectl(t, "create", "configmap", "existing")
	ns.kubectl(t, "create", "serviceaccount", "existing")
	ns.kubectl(t, "create", "secret", "generic", "existing", "--from-literal=key=value")

	project := shell{dir: newModule(t, "dev")}
	copyInto(t, project.dir, filepath.Join("programs", "testdata", "official"))
	preparePrebuilt(t, project.dir)
	original := readFile(t, project.dir, "main.go")
	build := func(want, unwanted string) {
		t.Helper()
		if imports := project.run(t, "go", "list", "-deps", "."); !strings.Contains(imports, want) || strings.Contains(imports, unwanted) {
			t.Fatalf("the program should link %s and not %s", want, unwanted)
		}
		check(t, goBuild(t, project.dir, ".", filepath.Join(project.dir, binaryName)))
	}
	build(officialModule, lazyModule)
	s := newStack(t, project, ns, "revision=1")
	s.update(t)

	// Tidying would lower versions that the checkout's build cache has.
	project.run(t, lazyk8s.path(t), "migrate", "--no-tidy", "--replace", checkout)
	build(lazyModule, officialModule)
	s.expectNoChanges(t)

	deployed := ns.identities(t, "deployments,serviceaccounts,roles,gadgets")
	s.set(t, "revision", "2")
	s.update(t)
	ns.expect(t, "deployment/web", "{.metadata.annotations.revision}", "2")
	ns.expect(t, "configmap/chart-v3", "{.data.audience}", "2")
	ns.expectIdentities(t, "deployments,serviceaccounts,roles,gadgets", deployed)
	s.expectEncrypted(t, password)
	updated := ns.identities(t, kinds)

	project.run(t, lazyk8s.path(t), "migrate", "--no-tidy", "--reverse")
	if reversed := readFile(t, project.dir, "main.go"); !bytes.Equal(reversed, original) {
		t.Errorf("the program came back changed:\n%s", reversed)
	}
	build(officialModule, lazyModule)
	s.expectNoChanges(t)
	ns.expectIdentities(t, kinds, updated)
}
