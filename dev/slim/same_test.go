package slim

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, &stderr)
	}
	return string(output)
}

// buildSlim fails the test if the build falls back to the whole SDK, or keeps all of it.
func buildSlim(t *testing.T, dir string) (program string, summary slim.Summary) {
	t.Helper()
	t.Setenv(cache.Variable, t.TempDir())
	program = filepath.Join(t.TempDir(), "slim")
	var stderr strings.Builder
	summary, err := build.To(t.Context(), dir, program, &stderr)
	if err != nil || summary.KeptOutputs == summary.Outputs {
		t.Fatalf("the build is not slim: %+v, %v\n%s", summary, err, &stderr)
	}
	t.Logf("%+v", summary)
	return program, summary
}

// expectSameRequests compares the two builds of a program, and returns the requests.
func expectSameRequests(t *testing.T, dir string) string {
	t.Helper()
	slimProgram, _ := buildSlim(t, dir)
	wholeProgram := filepath.Join(t.TempDir(), "whole")
	goCommand(t, dir, slices.Concat([]string{"build", "-o", wholeProgram}, build.Flags)...)
	got, want := requestsOf(t, slimProgram, dir), requestsOf(t, wholeProgram, dir)
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("the slim build sends\n%s\nand the whole one\n%s", got[i], want[i])
		}
	}
	all := strings.Join(want, "\n")
	if len(got) != len(want) || !strings.Contains(all, `"type":"kubernetes:`) {
		t.Fatalf("the slim build sends %d requests, and the whole one %d:\n%s", len(got), len(want), all)
	}
	return all
}

func TestExamples(t *testing.T) {
	root, _ := filepath.Glob("../../examples/*/Pulumi.yaml")
	dev, _ := filepath.Glob("../examples/*/Pulumi.yaml")
	if len(root) < 3 || len(dev) < 1 {
		t.Fatalf("found only %v and %v", root, dev)
	}
	for _, project := range slices.Concat(root, dev) {
		t.Run(filepath.Base(filepath.Dir(project)), func(t *testing.T) { expectSameRequests(t, filepath.Dir(project)) })
	}
}

// Each program reaches something that its source does not name. The texts show that it got there.
func TestWhatOnlyReflectionReaches(t *testing.T) {
	for name, texts := range map[string][]string{
		"applyt":     {"v1.ContainerPortArrayOutput", "v1.TolerationOutput", "v1.AffinityPtrOutput"},
		"tooutput":   {"v1.PodSpecOutput", "v1.ProbePtrOutput", `"runAsUser":7`, "v1.SecretOutput"},
		"copyto":     {`"topologyKey":"zone"`, "v1.PodSpecArgs"},
		"children":   {"*v1.Deployment", "*v1.ConfigMap", "*kubernetes.GenericResource"},
		"token":      {"*v1.Secret", "*v1.Deployment", `[\"core/v1\"]`},
		"references": {"*v1.ConfigMap", "*v1.Service", "getResource"},
		"generic":    {"v1.PodTemplateSpecOutput", "v1.ContainerArrayOutput", `"name":"web"`},
		"reflection": {"v1.PodSecurityContextPtrOutput"},
	} {
		t.Run(name, func(t *testing.T) {
			requests := expectSameRequests(t, filepath.Join("testdata", name))
			for _, text := range texts {
				if !strings.Contains(requests, text) {
					t.Errorf("no request has %s:\n%s", text, requests)
				}
			}
		})
	}
}

func TestLittleIsKept(t *testing.T) {
	for dir, limit := range map[string]int{"../bench/testdata/web": 35, "../bench/testdata/platform": 110} {
		if _, summary := buildSlim(t, dir); summary.KeptOutputs > limit || len(summary.Doubts) > 0 {
			t.Errorf("%s keeps %+v, want at most %d Output types", dir, summary, limit)
		}
	}
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
}
