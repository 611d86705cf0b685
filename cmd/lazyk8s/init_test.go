package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

func TestInitWritesAProjectThatRuns(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Bob's Shop")
	r := lazyk8s(t.Context(), "", "init", dir, "--replace", "../..")
	r.expect(t, 0, "go.sum\n", `/Bob'\''s Shop'`+"\n")
	r.expect(t, 0, "lazyk8s-run\n", "pulumi login")
	r.expect(t, 0, "Pulumi.dev.yaml\n", "pulumi stack init dev")
	for _, args := range [][]string{{"mod", "tidy", "-diff"}, {"test", "-vet=off", "."}} {
		if out, err := (gocmd.Go{Dir: dir}).Output(t.Context(), args...); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	}
	lazyk8s(t.Context(), "", "render", dir).expect(t, 0, "replicas: 1\n", "")
	lazyk8s(t.Context(), "", "build", "--disable", dir).expect(t, 0, "", "itself again.")
}

func TestInitLeavesAnEnclosingModuleAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	const module = "module example.com/repo\n"
	write(t, "go.mod", module)
	lazyk8s(t.Context(), "", "init", "apps/web", "--replace", ".").expect(t, 1, "", "leave the flag out")
	lazyk8s(t.Context(), "", "init", "apps/web").expect(t, 0, "main.go\n", "go mod tidy")
	text, err := os.ReadFile("go.mod")
	if _, nested := os.Stat("apps/web/go.mod"); err != nil || string(text) != module || nested == nil {
		t.Errorf("go.mod is now %q (%v), or the project has one of its own", text, err)
	}
}

func TestInitOverwritesNothing(t *testing.T) {
	for _, name := range []string{"main.go", "other.go", "Pulumi.yml", "Pulumi.dev.yaml", "lazyk8s-run", "go.sum"} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, name), "mine")
		lazyk8s(t.Context(), "", "init", dir, "--replace", "../..").expect(t, 1, "", "already has "+name)
		lazyk8s(t.Context(), "", "init", filepath.Join(dir, name)).expect(t, 1, "", "is a file")
		if files, _ := os.ReadDir(dir); len(files) != 1 {
			t.Errorf("beside %s, the folder has %v", name, files)
		}
	}
	dir := filepath.Join(t.TempDir(), "new")
	lazyk8s(t.Context(), "", "init", dir).expect(t, 1, "", "--replace PATH")
	if _, err := os.Stat(dir); err == nil {
		t.Error("a failure left the folder behind")
	}
}
