package slim

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

// interceptGo runs shell commands before and after each go command, in its folder. It returns the file that they know as $LOG.
func interceptGo(t *testing.T, before, after string) (log string) {
	if runtime.GOOS == "windows" {
		t.Skip("the test needs a shell")
	}
	goPath, err := exec.LookPath("go")
	check(t, err)
	dir := t.TempDir()
	script := "#!/bin/sh\n" + before + "\n\"$REAL_GO\" \"$@\"\ncode=$?\n" + after + "\nexit $code\n"
	check(t, os.WriteFile(filepath.Join(dir, "go"), []byte(script), 0o755))
	t.Setenv("REAL_GO", goPath)
	t.Setenv("LOG", filepath.Join(dir, "log"))
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return os.Getenv("LOG")
}

func newSmallProgram(t *testing.T) string {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"go.mod":  "module example.com/infra\n\ngo 1.25\n",
		"main.go": "package main\n\nvar text = `right`\n\nfunc main() { print(text) }\n",
	})
	return dir
}

func TestChangeDuringABuildLeavesNothingStale(t *testing.T) {
	const add = "echo 'package main; func init() { text = `wrong` }' >added.go"
	for name, test := range map[string]struct{ before, after, later string }{
		"an edit made and undone": {
			before: `[ "$1" != build ] || { cp -p main.go saved; sed s/right/wrong/ saved >main.go; }`,
			after:  `[ "$1" != build ] || { cat saved >main.go; touch -r saved main.go; rm saved; }`,
		},
		"a file added and deleted":              {before: `[ "$1" != build ] || ` + add, after: "rm -f added.go"},
		"a file added, and deleted later":       {before: `[ "$1" != build ] || ` + add, later: "added.go"},
		"a file added before it, deleted later": {after: `[ "$1" != list ] || ` + add, later: "added.go"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := newSmallProgram(t)
			t.Run("the disturbed build", func(t *testing.T) {
				interceptGo(t, test.before, test.after)
				expectCachedOutput(t, dir, "wrong")
			})
			if test.later != "" {
				check(t, os.Remove(filepath.Join(dir, test.later)))
			}
			expectCachedOutput(t, dir, "right")
		})
	}
}

func TestDamagedCacheIsRepaired(t *testing.T) {
	root, dir := t.TempDir(), newProgram(t)
	t.Setenv(cache.Variable, root)
	want := requestsOf(t, buildSlim(t, dir).Path, dir)
	cut := func(path string, size int64) error { return os.Truncate(path, size/2) }
	remove := func(path string, _ int64) error { return os.Remove(path) }
	for _, test := range []struct {
		name, pattern string
		damage        func(path string, size int64) error
	}{
		{"a cut executable", "program*", cut},
		{"cut sources", "*.go", cut},
		{"deleted sources", "*types*.go", remove},
		{"everything cut", "*", cut},
		{"everything deleted", "*", remove},
	} {
		damaged := 0
		check(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if matches, _ := filepath.Match(test.pattern, entry.Name()); err != nil || entry.IsDir() || !matches {
				return err
			}
			damaged++
			info, err := entry.Info()
			return errors.Join(err, test.damage(path, info.Size()))
		}))
		if strings.HasSuffix(test.pattern, ".go") { // or the executable is still good
			writeFiles(t, dir, map[string]string{"main.go": programSource + "// " + test.name + "\n"})
		}
		if got := requestsOf(t, buildSlim(t, dir).Path, dir); damaged == 0 || len(got) != len(want) {
			t.Errorf("after %s (%d files), the program sends\n%s\nwant\n%s", test.name, damaged, got, want)
		}
	}
}

func TestUnusableCacheIsNamedAndLeftOut(t *testing.T) {
	mount := func(t *testing.T, options string) string {
		dir := t.TempDir()
		if output, err := exec.Command("mount", "-t", "tmpfs", "-o", options, "tmpfs", dir).CombinedOutput(); err != nil {
			t.Skipf("a small disk cannot be mounted: %v: %s", err, output)
		}
		t.Cleanup(func() { check(t, exec.Command("umount", dir).Run()) })
		return dir
	}
	dir := newSmallProgram(t)
	for cause, newCache := range map[string]func(*testing.T) string{
		"not a directory": func(*testing.T) string { return filepath.Join(dir, "main.go", "cache") },
		"permission denied": func(t *testing.T) string {
			if os.Geteuid() <= 0 {
				t.Skip("this user can write anywhere")
			}
			root := t.TempDir()
			check(t, os.Chmod(root, 0o500))
			return root
		},
		"read-only file system": func(t *testing.T) string { return mount(t, "ro") },
		"no space left":         func(t *testing.T) string { return mount(t, "size=64k") },
	} {
		t.Run(cause, func(t *testing.T) {
			var stderr strings.Builder
			program, err := build.Cached(t.Context(), build.Options{Dir: dir, Env: []string{cache.Variable + "=" + newCache(t)}, Stderr: &stderr})
			check(t, err)
			defer program.Release()
			if output, err := exec.Command(program.Path).CombinedOutput(); string(output) != "right" || !strings.Contains(stderr.String(), cause) {
				t.Errorf("the program prints %q (%v), and the build %q", output, err, &stderr)
			}
		})
	}
}

// This needs no small disk: the first build fails with the system's own words for a full one.
func TestFullDiskIsNoCompileError(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	dir := newSmallProgram(t)
	interceptGo(t, `[ "$1" != build ] || [ -e "$LOG" ] || { : >"$LOG"; LC_ALL=C cat main.go >/dev/full; exit 1; }`, "")
	var stderr strings.Builder
	program, err := build.Cached(t.Context(), build.Options{Dir: dir, Stderr: &stderr})
	check(t, err)
	defer program.Release()
	if !strings.Contains(stderr.String(), "No space left") {
		t.Errorf("the build says %q", &stderr)
	}
}
