package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestDiffForeseesALostObject checks diff's warning about a changed URN, and its advice, against Pulumi itself.
func TestDiffForeseesALostObject(t *testing.T) {
	t.Parallel()
	ns := newNamespace(t, "diff")
	project := shell{dir: newModule(t, "."), env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}}
	project.run(t, "go", "mod", "edit", "-require="+lazyModule+"@v0.0.0", "-replace="+lazyModule+"="+checkout)
	copyInto(t, project.dir, filepath.Join(checkout, "cmd", "lazyk8s", "testdata", "diff"))
	preparePrebuilt(t, project.dir)
	writeFile(t, filepath.Join(project.dir, ".gitignore"), []byte(binaryName+"\n"))
	writeFile(t, filepath.Join(project.dir, "namespace.yaml"), []byte("{apiVersion: v1, kind: Namespace, metadata: {name: diff-manifest}}"))
	project.run(t, lazyk8s.path(t), "build", "-o", binaryName)
	s := newStack(t, project, ns)

	edit := func(fields string) {
		writeFile(t, filepath.Join(project.dir, "maps.json"), []byte(`[{"Name": "settings", `+fields+`}]`))
	}
	commit := func() {
		project.run(t, "git", "add", "--all")
		project.run(t, "git", "-c", "user.name=e2e", "-c", "user.email=e2e@example.com", "commit", "--message=Deploy")
	}
	expectDiff := func(want string) {
		t.Helper()
		if got := project.run(t, lazyk8s.path(t), "diff", "--base=HEAD", "--stack=e2e", "--exit-code=false"); !strings.Contains(got, want) {
			t.Errorf("diff printed\n%swant %q in it", got, want)
		}
	}
	project.run(t, "git", "init")
	edit(`"Resource": "first"`)
	commit()
	s.update(t)
	deployed := ns.identities(t, "configmaps")

	edit(`"Resource": "second", "Alias": "first"`)
	expectDiff("no changes, 2 unchanged.")
	s.update(t)
	ns.expectIdentities(t, "configmaps", deployed)

	edit(`"Resource": "second"`)
	commit()
	edit(`"Resource": "third"`)
	expectDiff(`pulumi.Alias{Name: pulumi.String("second")}`)
	// A newer provider refuses to create an object that exists. An older one goes on, and deletes it.
	if _, err := s.try(t, "pulumi", "up", "--yes", "--skip-preview", "--non-interactive"); err == nil {
		ns.expectObjects(t, "configmaps")
	} else if !strings.Contains(err.Error(), "already exists") {
		t.Error(err)
	}
}
