package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

const testProgram = "testdata/program"

func TestRenderGuestbook(t *testing.T) {
	golden, err := os.ReadFile("../../examples/guestbook/testdata/guestbook.yaml")
	check(t, err)
	args := []string{"render", "../../examples/guestbook", "--config", "replicas=3", "--config", "password=hunter2"}
	got := lazyk8s(t.Context(), "", args...)
	// The golden file may be from a release that put no label beside a placeholder.
	guard := regexp.MustCompile(`(  labels:\n)?    lazyk8s/placeholder: .*\n`)
	got.stdout, golden = guard.ReplaceAllString(got.stdout, ""), guard.ReplaceAll(golden, nil)
	if got.expect(t, 0, string(golden), "rendered 6 objects"); strings.Contains(got.stdout+got.stderr, "hunter2") || strings.Contains(got.stderr, "ApplyT") {
		t.Errorf("the password is shown, or there is a needless warning:\n%s", got.stderr)
	}

	out := t.TempDir()
	lazyk8s(t.Context(), "", append(args, "--show-secrets", "--out", out)...).expect(t, 0, "", "rendered 6 objects")
	files, _ := filepath.Glob(filepath.Join(out, "*.yaml"))
	secret, err := os.ReadFile(filepath.Join(out, "30_secret_guestbook-secret.yaml"))
	if len(files) != 6 || !strings.Contains(string(secret), "REDIS_PASSWORD: hunter2") {
		t.Errorf("wrote %v: %v", files, err)
	}
}

func TestRenderExpandsManifestsInApplyOrder(t *testing.T) {
	lazyk8s(t.Context(), "", "render", testProgram, "--stack", "prod").expect(t, 0, `apiVersion: v1
kind: Namespace
metadata:
  name: from-v1
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: from-v2
  namespace: prod
data:
  a: "yes"
---
apiVersion: v1
kind: Service
metadata:
  name: first
  namespace: prod
`, "")
}

func TestRenderFailsAndWritesNothing(t *testing.T) {
	broken, out := t.TempDir(), filepath.Join(t.TempDir(), "out")
	write(t, filepath.Join(broken, "go.mod"), "module broken\n")
	write(t, filepath.Join(broken, "main.go"), "package main\n\nfunc main() { missing() }\n")
	for want, args := range map[string][]string{
		"undefined: missing":          {broken},
		"the program's own error":     {testProgram, "-c", "scenario=fail"},
		"data.uid needs a value":      {testProgram, "-c", "scenario=live"},
		`Helm chart "proxy"`:          {testProgram, "-c", "scenario=chart"},
		"data.hash needs a value":     {testProgram, "-c", "scenario=derived"},
		"has no objects for provider": {testProgram, "--provider", "west"},
		"needs KEY=VALUE":             {testProgram, "-c", "scenario"},
		"absent":                      {"absent"},
	} {
		lazyk8s(t.Context(), "", append([]string{"render", "--out", out}, args...)...).expect(t, 1, "", want)
		if _, err := os.Stat(out); err == nil {
			t.Fatalf("%v wrote its folder", args)
		}
	}
}

func TestRenderNamesAMissingKeyInOneLine(t *testing.T) {
	got := lazyk8s(t.Context(), "", "render", testProgram, "-c", "scenario=require")
	if got.expect(t, 1, "", "pass --config size=VALUE"); strings.Contains(got.stderr, "goroutine") || strings.Contains(got.stderr, "panic") {
		t.Errorf("the panic is shown:\n%s", got.stderr)
	}
}

func TestRenderTakesWhatOnlyACloudKnows(t *testing.T) {
	const skipped = "values.go:33: Pulumi skips"
	args := []string{"render", testProgram, "--stack", "cloud"}
	lazyk8s(t.Context(), "", args...).expect(t, 1, "", "values.go:15: ConfigMap supplied: data.vpc needs a value")
	lazyk8s(t.Context(), "", append(args, "--allow-unknown")...).expect(t, 0, "checksum: '[secret]'\n  vpc: '[unknown]'", skipped)

	values := filepath.Join(t.TempDir(), "values.yaml")
	write(t, values, "stacks: {acme/network/prod: {vpc: vpc-1}}")
	args = append(args, "--values", values)
	got := lazyk8s(t.Context(), "", append(args, "--provider", "east")...)
	if got.expect(t, 0, "vpc: vpc-1", "rendered 2 objects"); strings.Contains(got.stderr, skipped) {
		t.Errorf("nothing is missing, but render warns:\n%s", got.stderr)
	}
	lazyk8s(t.Context(), "", append(args, "--show-secrets")...).expect(t, 1, "", "data.checksum needs the configuration value program:password")
}

