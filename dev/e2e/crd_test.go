package e2e

import (
	"path/filepath"
	"testing"
)

func TestTypedCustomResources(t *testing.T) {
	t.Parallel()
	ns := newNamespace(t, "crontabs")
	s := newScenario(t, unlinked, "crontab", ns, "file=crontab.yaml")
	writeFile(t, filepath.Join(s.dir, "crontab.yaml"), readFile(t, checkout, "examples", "crds", "crontab.yaml"))
	s.up(t)
	untyped := ns.identities(t, "crontabs")

	s.use(t, crdExample)
	s.expectNoChanges(t)
	s.update(t)
	ns.expectIdentities(t, "crontabs", untyped)

	ns.kubectl(t, "patch", "crontab/backup", "--subresource=status", "--type=merge", `--patch={"status":{"lastRun":"today"}}`)
	typed := newScenario(t, linked, "typed-crontabs", ns)
	typed.update(t)
	got := typed.outputs(t)
	got.expect(t, "lastRun", "today")
	got.expect(t, "defaultedReplicas", 1.0)
	got.expect(t, "port", 8080.0)
	got.expect(t, "childSchedule", "@daily")
	ns.expect(t, "crontab/created", "{.spec.schedule}", "@hourly")
	ns.expect(t, "crontab/backup", "{.spec.port} {.spec.image}", "metrics restic/restic")
}
