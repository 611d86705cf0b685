package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestEnableSaysWhatItPins(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "tools/go.mod", "module github.com/lazyk8s/lazyk8s\n")
	write(t, "repo/go.mod", "module example.com/repo\n")
	write(t, "repo/infra/Pulumi.yaml", "name: shop\nruntime: go\n")
	build := func(args ...string) result {
		return lazyk8s(t.Context(), "", append([]string{"build", "repo/infra"}, args...)...)
	}
	build("--enable").expect(t, 0, "", "no version to pin")
	build("--enable", "--replace", "repo").expect(t, 1, "", "not a checkout of lazyk8s")
	build("--replace", "tools").expect(t, 1, "", "goes with --enable")
	build("--enable", "--replace", "tools").expect(t, 0, "", "pin lazyk8s at ../../tools,")
	build("--enable").expect(t, 0, "", "pin lazyk8s at ../../tools,")
}

func TestEnableGivesAdviceThatWorksWithAVendorFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the test runs the script for Unix")
	}
	dir := filepath.Join(t.TempDir(), "infra")
	lazyk8s(t.Context(), "", "init", dir, "--replace", "../..").expect(t, 0, "go.mod", "")
	t.Chdir(dir)
	t.Setenv("LAZYK8S_CACHE", t.TempDir())
	write(t, "main.go", "package main\n\nimport _ \"github.com/lazyk8s/lazyk8s/kubernetes\"\n\nfunc main() { println(\"ran\") }\n")
	check(t, os.Remove("main_test.go"))
	check(t, exec.Command("go", "mod", "vendor").Run())
	_, advice, found := strings.Cut(lazyk8s(t.Context(), "", "build", "--enable").stderr, "To add it: ")
	if !found {
		t.Fatal("there is no advice")
	}
	// With nothing left to slim, only the builder is compiled.
	script := advice + "echo 'package main; func main() { println(\"ran\") }' >main.go\n./lazyk8s-run"
	if out, err := exec.Command("sh", "-ec", script).CombinedOutput(); string(out) != "ran\n" || err != nil {
		t.Errorf("got %q and %v", out, err)
	}
}
