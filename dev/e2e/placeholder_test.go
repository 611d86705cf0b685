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
			"render", "cmd/lazyk8s/testdata/program", "--stack=secure", "--config=scenario=unmarked", "--config=login=" + password,
		}, renderFlags...)...)))
		_, err := project.try(t, "kubectl", append([]string{"--kubeconfig", os.Getenv("KUBECONFIG"), "--namespace", string(ns), "apply", "--filename", file}, flags...)...)
		return err
	}
	refused := func(flags ...string) {
		t.Helper()
		if err := apply("another-one", nil, flags...); err == nil || strings.Count(err.Error(), "so do not apply it") < 2 {
			t.Errorf("kubectl apply %v gave %v", flags, err)
		}
	}
	refused()
	ns.expectObjects(t, "secrets,configmaps")

	check(t, apply(password, []string{"--show-secrets"}))
	before := ns.identities(t, "secrets,configmaps")
	refused()
	refused("--validate=false")
	refused("--server-side", "--force-conflicts")
	ns.expectIdentities(t, "secrets,configmaps", before)
	ns.expectSecret(t, "login", "password", password)
	ns.expect(t, "configmap/redis", "{.data.login}", password)
}
