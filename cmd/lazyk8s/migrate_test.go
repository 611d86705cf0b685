package main

import (
	"bytes"
	"os"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

const migrateProgram = `package main

import (
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
)

func main() {}
`

// enterMigrateModule makes a program on a stub of the official SDK the working directory.
func enterMigrateModule(t *testing.T, program string) {
	dir := t.TempDir()
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"app/main.go": program,
		"app/go.mod": "module example.com/app\n\ngo 1.24\n\nrequire github.com/pulumi/pulumi-kubernetes/sdk/v4 v4.34.2\n\n" +
			"replace github.com/pulumi/pulumi-kubernetes/sdk/v4 => ../official\n",
		"official/go.mod":                        "module github.com/pulumi/pulumi-kubernetes/sdk/v4\n",
		"official/go/kubernetes/apps/v1/apps.go": "package v1\n",
		"official/go/kubernetes/utilities/u.go":  "package utilities\n",
		"lazy/go.mod":                            "module github.com/lazyk8s/lazyk8s\n",
		"lazy/apps/v1/apps.go":                   "package v1\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOFLAGS", "-mod=mod")
}

func wantMigrate(t *testing.T, args string, code int, messages ...string) (stdout string) {
	t.Helper()
	var out, log bytes.Buffer
	if got := run(t.Context(), strings.Fields("migrate "+args), strings.NewReader(""), &out, &log); got != code {
		t.Errorf("migrate %s: exit code %d, want %d\n%s", args, got, code, &log)
	}
	for _, message := range messages {
		if !strings.Contains(log.String(), message) {
			t.Errorf("migrate %s: no %q in\n%s", args, message, &log)
		}
	}
	return out.String()
}

func TestMigrateThereAndBack(t *testing.T) {
	enterMigrateModule(t, migrateProgram)
	diff := wantMigrate(t, "app --dry-run", 0, "Files to change: 2.", "--replace PATH")
	if !strings.HasPrefix(diff, "--- a/main.go\n") || !strings.Contains(diff, "+\t_ \"github.com/lazyk8s/lazyk8s/apps/v1\"\n") {
		t.Errorf("diff:\n%s", diff)
	}
	wantMigrate(t, "app", 1, "Files changed: 2.", "--replace PATH")
	wantMigrate(t, "app --replace lazy", 0, "go mod tidy", "Files changed: 1.")
	wantMigrate(t, "app --replace lazy", 0, "Files changed: 0.")
	wantMigrate(t, "app --reverse", 0, "Files changed: 2.")
	if got, err := os.ReadFile("app/main.go"); err != nil || string(got) != migrateProgram {
		t.Errorf("main.go = %s, %v", got, err)
	}
}

func TestMigrateReportsFindingsWhenTidyFails(t *testing.T) {
	program := strings.Replace(migrateProgram, "\n)", `
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
)`, 1)
	enterMigrateModule(t, program)
	wantMigrate(t, "app --replace lazy", 1, `the code is migrated, but "go mod tidy" failed`, "main.go:5: lazyk8s leaves out")
	enterMigrateModule(t, program)
	wantMigrate(t, "app --replace lazy --no-tidy", 0, "Findings: 1.")
}

func TestMigrateRefusals(t *testing.T) {
	enterMigrateModule(t, migrateProgram)
	wantMigrate(t, "", 1, "nothing was changed", "has no go.mod")
	wantMigrate(t, "official/go", 1, "name its root")
	wantMigrate(t, "lazy", 1, "itself")
	wantMigrate(t, "app lazy", 1, "at most 1")
	wantMigrate(t, "app --replace official", 1, "not a checkout of lazyk8s")
	wantMigrate(t, "app --replace lazy --reverse", 1, "[replace reverse]")
}

func TestDownloadableVersion(t *testing.T) {
	for want, main := range map[string]debug.Module{
		"v0.3.0": {Version: "v0.3.0", Sum: "h1:abc"},
		"":       {Version: "v0.0.0-20260101000000-0123456789ab"},
	} {
		if got := downloadableVersion(&debug.BuildInfo{Main: main}, true); got != want {
			t.Errorf("version of %v = %q, want %q", main, got, want)
		}
	}
}
