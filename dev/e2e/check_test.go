package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each finding about the way Pulumi deploys must come true, and each remedy that it gives must work.
func TestCheckForetellsTheDeployment(t *testing.T) {
	t.Parallel()
	source, program := filepath.Join(checkout, "cmd", "lazyk8s", "testdata", "team", "web"), filepath.Join(t.TempDir(), "web")
	check(t, goBuild(t, source, ".", program))
	const deleted, waits = "[warning: deleted-together]", "[warning: service-wait]"
	for i, c := range []struct{ settings, finding, refusal string }{
		{"case=output", deleted, ""},
		{"case=named-service", deleted, ""},
		{"case=constant", "", ""},
		{"case=autonamed", "", ""},
		{"case=output kubernetes:enableConfigMapMutable=true", "", ""},
		{"case=wait", waits, ""},
		{"case=skip-await", "", ""},
		{"case=repeated", "server-side apply refuses", "duplicate entries for key"},
		{"case=patch", "refuses a Patch with no name", "metadata.name"},
		{"case=dev kubernetes:strictMode=true", "strictMode forbids", "strict mode"},
		{`case=dev pulumi:disable-default-providers=["kubernetes"]`, "disable-default-providers forbids", "disabled"},
	} {
		t.Run(c.settings, func(t *testing.T) {
			t.Parallel()
			args := []string{"check", source, "--strict", "--stack", "dev"}
			for setting := range strings.FieldsSeq(c.settings) {
				args = append(args, "--config", setting)
			}
			report, err := shell{}.try(t, lazyk8s.path(t), args...)
			if report += fmt.Sprint(err); (err == nil) != (c.finding == "") || !strings.Contains(report, c.finding) {
				t.Errorf("want a check that finds %q, got: %s", c.finding, report)
			}

			dir, ns := t.TempDir(), newNamespace(t, fmt.Sprint("check-", i))
			preparePrebuilt(t, dir)
			check(t, os.Symlink(program, filepath.Join(dir, binaryName)))
			s := newStack(t, shell{dir: dir}, ns, strings.Fields(c.settings)...)
			if c.refusal != "" {
				s.expectRefused(t, c.refusal)
				ns.expectObjects(t, "deployments")
				return
			}
			if log := s.pulumi(t, "up", "--yes", "--skip-preview"); strings.Contains(log, "Finding Pods") != (c.finding == waits) {
				t.Errorf("the deployment:\n%s", log)
			}
			before := ns.identities(t, "deployments")
			if strings.HasSuffix(c.settings, "wait") { // these cases have nothing to edit
				return
			}
			s.set(t, "edited", "true")
			s.update(t)
			if after := ns.identities(t, "deployments"); (after != before) != (c.finding == deleted) {
				t.Errorf("before the edit:\n%safter it:\n%s", before, after)
			}
		})
	}
}
