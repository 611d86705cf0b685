package atomicfs

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enter makes a folder with three files the working directory.
func enter(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"changed", "removed", "same"} {
		must(t, os.WriteFile(name, []byte("old"), 0o644))
	}
}

func wantTree(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, fs.WalkDir(os.DirFS("."), ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case d.IsDir():
			got[path] = "folder"
		case d.Type() == fs.ModeSymlink:
			got[path] = "link"
		default:
			var data []byte
			data, err = os.ReadFile(path)
			got[path] = string(data)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("files = %v, want %v", got, want)
	}
}

var (
	untouched = map[string]string{"changed": "old", "removed": "old", "same": "old"}
	changes   = []Change{
		{Path: "changed", Data: []byte("new")},
		{Path: "removed", Remove: true},
		{Path: "absent", Remove: true},
		{Path: "same", Data: []byte("old")},
		{Path: "a/b/created", Data: []byte("new")},
	}
)

func TestApply(t *testing.T) {
	enter(t)
	before, err := os.Stat("same")
	must(t, err)
	must(t, Apply(t.Context(), changes))
	wantTree(t, map[string]string{"changed": "new", "same": "old", "a": "folder", "a/b": "folder", "a/b/created": "new"})
	after, err := os.Stat("same")
	must(t, err)
	if !os.SameFile(before, after) {
		t.Error("an identical file was replaced")
	}
}

func TestFailureChangesNothing(t *testing.T) {
	for name, bad := range map[string]Change{
		"empty path":          {},
		"write to a folder":   {Path: "."},
		"remove a folder":     {Path: ".", Remove: true},
		"file as a folder":    {Path: "same/x"},
		"conflicting changes": {Path: "./changed", Data: []byte("other")},
		"below a new file":    {Path: "a/b/created/x"}, // fails only in the last renames
	} {
		t.Run(name, func(t *testing.T) {
			enter(t)
			if Apply(t.Context(), append(changes[:len(changes):len(changes)], bad)) == nil {
				t.Error("no error")
			}
			wantTree(t, untouched)
		})
	}
}

// countdown is cancelled once Err has been asked a number of times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancelAtEveryPoint(t *testing.T) {
	enter(t)
	points := 0
	for ; ; points++ {
		err := Apply(&countdown{t.Context(), points}, changes)
		if !errors.Is(err, context.Canceled) {
			must(t, err)
			break
		}
		wantTree(t, untouched)
	}
	if points <= len(changes) {
		t.Errorf("only %d points: the renames were never interrupted", points)
	}
}

func TestModesAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes and links")
	}
	enter(t)
	must(t, os.Chmod("changed", 0o777))
	for link, target := range map[string]string{"link": "changed", "dangling": "made", "unlinked": "same", "loop": "loop"} {
		must(t, os.Symlink(target, link))
	}
	if Apply(t.Context(), []Change{{Path: "loop"}}) == nil {
		t.Error("wrote through a loop of links")
	}
	must(t, Apply(t.Context(), []Change{
		{Path: "link", Data: []byte("new"), Mode: 0o600},
		{Path: "changed", Data: []byte("new")},
		{Path: "dangling", Data: []byte("new"), Mode: 0o600},
		{Path: "unlinked", Remove: true},
	}))
	wantTree(t, map[string]string{
		"changed": "new", "removed": "old", "same": "old", "made": "new", "link": "link", "dangling": "link", "loop": "link",
	})
	for name, want := range map[string]fs.FileMode{"changed": 0o777, "made": 0o600} {
		info, err := os.Stat(name)
		must(t, err)
		if info.Mode() != want {
			t.Errorf("mode of %s = %v, want %v", name, info.Mode(), want)
		}
	}
}

func TestParentOfALinkedWorkingDirectory(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows takes the parent from the path's text")
	}
	link := t.TempDir() + "/link"
	must(t, os.Symlink(t.TempDir(), link))
	t.Chdir(link)
	must(t, Apply(t.Context(), []Change{{Path: "../file", Data: []byte("new")}}))
	_, err := os.Stat("../file")
	must(t, err)
}

func TestAbsGoesUpFromWhereALinkLeads(t *testing.T) {
	root, err := Real(t.TempDir())
	must(t, err)
	link, want := filepath.Join(root, "link"), filepath.Join(root, "real", "app")
	must(t, os.MkdirAll(filepath.Join(root, "real", "work"), 0o755))
	must(t, os.Symlink(filepath.Join("real", "work"), link))
	t.Chdir(link)
	for _, path := range []string{"../app", "./../work/../app", link + "/../app", "../../link/../app"} {
		if got, err := Abs(path); got != want || err != nil {
			t.Errorf("Abs(%q) = %s, %v; want %s", path, got, err, want)
		}
	}
}
