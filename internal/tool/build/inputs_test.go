package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutlineChangesWithWhatGoListReads(t *testing.T) {
	const before = "//go:build linux\n\npackage main\n\nimport \"embed\"\n\n//go:embed a\nvar a embed.FS\n\nfunc main() { println(1) }\n"
	dir := t.TempDir()
	outlineOf := func(name, text string) string {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return outline([]string{dir, filepath.Join(dir, "main.go")})
	}
	original := outlineOf("main.go", before)
	for edit, changes := range map[[2]string]bool{
		{"println(1)", "println(2"}:                  false,
		{"linux", "darwin"}:                          true,
		{"package main", "package other"}:            true,
		{`"embed"`, "\"embed\"\nimport \"os\""}:      true,
		{"//go:embed a", "//go:embed b"}:             true,
		{"//go:build", "//go:debug a=1\n//go:build"}: true,
	} {
		if changed := outlineOf("main.go", strings.Replace(before, edit[0], edit[1], 1)) != original; changed != changes {
			t.Errorf("after %q the outline changed: %v", edit, changed)
		}
	}
	if outlineOf("main.go", before) != original || outlineOf("new.go", "package main") == original {
		t.Error("the outline does not follow the names in the folder")
	}
}

func TestALinkToAnotherFileOfTheSameAgeIsAChange(t *testing.T) {
	dir := t.TempDir()
	// Files that are written together mostly fall into one tick of the clock, but not always.
	for i := range 20 {
		name := func(base string) string { return filepath.Join(dir, fmt.Sprint(base, i)) }
		err := errors.Join(os.WriteFile(name("dev"), []byte("dev"), 0o644), os.WriteFile(name("prd"), []byte("prd"), 0o644), os.Symlink(name("dev"), name("link")))
		before, _ := snapshot([]string{name("link")})
		if err := errors.Join(err, os.Remove(name("link")), os.Symlink(name("prd"), name("link"))); err != nil {
			t.Fatal(err)
		}
		if after, _ := snapshot([]string{name("link")}); after == before {
			t.Fatal("the key is the same")
		}
	}
}
