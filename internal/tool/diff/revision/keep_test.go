package revision

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAnUntouchedCopyOfTheCommitIsKept(t *testing.T) {
	dir := newFolder(t)
	r, first := commit(t, dir, map[string]string{"a": "first"})
	_, second := commit(t, dir, map[string]string{"a": "second"})
	_, filtered := commit(t, dir, map[string]string{".gitattributes": "a filter=crypt"})
	write(t, dir, map[string]string{"untracked": ""})
	// use returns whether the copy is kept.
	use := func(commit, want string, before, after func(*Copy)) bool {
		t.Helper()
		c, err := r.Copy(t.Context(), commit)
		must(t, err)
		if got := snapshot(t, c.Path(dir), false); got["a"] != want || len(got) != len(c.Files) {
			t.Errorf("the copy has %q and lists %q", got, c.Files)
		}
		before(c)
		must(t, c.Seal())
		after(c)
		must(t, c.Close())
		return exists(c.Path(dir))
	}
	var times []map[string]string
	nothing, look := func(*Copy) {}, func(c *Copy) { times = append(times, snapshot(t, c.Path(dir), true)) }
	if !use(first, "first", nothing, look) || !use(first, "first", look, nothing) || !use(second, "second", nothing, nothing) {
		t.Error("an untouched copy is not kept")
	}
	wantFiles(t, times[1], times[0])
	if use(second, "second", nothing, func(c *Copy) { write(t, c.Path(dir), map[string]string{"output": ""}) }) {
		t.Error("a copy that the program wrote to is kept")
	}
	if use(second, "second", func(c *Copy) { must(t, c.Share(filepath.Join(dir, "untracked"))) }, nothing) || use(filtered, "second", nothing, nothing) {
		t.Error("a copy that may hold a secret is kept")
	}
}

func TestAbsolutePathsLeadIntoTheCopy(t *testing.T) {
	dir := filepath.Join(newFolder(t), "repo")
	write(t, dir, map[string]string{"a": "old", "code": `read("` + dir + `/a")`, ".gitignore": "ignored"})
	must(t, os.Symlink(filepath.Join(dir, "a"), filepath.Join(dir, "link")))
	r, first := commit(t, dir, nil)
	write(t, dir, map[string]string{"a": "new", "ignored": ""})
	c := copyOf(t, r, first)
	must(t, c.RelocateFiles(t.Context()))
	if got := snapshot(t, c.Path(dir), false); got["link"] != "old" || got["code"] != `read("`+c.Path(dir)+`/a")` {
		t.Errorf("the copy has %q", got)
	}
	paths := strings.NewReplacer("TREE", dir, "COPY", c.Path(dir))
	for text, want := range map[string]string{
		"DIR=TREE": "DIR=COPY", "TREE/%s.yaml, file://TREE/a": "COPY/%s.yaml, file://COPY/a",
		"TREE/ignored": "TREE/ignored", "TREEsitory/a /mntTREE/a": "TREEsitory/a /mntTREE/a", "COPY/a": "COPY/a",
	} {
		if got := c.Relocate(paths.Replace(text)); got != paths.Replace(want) {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestMatches(t *testing.T) {
	dir := newFolder(t)
	r, first := commit(t, dir, map[string]string{"a": "old", "docs/a.md": "old"})
	expect := func(want bool, files map[string]string) {
		t.Helper()
		if write(t, dir, files); r.Matches(t.Context(), first, "*.md") != want {
			t.Errorf("after writing %q, want %t", files, want)
		}
	}
	expect(true, map[string]string{"docs/a.md": "new", "b.md": ""})
	expect(false, map[string]string{"a": "newer"})
	commit(t, dir, nil)
	expect(false, nil)
	commit(t, dir, map[string]string{"a": "old"})
	expect(true, nil)
	expect(false, map[string]string{"untracked": ""})
}
