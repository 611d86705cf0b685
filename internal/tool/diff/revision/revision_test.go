package revision

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newFolder returns a folder for repositories, and keeps Git and the cache from the developer's settings.
func newFolder(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv(cache.Variable, t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return dir
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

func run(t *testing.T, r Repository, args ...string) string {
	t.Helper()
	out, err := r.git(t.Context(), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}, args...)...)
	must(t, err)
	return out
}

// commit writes files to the repository in dir, which it creates if need be, and commits everything.
func commit(t *testing.T, dir string, files map[string]string) (Repository, string) {
	t.Helper()
	write(t, dir, files)
	r := Repository{dir}
	run(t, r, "init", "--initial-branch=main")
	run(t, r, "add", "--all")
	run(t, r, "commit", "--message=change")
	return r, run(t, r, "rev-parse", "HEAD")
}

func copyOf(t *testing.T, r Repository, commit string) *Copy {
	t.Helper()
	c, err := r.Copy(t.Context(), commit)
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

// snapshot returns each file below dir with its content and, if asked, the time of its last change.
func snapshot(t *testing.T, dir string, times bool) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		if files[name] = string(text); err == nil && times {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				files[name] += info.ModTime().String()
			}
		}
		return err
	}))
	return files
}

func wantFiles(t *testing.T, got, want map[string]string) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("files = %q\nwant %q", got, want)
	}
}

func TestCopyIsACheckoutThatTouchesNothing(t *testing.T) {
	const attributes = "hidden.yaml export-ignore\n*.txt text eol=crlf\n"
	dir := filepath.Join(newFolder(t), "my repo")
	r, first := commit(t, dir, map[string]string{".gitattributes": attributes, "hidden.yaml": "old", "a/é.txt": "one\n", "b/far": "far"})
	commit(t, dir, map[string]string{"hidden.yaml": "new", "later": ""})
	run(t, r, "sparse-checkout", "set", "a")
	for _, setting := range []string{"core.splitIndex", "core.untrackedCache"} {
		run(t, r, "config", setting, "true")
	}
	must(t, os.MkdirAll(filepath.Join(dir, ".git", "hooks"), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, ".git", "hooks", "post-index-change"), []byte("#!/bin/sh\ntouch '"+dir+"/hooked'\n"), 0o755))
	write(t, dir, map[string]string{"hidden.yaml": "uncommitted", "untracked": ""})
	t.Setenv("GIT_INDEX_FILE", ".git/index") // as in a hook
	t.Setenv("GIT_DIR", ".git")

	before := snapshot(t, dir, true)
	opened, err := Open(t.Context(), filepath.Join(dir, "a"))
	must(t, err)
	c, err := opened.Copy(t.Context(), first)
	must(t, err)
	wantFiles(t, snapshot(t, c.Path(dir), false), map[string]string{".gitattributes": attributes, "hidden.yaml": "old", "a/é.txt": "one\r\n", "b/far": "far"})
	if got := c.Original("open " + c.Path(dir)); got != "open "+dir {
		t.Errorf("the original text is %q", got)
	}
	must(t, c.Close())
	wantFiles(t, snapshot(t, dir, true), before)
	if exists(c.Path(dir)) {
		t.Error("the copy is still there")
	}
}

func TestRevisions(t *testing.T) {
	dir := newFolder(t)
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "must be in a Git repository") {
		t.Errorf("opening a plain folder gave %v", err)
	}
	r, first := commit(t, dir, map[string]string{"a": "1"})
	run(t, r, "tag", "--annotate", "--message=release", "v1")
	_, second := commit(t, dir, map[string]string{"a": "2"})
	run(t, r, "checkout", "-b", "feature", first)
	commit(t, dir, map[string]string{"a": "3"})

	for ref, want := range map[string]string{
		"main": second, "v1": first, "main~1": first, first[:8]: first,
		"missing": "", "": "", "--all": "", "main..feature": "", "^main": "", "main:a": "",
	} {
		if got, err := r.Resolve(t.Context(), ref); got != want || (err != nil) != (want == "") {
			t.Errorf("%q is %q, %v; want %q", ref, got, err, want)
		}
	}
	if base, ok := r.MergeBase(t.Context(), second); base != first || !ok {
		t.Errorf("the merge base is %s, want %s", base, first)
	}
	run(t, r, "checkout", "--orphan", "unrelated")
	if base, ok := r.MergeBase(t.Context(), second); ok {
		t.Errorf("a branch with no commits has the merge base %s", base)
	}
}