func TestRenderHidesASecretThatWasReadAsPlainText(t *testing.T) {
	args := []string{"render", testProgram, "--stack", "secure", "-c"}
	for _, login := range []string{"hunter2", "redis", "p@ss!"} {
		lazyk8s(t.Context(), "", append(args, "scenario=unmarked", "-c", "login="+login)...).
			expect(t, 0, "name: redis\ndata:\n  login: '[secret]'\n  server: redis\n  url: '[secret]'\n", "")
	}
	lazyk8s(t.Context(), "", append(args, "scenario=quoted", "-c", "login=hunter2")...).expect(t, 1, "", `eks:index:Cluster "[secret]"`)
}

func TestRenderFindsExactlyTheSkippedAppliersThatCreate(t *testing.T) {
	if got := lazyk8s(t.Context(), "", "render", testProgram, "-c", "scenario=harmless"); got.code != 0 || strings.Contains(got.stderr, "ApplyT") {
		t.Errorf("nothing is missing, but render says:\n%s", got.stderr)
	}

	out, values := t.TempDir(), filepath.Join(t.TempDir(), "values.yaml")
	write(t, values, "stacks: {acme/network/prod: {vpc: v1}}")
	args := []string{"render", testProgram, "-c", "scenario=skipped", "--out", out}
	lazyk8s(t.Context(), "", append(args, "--values", values)...).expect(t, 0, "", "rendered 5 objects")
	got := lazyk8s(t.Context(), "", args...)
	for _, line := range []int{16, 23, 26} {
		got.expect(t, 1, "", fmt.Sprintf("gaps.go:%d: Pulumi skips", line))
	}
	b := filepath.Join(out, "30_configmap_b.yaml")
	lazyk8s(t.Context(), "", append(args, "--allow-unknown")...).expect(t, 0, "", "kept "+b)
	if files, _ := os.ReadDir(out); len(files) != 5 {
		t.Errorf("after a gap, the folder has only %v", files)
	}
	lazyk8s(t.Context(), "", "render", testProgram, "--out", out).expect(t, 0, "", "removed "+b)
}

func TestRenderNamesResourcesThatWaitForEachOther(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	lazyk8s(ctx, "", "render", testProgram, "-c", "scenario=waiting").
		expect(t, 1, "", `never start: kubernetes:core/v1:ConfigMap "a"`)
}

func TestInterruptEndsTheProgram(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	messages, stderr := io.Pipe()
	code := make(chan int, 1)
	go func() {
		code <- run(ctx, []string{"render", testProgram, "-c", "scenario=hang"}, nil, io.Discard, stderr)
		_ = stderr.Close()
	}()
	pid := 0
	for lines := bufio.NewScanner(messages); lines.Scan(); {
		if _, err := fmt.Sscanf(lines.Text(), "hanging as %d", &pid); err == nil {
			interrupt()
		}
	}
	if got := <-code; got != exitInterrupted || pid == 0 {
		t.Fatalf("the exit code is %d, and the program was process %d", got, pid)
	}
	if process, err := os.FindProcess(pid); runtime.GOOS != "windows" && err == nil && process.Signal(syscall.Signal(0)) == nil {
		t.Error("the program is still running")
	}
	if left, _ := os.ReadDir(scratch); len(left) != 0 {
		t.Errorf("left behind %v", left)
	}
}

func TestRenderNeedsOneProgramAndAStackThatExists(t *testing.T) {
	for line, want := range map[string]string{
		"testdata/team/web --stack prd": `did you mean "prod"?`,
		"testdata/team":                 "has projects below it",
		"testdata/team/...":             "takes one program",
	} {
		lazyk8s(t.Context(), "", strings.Fields("render "+line)...).expect(t, 1, "", want)
	}
}
