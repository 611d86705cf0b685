package compare

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

func TestExecutables(t *testing.T) {
	const dir = "testdata/program"
	whole, slim := filepath.Join(t.TempDir(), "whole"), filepath.Join(t.TempDir(), "slim")
	if _, err := (gocmd.Go{Dir: dir}).Output(t.Context(), "build", "-o", whole); err != nil {
		t.Fatal(err)
	}
	if err := os.Link(whole, slim); err != nil {
		t.Fatal(err)
	}
	const web = `RegisterResource cloud:index:Server "web" at main.go:N: `
	for fault, want := range map[string]struct{ inPreview, inUpdate, varying []string }{
		"none":      {},
		"failure":   {},
		"decoding":  {inUpdate: []string{"RegisterResourceOutputs: outputs.disk differs"}},
		"random":    {varying: []string{web + "object.zone differs"}},
		"input":     {inPreview: []string{web + "object.* differs", web + "object.zone differs", web + "propertyDependencies.* differs"}},
		"extra":     {inPreview: []string{"RegisterResource cloud:index:Server at main.go:N: only the slim build sends it"}},
		"transform": {inPreview: []string{"Transform: properties.transformed differs"}},
		"exit":      {inPreview: []string{"the whole build exits with code 0, and the slim one with 32"}},
	} {
		t.Run(fault, func(t *testing.T) {
			opts := Options{Dir: dir, Options: project.Options{Config: []string{"password=hunter2"}}, Env: []string{"FAULT=" + fault}, Stderr: t.Output()}
			comparisons, err := Executables(t.Context(), opts, whole, slim)
			if err != nil || len(comparisons) != 2 || comparisons[1].Mode != Update {
				t.Fatalf("got %+v, %v", comparisons, err)
			}
			for i, wanted := range [][]string{want.inPreview, slices.Concat(want.inPreview, want.inUpdate)} {
				c := comparisons[i]
				if got := descriptions(c.Differences); !slices.Equal(got, wanted) {
					t.Errorf("%s: the differences are %q, want %q", c.Mode, got, wanted)
				}
				if got := descriptions(c.Varying); !slices.Equal(got, want.varying) {
					t.Errorf("%s: %q vary, want %q", c.Mode, got, want.varying)
				}
				if identical := wanted == nil && want.varying == nil && fault != "failure"; c.Identical() != identical {
					t.Errorf("%s: Identical() is %v:\n%s", c.Mode, !identical, c.Whole.Output)
				}
			}
		})
	}
}

func TestProgramThatActsOnlyInAnUpdateIsOnlyPreviewed(t *testing.T) {
	const dir = "testdata/migrating"
	executable, marker := filepath.Join(t.TempDir(), "program"), filepath.Join(t.TempDir(), "migrated")
	if _, err := (gocmd.Go{Dir: dir}).Output(t.Context(), "build", "-o", executable); err != nil {
		t.Fatal(err)
	}
	comparisons, err := Executables(t.Context(), Options{Dir: dir, Env: []string{"MARKER=" + marker}, Stderr: t.Output()}, executable, executable)
	if err != nil || comparisons[1].Mode != LaterPreview || !comparisons[1].Identical() || comparisons[1].Whole.Output != "database-id" {
		t.Errorf("got %+v, %v", comparisons, err)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("the program ran as an update")
	}
}

func descriptions(differences []Difference) (texts []string) {
	for _, d := range differences {
		texts = append(texts, regexp.MustCompile(`go:\d+`).ReplaceAllString(d.Description, "go:N"))
	}
	return texts
}

func TestKeysOfASecretAreNotDescribed(t *testing.T) {
	secret := func(key string) []Request {
		value := map[string]any{sig.Key: sig.Secret, "value": map[string]any{key: 1}}
		return []Request{{"Invoke", map[string]any{"args": map[string]any{"users": value}}}}
	}
	got := descriptions(differences(secret("ada"), secret("grace"), func(string) bool { return true }))
	if want := "Invoke: args.users differs"; strings.Join(got, "\n") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The program is small, since each build starts from empty caches.
func TestProgramMeasuresBothBuilds(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module example.com/infra\n\ngo 1.25\n", "main.go": "package main\n\nfunc main() {}\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	report, err := Program(t.Context(), Options{Dir: dir, Stderr: t.Output()})
	if err != nil {
		t.Fatal(err)
	}
	if whole, slim := report.Whole, report.Slim; whole.Time <= 0 || slim.Time <= 0 || whole.Size < 1e5 || slim.Size < 1e5 {
		t.Errorf("the costs are %+v and %+v", whole, slim)
	}
	if len(report.Comparisons) != 2 || report.Comparisons[0].Identical() {
		t.Errorf("a program that sends nothing gives %+v", report.Comparisons)
	}
}
