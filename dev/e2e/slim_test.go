package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
)

// TestSlimBuildUnderPulumi switches the guestbook between the two builds, and edits it under each.
func TestSlimBuildUnderPulumi(t *testing.T) {
	t.Parallel()
	command := lazyk8s.path(t)
	project := shell{dir: newModule(t, ".")}
	copyInto(t, project.dir, guestbookDir())
	project.run(t, "go", "mod", "edit", "-require="+lazyModule+"@v0.0.0", "-replace="+lazyModule+"="+checkout)
	cache := t.TempDir()
	project.env = []string{"LAZYK8S_CACHE=" + cache, "PATH=" + fakeCommand(t, "exit 9") + ":" + os.Getenv("PATH")} // go.mod's version wins
	ns := newNamespace(t, "slim")
	s := newStack(t, project, ns, "skipAwait=true")
	original := string(readFile(t, project.dir, "Pulumi.yaml"))

	title := "Guestbook"
	expectEditDeployed := func(newTitle string) {
		t.Helper()
		source := string(readFile(t, project.dir, "main.go"))
		writeFile(t, filepath.Join(project.dir, "main.go"), []byte(strings.Replace(source, `"`+title+`"`, `"`+newTitle+`"`, 1)))
		title = newTitle
		s.update(t)
		ns.expect(t, "configmap/guestbook-config", "{.data.TITLE}", newTitle)
	}

	project.run(t, command, "build", "--enable")
	expectSlim(t, s.up(t))
	if built, _ := filepath.Glob(filepath.Join(cache, "programs", "*", "program")); len(built) != 1 {
		t.Errorf("the cache holds the executables %v, want one", built)
	}
	expectGuestbook(t, ns, "2", password)
	expectEditDeployed("Slim")

	t.Run("the Automation API", func(t *testing.T) {
		env := map[string]string{}
		for _, setting := range s.env {
			name, value, _ := strings.Cut(setting, "=")
			env[name] = value
		}
		automated, err := auto.SelectStackLocalSource(t.Context(), "e2e", project.dir, auto.EnvVars(env))
		check(t, err)
		check(t, os.RemoveAll(filepath.Join(cache, "programs")))
		_, err = automated.Preview(t.Context(), optpreview.ExpectNoChanges())
		check(t, err)
		if _, err := os.Stat(filepath.Join(cache, "programs")); err != nil {
			t.Errorf("the preview did not build through lazyk8s: %v", err)
		}
	})

	t.Run("a compile error runs no old executable", func(t *testing.T) {
		broken := filepath.Join(project.dir, "broken.go")
		writeFile(t, broken, []byte("package main\n\nvar _ = missing\n"))
		defer func() { check(t, os.Remove(broken)) }()
		if _, err := s.try(t, "pulumi", "up", "--yes", "--skip-preview"); err == nil || !strings.Contains(err.Error(), "./broken.go:3:9: undefined: missing") {
			t.Errorf("got %v", err)
		}
		expectGuestbook(t, ns, "2", password)
	})

	project.run(t, command, "build", "--disable")
	if got := string(readFile(t, project.dir, "Pulumi.yaml")); got != original {
		t.Errorf("Pulumi.yaml is now:\n%s", got)
	}
	s.expectNoChanges(t)
	expectEditDeployed("Whole")
}
