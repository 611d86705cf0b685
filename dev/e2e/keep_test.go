package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// expectRefused checks that an update fails with a message. It skips the preview, which would stop it too.
func (s *stack) expectRefused(t *testing.T, message string) {
	t.Helper()
	if _, err := s.try(t, "pulumi", "up", "--yes", "--skip-preview", "--non-interactive", "--color=never"); err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("want an update that fails with %q, got: %v", message, err)
	}
}

func TestConvertedAndGeneratedCodeKeepsItsObjects(t *testing.T) {
	t.Parallel()
	const definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: kites.keep.example.com}, spec: {
  group: keep.example.com, scope: Namespaced, names: {kind: Kite, plural: kites}, versions: [%s
    {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	ns := newNamespace(t, "converted")
	project := shell{dir: newModule(t, ".")}
	project.run(t, "go", "mod", "edit", "-require="+lazyModule+"@v0.0.0", "-replace="+lazyModule+"="+checkout)
	generate := func(otherVersion string) {
		writeFile(t, filepath.Join(project.dir, "crd.yaml"), fmt.Appendf(nil, definition, otherVersion))
		project.run(t, lazyk8s.path(t), "gen", "--out", "crds", "crd.yaml")
	}
	generate("{name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}},")
	ns.kubectl(t, "apply", "-f", filepath.Join(project.dir, "crd.yaml"))
	ns.kubectl(t, "wait", "--for=condition=Established", "crd/kites.keep.example.com")
	preparePrebuilt(t, project.dir)
	project.run(t, lazyk8s.path(t), "convert", filepath.Join("testdata", "referring.yaml"), "--out", ".")
	s := newStack(t, project, ns)
	deploy := func(token string) {
		check(t, goBuild(t, project.dir, ".", filepath.Join(project.dir, binaryName)))
		s.pulumi(t, "config", "set", "--secret", "siteToken", token)
		s.update(t)
	}
	deploy("first")
	workloads, kites := ns.identities(t, "deployments,statefulsets"), ns.identities(t, "kites.v1.keep.example.com")

	// The cluster gets the new CRD later, so the old version can still delete the object.
	generate("")
	source := bytes.ReplaceAll(readFile(t, project.dir, "main.go"), []byte("v1beta1"), []byte("v1"))
	writeFile(t, filepath.Join(project.dir, "main.go"), bytes.Replace(source, []byte(`"before"`), []byte(`"after"`), 1))
	deploy("second")
	ns.expect(t, "configmap/site-config", "{.data.LEVEL}", "after")
	ns.expectSecret(t, "site", "token", "second")
	ns.expectIdentities(t, "deployments,statefulsets", workloads)
	s.expectURN(t, "keep.example.com/v1:Kite::red")
	ns.expectIdentities(t, "kites.v1.keep.example.com", kites)
}

func TestInputThatWouldBeLostIsRefused(t *testing.T) {
	t.Parallel()
	const (
		kinds    = "configmaps,podtemplates"
		template = "{apiVersion: v1, kind: PodTemplate, metadata: {name: %s}, template: {spec: {%s containers: [{name: c, image: example.test/c}]}}}"
	)
	ns := newNamespace(t, "missing")
	s := newScenario(t, unlinked, "from-files", ns)
	write := func(folder, fields string) {
		writeFile(t, filepath.Join(s.dir, folder, "a.yaml"), fmt.Appendf(nil, template, folder, fields))
	}
	write("classic", "")
	write("plugin", "")
	s.update(t)
	deployed := ns.identities(t, kinds)

	for _, folder := range []string{"classic", "plugin"} {
		file := filepath.Join(s.dir, folder, "a.yaml")
		writeFile(t, file, nil)
		s.expectRefused(t, folder+"/a.yaml: the file holds no objects")
		check(t, os.Remove(file))
		s.expectRefused(t, folder+"/*.yaml: no file matches this pattern")
		write(folder, "podNetwork: Isolated,")
		s.expectRefused(t, "template.spec.podNetwork is new in Kubernetes 1.38")
		write(folder, "")
	}
	check(t, os.RemoveAll(filepath.Join(s.dir, "testdata", "umbrella", "charts")))
	s.expectRefused(t, "the chart depends on sub")
	ns.expectIdentities(t, kinds, deployed)

	check(t, os.RemoveAll(filepath.Join(s.dir, "classic")))
	check(t, os.RemoveAll(filepath.Join(s.dir, "plugin")))
	s.set(t, "allow", "true")
	s.update(t)
	ns.expectObjects(t, kinds, "ConfigMap/chart-top")
}

func TestAliasesOfThePluginsComponentsKeepTheirObjects(t *testing.T) {
	t.Parallel()
	const kinds = "configmaps,secrets,serviceaccounts"
	ns := newNamespace(t, "renamed")
	s := newScenario(t, unlinked, "renamed", ns)
	s.update(t)
	deployed := ns.identities(t, kinds)

	s.set(t, "step", "renamed")
	s.up(t)
	s.expectURN(t, "helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::new:renamed/old-top")
	ns.expectIdentities(t, kinds, deployed)

	s.set(t, "step", "release-renamed")
	s.expectRefused(t, `Set Name to the name that the release was last deployed with, such as pulumi.String("old")`)

	s.set(t, "step", "moved")
	s.update(t)
	s.expectURN(t, "App$kubernetes:yaml/v2:ConfigGroup$kubernetes:core/v1:ConfigMap::moved:renamed/group")
	s.expectNoChanges(t)
	ns.expectIdentities(t, kinds, deployed)
}
