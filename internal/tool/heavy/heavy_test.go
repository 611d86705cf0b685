package heavy

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/mod/module"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

const (
	goMod = "module " + self.Module + "/heavy\n\ngo 1.25\n"
	// echo imports as little as it can, since it is compiled with flags of its own.
	echo = `package main

import "os"

func main() {
	request := make([]byte, 100)
	n, _ := os.Stdin.Read(request)
	if string(request[:n]) == "false" {
		os.Stderr.WriteString("told to fail\n")
		os.Exit(1)
	}
	os.Stdout.Write(request[:n])
}
`
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// fakeCheckout makes a checkout whose one program is echo, and an empty cache.
func fakeCheckout(t *testing.T) string {
	root := t.TempDir()
	write(t, filepath.Join(root, "go.mod"), "module "+self.Module+"\n\ngo 1.25\n")
	write(t, filepath.Join(root, "heavy/go.mod"), goMod)
	write(t, filepath.Join(root, "heavy/cmd/echo/main.go"), echo)
	t.Setenv(SourceVariable, root)
	t.Setenv(cache.Variable, t.TempDir())
	return root
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestProgramIsBuiltOnceWhateverTheUsersSettings(t *testing.T) {
	fakeCheckout(t)
	t.Setenv("GOFLAGS", "-mod=vendor -race")
	t.Setenv("GOWORK", filepath.Join(t.TempDir(), "missing.work"))
	t.Setenv("GOOS", "plan9")
	program := Program{Name: "echo"}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := program.Build(cancelled); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled build gave %v", err)
	}
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			var answer string
			if err := program.Call(t.Context(), "hello", &answer); err != nil || answer != "hello" {
				t.Errorf("got %q, %v", answer, err)
			}
		})
	}
	group.Wait()

	t.Setenv("PATH", "") // a warm start needs no go command
	wantError(t, program.Call(t.Context(), false, new(bool)), "exit status 1\ntold to fail")
}

func TestFingerprintFollowsWhatTheProgramIsBuiltFrom(t *testing.T) {
	s, _ := checkout(fakeCheckout(t))
	for file, counts := range map[string]bool{
		"go.sum": true, "cmd/echo/more.go": true, "internal/shared/table.json": true,
		"cmd/other/main.go": false, "cmd/echo/main_test.go": false, "cmd/echo/testdata/a.yaml": false, "cmd/echo/.main.go.swp": false,
	} {
		before, _ := s.fingerprint("echo")
		write(t, filepath.Join(s.dir, file), "text")
		if after, err := s.fingerprint("echo"); err != nil || (after != before) != counts {
			t.Errorf("%s changed the fingerprint: %t, want %t (%v)", file, after != before, counts, err)
		}
	}
}

func TestOldToolchainIsExplained(t *testing.T) {
	write(t, filepath.Join(fakeCheckout(t), "heavy/go.mod"), strings.Replace(goMod, "1.25", "1.999", 1))
	t.Setenv("GOTOOLCHAIN", "local")
	_, err := Program{Name: "echo"}.Build(t.Context())
	wantError(t, err, "set GOTOOLCHAIN=auto")
}

func TestSourceOfThisTestIsTheCheckout(t *testing.T) {
	t.Setenv(SourceVariable, "")
	want, _ := filepath.Abs("../../../heavy")
	if got, err := findSource(t.Context(), ""); err != nil || got.dir != want {
		t.Errorf("got %+v, %v; want %s", got, err, want)
	}
	t.Setenv(SourceVariable, t.TempDir())
	_, err := findSource(t.Context(), "")
	wantError(t, err, "not a checkout")
}

func TestSourceFollowsAUsersReplace(t *testing.T) {
	root, project := fakeCheckout(t), t.TempDir()
	relative, _ := filepath.Rel(project, root)
	write(t, filepath.Join(project, "go.mod"), "module shop\n\ngo 1.25\n\nrequire "+self.Module+" v0.0.0\n\nreplace "+self.Module+" => "+relative+"\n")
	if got, ok := requiredIn(t.Context(), project); !ok || got.dir != filepath.Join(root, "heavy") {
		t.Errorf("got %+v, %t", got, ok)
	}
}

func TestPublishedSourceIsDownloadedAtItsCommit(t *testing.T) {
	const commit = "0123456789ab"
	const version = "v0.0.0-20260101000000-" + commit
	proxy := t.TempDir()
	publish := func(path, version, query, info string) {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		_, err := w.Create(path + "@" + version + "/marker")
		if err := errors.Join(err, w.Close()); err != nil {
			t.Fatal(err)
		}
		dir := filepath.Join(proxy, path, "@v")
		for name, content := range map[string]string{query + ".info": info, version + ".info": info, version + ".mod": "module " + path, version + ".zip": archive.String()} {
			write(t, filepath.Join(dir, name), content)
		}
	}
	publish(self.Module, "v1.2.3", "v1.2.3", `{"Version":"v1.2.3","Origin":{"VCS":"git","Hash":"`+commit+`"}}`)
	publish(self.Module+"/heavy", version, commit, `{"Version":"`+version+`"}`)
	if runtime.GOOS == "windows" {
		proxy = "/" + filepath.ToSlash(proxy)
	}
	modules := t.TempDir()
	for name, value := range map[string]string{"GOPROXY": "file://" + proxy, "GOSUMDB": "off", "GONOPROXY": "none", "GOMODCACHE": modules} {
		t.Setenv(name, value)
	}
	t.Cleanup(func() { // the go command makes its downloads read-only
		g := gocmd.Go{Dir: modules, Env: []string{"GOMODCACHE=" + modules}}
		if _, err := g.Output(context.Background(), "clean", "-modcache"); err != nil {
			t.Error(err)
		}
	})
	for _, rootVersion := range []string{version, "v1.2.3"} {
		dir, err := source{root: module.Version{Path: self.Module, Version: rootVersion}}.fetch(t.Context(), t.TempDir())
		if _, statErr := os.Stat(filepath.Join(dir, "marker")); err != nil || statErr != nil {
			t.Errorf("%s: %v, %v", rootVersion, err, statErr)
		}
	}
	_, err := source{root: module.Version{Path: self.Module, Version: "v1.9.9"}}.fetch(t.Context(), t.TempDir())
	wantError(t, err, SourceVariable)
}
