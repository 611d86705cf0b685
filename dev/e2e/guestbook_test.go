package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

const guestbookKinds = "deployments,services,configmaps,secrets"

func guestbookDir() string { return filepath.Join(checkout, "examples", "guestbook") }

func expectGuestbook(t *testing.T, ns namespace, replicas, password string) {
	t.Helper()
	ns.expectObjects(t, guestbookKinds, "Deployment/frontend", "Deployment/redis", "Service/frontend", "Service/redis",
		"ConfigMap/guestbook-config", "Secret/guestbook-secret")
	ns.expect(t, "deployment/frontend", "{.spec.replicas}", replicas)
	ns.expectSecret(t, "guestbook-secret", "REDIS_PASSWORD", password)
	for _, name := range []string{"frontend", "redis"} {
		ns.expect(t, "service/"+name, "{.spec.selector}", ns.get(t, "deployment/"+name, "{.spec.selector.matchLabels}"))
	}
}

// TestGuestbook takes the example through its life with plain Pulumi commands, which compile it each time.
func TestGuestbook(t *testing.T) {
	t.Parallel()
	// Pulumi writes the stack's settings beside the program, so it gets a copy.
	project := shell{dir: newModule(t, ".")}
	copyInto(t, project.dir, guestbookDir())
	project.run(t, "go", "mod", "edit", "-require="+lazyModule+"@v0.0.0", "-replace="+lazyModule+"="+checkout)
	ns := newNamespace(t, "guestbook")
	s := newStack(t, project, ns, "skipAwait=true", "replicas=2")

	if out := s.up(t); strings.Contains(out, password) {
		t.Errorf("pulumi up shows the password:\n%s", out)
	}
	expectGuestbook(t, ns, "2", password)
	s.expectNoChanges(t)
	deployed := ns.identities(t, guestbookKinds)

	t.Run("another stack gets and patches", func(t *testing.T) {
		const patched = "{.metadata.annotations.patched-by} {.spec.minReadySeconds} {.spec.replicas}"
		other := newScenario(t, linked, "get-and-patch", ns)
		other.up(t)
		got := other.outputs(t)
		got.expect(t, "clusterIP", ns.get(t, "service/frontend", "{.spec.clusterIP}"))
		got.expect(t, "secretData", "[secret]")
		got.expect(t, "patchedReplicas", 2.0)
		other.expectEncrypted(t, password)
		ns.expect(t, "deployment/frontend", patched, "e2e 7 2")

		other.destroy(t)
		ns.expect(t, "deployment/frontend", patched, "  2")
		ns.expectIdentities(t, guestbookKinds, deployed)
	})

	s.set(t, "replicas", "0")
	s.update(t)
	expectGuestbook(t, ns, "0", password)
	ns.expectIdentities(t, guestbookKinds, deployed)
	s.expectEncrypted(t, password)

	s.destroy(t)
	ns.expectObjects(t, guestbookKinds)
}

func TestServerAcceptsRenderedGuestbook(t *testing.T) {
	t.Parallel()
	manifest := filepath.Join(t.TempDir(), "guestbook.yaml")
	writeFile(t, manifest, []byte(shell{}.run(t, lazyk8s.path(t), "render", guestbookDir(),
		"--show-secrets", "--config", "replicas=4", "--config", "password="+password)))

	ns := newNamespace(t, "rendered")
	ns.kubectl(t, "apply", "--validate=strict", "--warnings-as-errors", "--filename", manifest)
	expectGuestbook(t, ns, "4", password)
}
