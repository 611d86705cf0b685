package e2e

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestConvertAdoptsLiveObjects goes the way that docs/convert.md describes, from an empty folder.
func TestConvertAdoptsLiveObjects(t *testing.T) {
	t.Parallel()
	const (
		kinds  = "serviceaccounts,configmaps,secrets,services,deployments,jobs,heirlooms"
		crd    = "crd/heirlooms.adopt.example.com"
		secret = "adopted-secret-value"
	)
	ns := newNamespace(t, "adopt")
	ns.kubectl(t, "apply", "-f", filepath.Join("testdata", "adopt-crd.yaml"))
	ns.kubectl(t, "wait", "--for=condition=Established", crd)
	ns.kubectl(t, "apply", "-f", filepath.Join("testdata", "adopt.yaml"))
	before := ns.identities(t, kinds)
	const assigned = "{.spec.clusterIP} {.spec.ports[0].nodePort}"
	addresses := ns.get(t, "service/web", assigned)

	exported, project := t.TempDir(), shell{dir: t.TempDir()}
	writeFile(t, filepath.Join(exported, "objects.yaml"), []byte(ns.kubectl(t, "get", kinds, "-o", "yaml", "--show-managed-fields")))
	writeFile(t, filepath.Join(exported, "cluster.yaml"), []byte(ns.kubectl(t, "get", crd, "namespace/"+string(ns), "-o", "yaml")))
	project.run(t, lazyk8s.path(t), "convert", exported, "--import", "--out", ".", "--replace", checkout)
	source := readFile(t, project.dir, "main.go")
	if imports := bytes.Count(source, []byte("pulumi.Import(")); imports != 9 || !bytes.Contains(source, []byte("adoptv1.NewHeirloom(")) {
		t.Fatalf("want 9 typed objects to import:\n%s", source)
	}

	// The pinned language host would build the program with flags of its own, which share no cache.
	check(t, goBuild(t, project.dir, ".", filepath.Join(project.dir, binaryName)))
	s := newStack(t, project, "default")
	for _, command := range regexp.MustCompile(`kubectl get secret .*`).FindAll(source, -1) {
		s.run(t, "sh", "-c", string(command))
	}
	printed := s.up(t)
	if !strings.Contains(printed, "9 imported") || strings.Contains(printed, "replace") {
		t.Errorf("want 9 imports and no replacement:\n%s", printed)
	}
	s.expectNoChanges(t)
	s.pulumi(t, "preview", "--refresh", "--diff", "--expect-no-changes")

	ns.expectIdentities(t, kinds, before)
	ns.expect(t, "service/web", assigned, addresses)
	ns.expect(t, "deployment/web", "{.spec.template.spec.containers[0].resources.limits.cpu}", "500m")
	ns.expectSecret(t, "db", `db\.password`, secret)
	s.expectEncrypted(t, secret)
}
