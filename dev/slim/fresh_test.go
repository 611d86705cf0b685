package slim

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
)

func TestCachedProgramIsLinkedOnlyAfterAChange(t *testing.T) {
	dir := newProgram(t)
	cached := func() (os.FileInfo, string) {
		program, err := build.Cached(t.Context(), build.Options{Dir: dir, Stderr: t.Output()})
		if err != nil {
			t.Error(err)
			return nil, ""
		}
		defer program.Release()
		info, err := os.Stat(program.Path)
		if err != nil {
			t.Error(err)
		}
		return info, program.Path
	}
	var linked [3]os.FileInfo
	var group sync.WaitGroup
	for i := range linked {
		group.Go(func() { linked[i], _ = cached() })
	}
	if group.Wait(); t.Failed() || !os.SameFile(linked[0], linked[1]) || !os.SameFile(linked[1], linked[2]) {
		t.Fatal("three builds side by side did not share one executable")
	}

	for _, edit := range []struct{ file, old, new string }{
		{"main.go", "first", "edited-program"},
		{"library/crontab/module.gen.go", "v1beta1:", "edited-crd:"},
	} {
		writeFiles(t, dir, map[string]string{edit.file: strings.Replace(readFile(t, dir, edit.file), edit.old, edit.new, 1)})
		if _, program := cached(); !strings.Contains(requestsOf(t, program, dir), edit.new) {
			t.Errorf("a stale executable ran after an edit of %s", edit.file)
		}
	}
}

// The program is small, since a build that finds nothing changed is the same for any.
func TestEveryKindOfChangeIsBuilt(t *testing.T) {
	dir, output := t.TempDir(), filepath.Join(t.TempDir(), "program")
	const source = `package main

import (
	"embed"
	"runtime"
)

//go:embed data
var data embed.FS
var text = "a"

func main() {
	files, _ := data.ReadDir("data")
	first, _ := data.ReadFile("data/1")
	defer func() {
		_, isNew := recover().(*runtime.PanicNilError)
		print(text, len(files), string(first), isNew)
	}()
	panic(nil)
}
`
	const goMod = "module example.com/infra\n\ngo 1.25\n"
	write := func(name, text string) func() {
		return func() { writeFiles(t, dir, map[string]string{name: text}) }
	}
	writeFiles(t, dir, map[string]string{"go.mod": goMod, "main.go": source, "data/1": "x"})
	for _, step := range []struct {
		name   string
		change func()
		want   string
	}{
		{"the first build", func() {}, "a1xtrue"},
		{"an edit that keeps the size and the time", func() {
			info, err := os.Stat(filepath.Join(dir, "main.go"))
			check(t, err)
			write("main.go", strings.Replace(source, `"a"`, `"b"`, 1))()
			check(t, os.Chtimes(filepath.Join(dir, "main.go"), info.ModTime(), info.ModTime()))
		}, "b1xtrue"},
		{"an embedded file", write("data/1", "y"), "b1ytrue"},
		{"a new embedded file", write("data/2", ""), "b2ytrue"},
		{"a new source file", write("more.go", "package main\n\nfunc init() { text += `c` }\n"), "bc2ytrue"},
		{"go.mod", write("go.mod", goMod+"\ngodebug panicnil=1\n"), "bc2yfalse"},
		{"GOFLAGS", func() { addGOFLAGS(t, "-ldflags=-X=main.text=d") }, "dc2yfalse"},
		{"the executable", func() { check(t, os.Remove(output)) }, "dc2yfalse"},
	} {
		step.change()
		_, err := build.To(t.Context(), build.Options{Dir: dir, Stderr: t.Output()}, output)
		check(t, err)
		if got, err := exec.Command(output).CombinedOutput(); string(got) != step.want {
			t.Errorf("after %s, the program prints %q (%v), want %q", step.name, got, err, step.want)
		}
	}

	// The go command touches an executable that it finds up to date.
	before, err := os.Stat(output)
	check(t, err)
	_, err = build.To(t.Context(), build.Options{Dir: dir, Stderr: t.Output()}, output)
	if after, statErr := os.Stat(output); errors.Join(err, statErr) != nil || !after.ModTime().Equal(before.ModTime()) {
		t.Errorf("with nothing changed, go build ran: %v, %v", err, statErr)
	}
}

