package compat

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// newProject returns a module with a program from testdata, which takes lazyk8s from the release.
func (r release) newProject(t *testing.T, program string) shell {
	t.Helper()
	user := newestModule(t, r.source(t))
	check(t, os.CopyFS(user.dir, os.DirFS(filepath.Join("testdata", program))))
	user.run(t, "go", "list", "-mod=mod", "-deps", ".")
	return user
}

func (s shell) upgrade(t *testing.T) {
	t.Helper()
	s.run(t, "go", "mod", "edit", "-replace="+lazyModule+"="+checkout)
}

// files returns the text of each file below a folder of the shell's.
func (s shell) files(t *testing.T, folder string) map[string]string {
	t.Helper()
	files, root := map[string]string{}, os.DirFS(filepath.Join(s.dir, folder))
	check(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(root, name)
		files[name] = string(text)
		return err
	}))
	return files
}

func TestRenderedFoldersStayAsTheyAre(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		user := r.newProject(t, "stored")
		for _, folder := range []string{"same", "smaller"} {
			user.run(t, r.command(t), "render", "--show-secrets", "--out", folder)
			check(t, os.WriteFile(filepath.Join(user.dir, folder, "own.yaml"), []byte("# The user's own file\n"), 0o644))
		}
		want := user.files(t, "same")

		user.upgrade(t)
		user.run(t, currentCommand(t), "render", "--show-secrets", "--out", "same")
		if got := user.files(t, "same"); !reflect.DeepEqual(got, want) || len(got) != 6 {
			t.Errorf("the folder had %q, and has %q", want, got)
		}
		user.run(t, currentCommand(t), "render", "--show-secrets", "--out", "smaller", "--config", "small=true")
		maps.DeleteFunc(want, func(name, _ string) bool { return strings.Contains(name, "spare") })
		if got := user.files(t, "smaller"); !reflect.DeepEqual(got, want) || len(got) != 5 {
			t.Errorf("without one object, the folder has %q, want %q", got, want)
		}
	})
}

func TestValuesFilesGiveTheSameObjects(t *testing.T) {
	user := secondRelease.newProject(t, "values")
	want := user.run(t, secondRelease.command(t), "render", "--show-secrets", "--values", "values.yaml")
	user.upgrade(t)
	if got := user.run(t, currentCommand(t), "render", "--show-secrets", "--values", "values.yaml"); got != want || !strings.Contains(got, "192.0.2.1") {
		t.Errorf("the program rendered as:\n%s\nand renders as:\n%s", want, got)
	}
	if got := user.run(t, currentCommand(t), "render", "--values", "values.yaml"); strings.Contains(got, "an example") {
		t.Errorf("the value with the tag !secret is shown:\n%s", got)
	}
}

func TestConvertedFoldersGiveTheSameObjects(t *testing.T) {
	user := newestModule(t, secondRelease.source(t))
	examples := filepath.Join(secondRelease.source(t), "examples")
	user.run(t, secondRelease.command(t), "convert", "--out", "infra", filepath.Join(examples, "manifests", "app.yaml"), filepath.Join(examples, "crds", "crontab.yaml"))
	user.run(t, "go", "list", "-mod=mod", "-deps", "./...")
	want := user.run(t, secondRelease.command(t), "render", "infra")
	user.upgrade(t)
	if got := user.run(t, currentCommand(t), "render", "infra"); got != want || !strings.Contains(got, "kind: CustomResourceDefinition\n") {
		t.Errorf("the program rendered as:\n%s\nand renders as:\n%s", want, got)
	}
}

func TestLaunchersStillWork(t *testing.T) {
	user := secondRelease.newProject(t, "stored")
	user.upgrade(t)
	original := user.files(t, ".")
	launcher := filepath.Join(user.dir, "lazyk8s-run")
	// The program exits with 32 when it finds no engine, and a launcher prints something only if it falls back.
	expectRun := func(s shell) {
		t.Helper()
		if _, err := s.try(launcher); err == nil || !strings.HasSuffix(err.Error(), "exit status 32\n") {
			t.Errorf("the launcher ended with: %v", err)
		}
	}
	expectRestored := func() {
		t.Helper()
		user.run(t, currentCommand(t), "build", "--disable")
		if got := user.files(t, "."); !reflect.DeepEqual(got, original) {
			t.Errorf("the project had %q, and has %q", original, got)
		}
	}

	user.run(t, secondRelease.command(t), "build", "--enable")
	expectRun(shell{user.dir, []string{"PATH=" + filepath.Dir(currentCommand(t)) + string(filepath.ListSeparator) + os.Getenv("PATH")}})
	expectRestored()

	user.run(t, secondRelease.command(t), "build", "--enable")
	user.run(t, currentCommand(t), "build", "--enable")
	expectRun(user)
	expectRestored()
}
