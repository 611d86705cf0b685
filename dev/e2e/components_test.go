package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestComponents(t *testing.T) {
	t.Parallel()
	const generic, kinds = ":*kubernetes.GenericResource", "configmaps,serviceaccounts,roles"
	ns, inner := newNamespace(t, "components"), namespace("bundle-inner")
	s := newScenario(t, unlinked, "components", ns)
	s.up(t)

	ns.expectObjects(t, kinds, "ConfigMap/group", "ConfigMap/group-v2", "ConfigMap/chart-v3", "ConfigMap/chart-v4", "ConfigMap/release",
		"ServiceAccount/transformed", "ServiceAccount/kustomized-account", "Role/from-file")
	for _, name := range []string{"chart-v4", "release"} {
		ns.expect(t, "configmap/"+name, "{.data.greeting} {.data.audience}", "inline from-file")
	}
	ns.expect(t, "configmap/chart-v3", "{.data.greeting}", password)
	inner.expect(t, "widget/small", "{.spec.size}", "1")
	inner.expectSecret(t, "login", "password", "written-in-a-manifest")
	s.expectEncrypted(t, password)
	s.expectEncrypted(t, "written-in-a-manifest")
	got := s.outputs(t)
	got.expect(t, "group", "[group"+generic+"]")
	got.expect(t, "chart-v4", "[chart-v4"+generic+"]")

	// Importing the groups changes the children's types, and nothing in the cluster.
	s.use(t, linked)
	s.set(t, "lookUp", "true")
	s.pulumi(t, "up", "--yes", "--skip-preview", "--expect-no-changes")
	got = s.outputs(t)
	got.expect(t, "group", "[group:*v1.ConfigMap]")
	got.expect(t, "file-v2", "[from-file"+generic+" from-file:*v1.Secret]")
	got.expect(t, "group-v2-greeting", "v2")
	got.expect(t, "chart-v3-greeting", "[secret]")
	got.expect(t, "chart-v4-greeting", "inline")
	got.expect(t, "account-uid", ns.get(t, "serviceaccount/kustomized-account", "{.metadata.uid}"))

	t.Run("removing a patch leaves its object", func(t *testing.T) {
		const spec = "{.spec.size} {.spec.colour}"
		patch := newScenario(t, unlinked, "patch-widget", ns)
		patch.update(t)
		inner.expect(t, "widget/small", spec, "1 red")
		patch.destroy(t)
		inner.expect(t, "widget/small", spec, "1 ")
	})

	// A deleted Namespace would never go away.
	s.pulumi(t, "state", "delete", "--yes", "--target-dependents",
		"urn:pulumi:e2e::e2e::kubernetes:yaml:ConfigFile$kubernetes:core/v1:Namespace::bundle-inner")
	s.destroy(t)
	ns.expectObjects(t, kinds)
}

func TestIngressNginx(t *testing.T) {
	t.Parallel()
	file := filepath.Join(checkout, "..", "shared", "manifests", "ingress-nginx.yaml")
	if _, err := os.Stat(file); err != nil {
		t.Skip("this public file is kept outside the repository")
	}
	s := newScenario(t, unlinked, "file", "default", "file="+file)
	s.update(t)
	s.expectNoChanges(t)
	namespace("ingress-nginx").expectObjects(t, "deployments,jobs",
		"Deployment/ingress-nginx-controller", "Job/ingress-nginx-admission-create", "Job/ingress-nginx-admission-patch")
	children := 0
	for _, r := range s.resources(t) {
		if strings.HasSuffix(string(r.Parent), "ConfigFile::file") {
			children++
		}
	}
	if children != 19 {
		t.Errorf("the state holds %d children, want 19", children)
	}
}
