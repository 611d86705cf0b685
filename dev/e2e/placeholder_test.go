package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheServerRefusesPlaceholders(t *testing.T) {
	t.Parallel()
	ns, project := newNamespace(t, "placeholders"), shell{dir: checkout}
	apply := func(password string, renderFlags []string, flags ...string) error {
		file := filepath.Join(t.TempDir(), "objects.yaml")
		writeFile(t, file, []byte(project.run(t, lazyk8s.path(t), append([]string{
			"render", "examples/guestbook", "--config=password=" + password,
		}, renderFlags...)...)))
		_, err := project.try(t, "kubectl", append([]string{"--kubeconfig", os.Getenv("KUBECONFIG"), "--namespace", string(ns), "apply", "--filename", file}, flags...)...)
		return err
	}
	refused := func(flags ...string) {
		t.Helper()
		if err := apply("another-one", nil, flags...); err == nil || !strings.Contains(err.Error(), "so do not apply it") {
			t.Errorf("kubectl apply %v gave %v", flags, err)
		}
	}
	refused()
	ns.expectObjects(t, "secrets")

	check(t, apply(password, []string{"--show-secrets"}))
	before := ns.identities(t, "secrets")
	refused()
	refused("--validate=false")
	refused("--server-side", "--force-conflicts")
	ns.expectIdentities(t, "secrets", before)
	ns.expectSecret(t, "guestbook-secret", "REDIS_PASSWORD", password)
}