func TestSubmodules(t *testing.T) {
	folder := newFolder(t)
	charts, _ := commit(t, filepath.Join(folder, "charts"), map[string]string{"values.yaml": "old"})
	r, _ := commit(t, filepath.Join(folder, "app"), map[string]string{"a": ""})
	run(t, r, "submodule", "add", charts.Root, "charts")
	_, base := commit(t, r.Root, nil)
	inner := filepath.Join(r.Root, "charts")
	commit(t, inner, map[string]string{"values.yaml": "new"})

	before := snapshot(t, r.Root, true)
	t.Run("at the base's commit", func(t *testing.T) {
		wantFiles(t, snapshot(t, copyOf(t, r, base).Path(inner), false), map[string]string{"values.yaml": "old"})
	})
	wantFiles(t, snapshot(t, r.Root, true), before)

	must(t, os.RemoveAll(inner))
	t.Run("not checked out", func(t *testing.T) {
		if c := copyOf(t, r, base); len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0], "submodule charts") {
			t.Errorf("warnings = %q", c.Warnings)
		}
	})
	commit(t, inner, map[string]string{"another": "history"})
	if _, err := r.Copy(t.Context(), base); err == nil || !strings.Contains(err.Error(), "git fetch") {
		t.Errorf("without the submodule's commit, the error is %v", err)
	}
}

func TestLinkModules(t *testing.T) {
	folder := newFolder(t)
	dir := filepath.Join(folder, "repo")
	const vendored = "module v\nreplace outside => ../../sdk\n"
	r, base := commit(t, dir, map[string]string{
		".gitignore": "go.work*\n",
		"lib/go.mod": "module lib\n",
		"app/go.mod": "module app\nreplace (\n\toutside => ../../sdk\n\tinside => ../lib\n\tabsolute => " + filepath.Join(dir, "lib") +
			"\n\tuntracked => ../checkout\n\tpublished => example.com/fork v1.0.0\n)\n",
		"v/go.mod": vendored, "v/vendor/modules.txt": "",
		"testdata/go.mod": "not a go.mod",
	})
	commit(t, dir, map[string]string{"newer/go.mod": "module newer\n"})
	write(t, folder, map[string]string{
		"sdk/go.mod": "module outside\n", "repo/checkout/go.mod": "module untracked\n",
		"go.work": "go 1.25\nuse ./repo/app\nuse ./sdk\n", "go.work.sum": "sums",
		"repo/go.work": "go 1.25\nuse (\n\t./app\n\t./newer\n\t../sdk\n)\n",
	})
	sdk := filepath.Join(folder, "sdk")

	for workFile, want := range map[string]string{
		filepath.Join(folder, "go.work"): "go 1.25 use ./repo/app use " + sdk,
		filepath.Join(dir, "go.work"):    "go 1.25 use ( ./app " + sdk + " )",
	} {
		t.Run(workFile, func(t *testing.T) {
			before := snapshot(t, folder, true)
			c := copyOf(t, r, base)
			must(t, c.LinkModules(t.Context(), workFile))
			for name, want := range map[string]string{
				workFile: want,
				filepath.Join(dir, "app", "go.mod"): "module app replace ( outside => " + sdk + " inside => ../lib absolute => " + c.Path(filepath.Join(dir, "lib")) +
					" untracked => " + filepath.Join(dir, "checkout") + " published => example.com/fork v1.0.0 )",
				filepath.Join(dir, "v", "go.mod"): strings.Join(strings.Fields(vendored), " "),
			} {
				if text, err := os.ReadFile(c.Path(name)); strings.Join(strings.Fields(string(text)), " ") != want {
					t.Errorf("%s is\n%s%v\nwant %s", name, text, err, want)
				}
			}
			wantFiles(t, snapshot(t, folder, true), before)
		})
	}
}

func TestShare(t *testing.T) {
	folder := newFolder(t)
	dir := filepath.Join(folder, "repo")
	write(t, folder, map[string]string{"common/a.yaml": "a", "repo/data/old": ""})
	must(t, os.Symlink(filepath.Join(folder, "common"), filepath.Join(dir, "link")))
	r, base := commit(t, dir, nil)
	must(t, os.Rename(filepath.Join(dir, "data", "old"), filepath.Join(dir, "data", "new")))

	c := copyOf(t, r, base)
	must(t, c.Share(filepath.Join(dir, "data")))
	must(t, c.Share(filepath.Join(folder, "common", "a.yaml")))
	wantFiles(t, snapshot(t, c.Path(filepath.Join(dir, "data")), false), map[string]string{"new": ""})
	wantFiles(t, snapshot(t, c.Path(filepath.Join(folder, "common")), false), map[string]string{"a.yaml": "a"})

	before := snapshot(t, filepath.Join(folder, "common"), true)
	for _, path := range []string{dir, folder, filepath.Join(dir, "missing"), filepath.Join(dir, "link", "a.yaml")} {
		if c.Share(path) == nil {
			t.Errorf("%s was shared", path)
		}
	}
	wantFiles(t, snapshot(t, filepath.Join(folder, "common"), true), before)
}