func TestAnotherFileInTheOutputFolderIsReplaced(t *testing.T) {
	dir, bin := t.TempDir(), t.TempDir()+string(filepath.Separator)
	writeFiles(t, dir, map[string]string{"go.mod": "module example.com/infra\n\ngo 1.25\n", "main.go": "package main\n\nfunc main() { print(`ours`) }\n"})
	for range 2 {
		_, err := build.To(t.Context(), build.Options{Dir: dir, Stderr: t.Output()}, bin)
		check(t, err)
		if got := run(t, dir, filepath.Join(bin, "infra")); got != "ours" {
			t.Errorf("the program prints %q", got)
		}
		other, err := exec.LookPath("true")
		check(t, err)
		run(t, dir, "cp", other, filepath.Join(bin, "infra"))
	}
}

// expectCachedOutput runs the program that Pulumi would run.
func expectCachedOutput(t *testing.T, dir, want string) {
	t.Helper()
	program, err := build.Cached(t.Context(), build.Options{Dir: dir, Stderr: t.Output()})
	check(t, err)
	defer program.Release()
	if got, err := exec.Command(program.Path).CombinedOutput(); !strings.Contains(string(got), want) {
		t.Errorf("the program prints %q (%v), want %q", got, err, want)
	}
}

func run(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skip(err)
	}
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func TestNewCommitIsStamped(t *testing.T) {
	addGOFLAGS(t, "-buildvcs=true")
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"go.mod":  "module example.com/infra\n\ngo 1.25\n",
		"main.go": "package main\n\nimport `runtime/debug`\n\nfunc main() { info, _ := debug.ReadBuildInfo(); print(info.String()) }\n",
	})
	run(t, dir, "git", "init")
	for range 2 {
		run(t, dir, "git", "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false", "commit", "--allow-empty", "-m", "a")
		expectCachedOutput(t, dir, run(t, dir, "git", "rev-parse", "HEAD"))
	}
}

func TestChangedCLibraryIsLinked(t *testing.T) {
	if strings.TrimSpace(goCommand(t, ".", "env", "CGO_ENABLED")) != "1" {
		t.Skip("cgo is off")
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"go.mod":  "module example.com/infra\n\ngo 1.25\n",
		"main.go": "package main\n\n// #cgo LDFLAGS: ${SRCDIR}/c/answer.o\n// int answer(void);\nimport \"C\"\n\nfunc main() { print(C.answer()) }\n",
	})
	for _, answer := range []string{"41", "42"} {
		writeFiles(t, dir, map[string]string{"c/answer.c": "int answer(void) { return " + answer + "; }\n"})
		run(t, filepath.Join(dir, "c"), "cc", "-c", "answer.c")
		expectCachedOutput(t, dir, answer)
	}
}

func TestWaitForAnotherCommandIsExplained(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"go.mod": "module example.com/infra\n\ngo 1.25\n", "main.go": "package main\n\nfunc main() {}\n"})
	held, err := build.Cached(t.Context(), build.Options{Dir: dir, Stderr: t.Output()})
	check(t, err)
	defer held.Release()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	stderr := cancellingWriter{cancel: cancel}
	if _, err := build.Cached(ctx, build.Options{Dir: dir, Stderr: &stderr}); err == nil || !strings.Contains(stderr.text, "waiting for another command") {
		t.Errorf("got %v and %q", err, stderr.text)
	}
}

type cancellingWriter struct {
	text   string
	cancel func()
}

func (w *cancellingWriter) Write(p []byte) (int, error) {
	w.text += string(p)
	w.cancel()
	return len(p), nil
}
