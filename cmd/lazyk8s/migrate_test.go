package main

import (
	"bytes"
	"os"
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
		"lazy/go.mod":                            "module github.com/lazyk8s/lazyk8s\n\ngo 1.25.1\n",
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
	wantMigrate(t, "app", 1, "nothing was changed", "--replace PATH")
	wantMigrate(t, "app --replace lazy --dry-run", 0, "would be raised", "go.mod: go 1.24 => 1.25.1")
	wantMigrate(t, "app --replace lazy", 0, "have been raised", "go.mod: go 1.24 => 1.25.1", "Files changed: 2.", "lazyk8s build --enable")
	wantMigrate(t, "app --replace lazy", 0, "already uses", "Files changed: 0.")
	wantMigrate(t, "app --reverse", 0, "Files changed: 2.")
	if got, err := os.ReadFile("app/main.go"); err != nil || string(got) != migrateProgram {
		t.Errorf("main.go = %s, %v", got, err)
	}
}

func TestMigrateChangesNothingWhenTidyFails(t *testing.T) {
	program := strings.Replace(migrateProgram, "\n)", `
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
)`, 1)
	enterMigrateModule(t, program)
	wantMigrate(t, "app --replace lazy", 1, "nothing was changed", `"go mod tidy" failed`, "--no-tidy")
	wantMigrate(t, "app --replace lazy --no-tidy", 0, "main.go:5: lazyk8s has no package like", "Files changed: 2. Lines to check by hand: 1.")
}

func TestMigrateRefusals(t *testing.T) {
	enterMigrateModule(t, migrateProgram)
	wantMigrate(t, "", 1, "nothing was changed", "has no go.mod")
	wantMigrate(t, "official/go", 1, "name that folder")
	wantMigrate(t, "lazy", 1, "itself")
	wantMigrate(t, "app lazy", 1, "at most 1")
	wantMigrate(t, "app --replace official", 1, "not a checkout of lazyk8s")
	wantMigrate(t, "app --replace lazy --reverse", 1, "[replace reverse]")
}
