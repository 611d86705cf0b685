package gomod

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

func ExampleNew() {
	mod, err := New("infra", "example.com/infra", Source{Version: "v0.3.0"})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s", mod.Text())
	// Output:
	// module example.com/infra
	//
	// go 1.25.11
	//
	// require github.com/lazyk8s/lazyk8s v0.3.0
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enterCheckout makes a folder with a small checkout, in "my lazyk8s", the working directory.
func enterCheckout(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.CopyFS(dir, fstest.MapFS{
		"my lazyk8s/go.mod":    {Data: []byte("module " + SDK + "\n")},
		"my lazyk8s/yaml/y.go": {Data: []byte("package yaml\n")},
		"other/go.mod":         {Data: []byte("module example.com/other\n")},
	}))
	t.Chdir(dir)
	t.Setenv("GOPROXY", "off")
	return dir
}

func TestMinimumGoIsTheSDKs(t *testing.T) {
	root, err := Read(filepath.Join("..", "..", ".."))
	must(t, err)
	if root.Go.Version != minimumGo {
		t.Errorf("go.mod asks for Go %s, and minimumGo is %s", root.Go.Version, minimumGo)
	}
}

func TestNew(t *testing.T) {
	dir := enterCheckout(t)
	for checkout, want := range map[string]string{
		"my lazyk8s":                     `=> "../../my lazyk8s"`,
		filepath.Join(dir, "my lazyk8s"): fmt.Sprintf("=> %q", filepath.Join(dir, "my lazyk8s")),
		"other":                          "it holds the module example.com/other",
		"missing":                        "missing is not a checkout of lazyk8s",
	} {
		mod, err := New("not/there", "infra", Source{Checkout: checkout})
		got := fmt.Sprint(err)
		if err == nil && mod.HasSDKSource() {
			got = string(mod.Text())
		}
		if !strings.Contains(got, want) {
			t.Errorf("with the checkout %s, got\n%s\nwant %s", checkout, got, want)
		}
	}
	if mod, err := New(".", "infra", Source{}); err != nil || mod.HasSDKSource() {
		t.Errorf("with no version and no checkout, the module has a source or the error %v", err)
	}
	if _, err := New(".", "infra\nreplace a => b", Source{}); err == nil {
		t.Error("a module path with a line break was accepted")
	}
}

func TestTidyWritesNothing(t *testing.T) {
	dir := filepath.Join(enterCheckout(t), "new")
	must(t, os.Mkdir(dir, 0o755))
	mod, err := New(dir, "infra", Source{Checkout: "my lazyk8s"})
	must(t, err)
	for program, want := range map[string]string{
		`import _ "` + SDK + `/yaml"`:    "require " + SDK,
		``:                               "go " + minimumGo + "\n\nreplace",
		`import _ "example.com/missing"`: "example.com/missing: cannot find module",
	} {
		draft := Draft{Dir: dir, Mod: mod.Text(), Overlay: map[string][]byte{filepath.Join(dir, "main.go"): []byte("package main\n" + program)}}
		err := draft.Tidy(t.Context())
		if got := fmt.Sprint(string(draft.Mod), err); !strings.Contains(got, want) {
			t.Errorf("for %q, got\n%s\nwant %q", program, got, want)
		}
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("the module's folder has %v, %v", entries, err)
	}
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
