package render

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeDir(t *testing.T, dir Dir, documents []Document) error {
	_, err := dir.Write(t.Context(), documents)
	return err
}

func TestWriteDirRemovesOnlyItsOwnFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(project string, names ...string) error {
		var objects []provider.Object
		for _, name := range names {
			objects = append(objects, newObject("v1", "ConfigMap", name, nil))
		}
		return writeDir(t, Dir{Path: ".", Project: project}, printed(t, false, objects...))
	}
	must(t, write("one", "kept", "stale"))
	must(t, write("two", "other"))
	text, err := os.ReadFile("30_configmap_stale.yaml")
	must(t, err)
	must(t, os.WriteFile("30_configmap_copy.yaml", text, 0o644))
	must(t, write("one", "kept"))

	for _, name := range []string{"other", "copy"} {
		if err := write("one", "new", name); err == nil || !strings.Contains(err.Error(), "is in the way") {
			t.Errorf("writing over %s gave %v", name, err)
		}
	}
	want := []string{"30_configmap_copy.yaml", "30_configmap_kept.yaml", "30_configmap_other.yaml"}
	if got, _ := filepath.Glob("*"); !slices.Equal(got, want) {
		t.Errorf("the folder has %v, want %v", got, want)
	}
}

func TestWriteNamesTheFilesThatItMoves(t *testing.T) {
	dir := Dir{Path: t.TempDir(), Project: "app"}
	a, b := newObject("v1", "ConfigMap", "a", nil), newObject("v1", "ConfigMap", "b", nil)
	a.Provider, b.Provider = "east", "west"
	must(t, writeDir(t, dir, printed(t, false, a)))
	notes, err := dir.Write(t.Context(), printed(t, false, a, b))
	want := "moved " + filepath.Join(dir.Path, "30_configmap_a.yaml") + " to " + filepath.Join(dir.Path, "east", "30_configmap_a.yaml")
	if must(t, err); !slices.Equal(notes, []string{want}) {
		t.Errorf("got %q, want %q", notes, want)
	}
}

func TestFileNamesSuitEverySystem(t *testing.T) {
	var objects []provider.Object
	for _, name := range []string{"a:b", "A:B", "a-b", `../..\up`, "con", strings.Repeat("x", 300), strings.Repeat("x", 301)} {
		objects = append(objects, newObject("rbac.authorization.k8s.io/v1", "ClusterRole", name, nil))
	}
	seen := map[string]bool{}
	for _, name := range fileNames(printed(t, false, objects...)) {
		if seen[strings.ToLower(name)] || strings.ContainsAny(name, `<>:"/\|?*`) || len(name) > 128 {
			t.Errorf("%q is repeated or unsafe", name)
		}
		seen[strings.ToLower(name)] = true
	}
}

func TestShownSecretsMakeAFilePrivate(t *testing.T) {
	dir, secret := t.TempDir(), newObject("v1", "Secret", "a", m{"data": value.Secret{Value: m{"key": "hunter2"}}})
	path := filepath.Join(dir, "30_secret_a.yaml")
	for _, show := range []bool{false, true} {
		must(t, writeDir(t, Dir{Path: dir, Project: "one"}, printed(t, show, secret)))
		text, err := os.ReadFile(path)
		if must(t, err); strings.Contains(string(text), "hunter2") != show || !strings.Contains(string(text), "key:") {
			t.Errorf("with show %v the file is\n%s", show, text)
		}
	}
	info, err := os.Stat(path)
	if must(t, err); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestEachProviderGetsAFolder(t *testing.T) {
	dir := t.TempDir()
	expect := func(providers []string, want ...string) []Document {
		t.Helper()
		var objects []provider.Object
		for _, name := range providers {
			o := newObject("v1", "ConfigMap", "a", nil)
			o.Provider, o.Resource.Provider = name, &engine.Resource{Name: name}
			objects = append(objects, o)
		}
		documents := printed(t, false, objects...)
		must(t, writeDir(t, Dir{Path: dir, Project: "one"}, documents))
		var got []string
		must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
			got = append(got, regexp.MustCompile(`\+\w+`).ReplaceAllString(name, "+"))
			return err
		}))
		if !slices.Equal(got[1:], want) {
			t.Errorf("for %v the folder has %v, want %v", providers, got[1:], want)
		}
		return documents
	}
	// These files are as the first release wrote them. The second is from a run with --out DIR/staging.
	const released = "# Written by lazyk8s render for project \"one\" as 30_configmap_old.yaml; edits will be lost.\nkind: ConfigMap\n"
	must(t, os.Mkdir(filepath.Join(dir, "staging"), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "30_configmap_old.yaml"), []byte(released), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, "staging", "30_configmap_old.yaml"), []byte(released), 0o644))

	documents := expect([]string{"east", "../Up"},
		"-up+", "-up+/30_configmap_a.yaml", "east", "east/30_configmap_a.yaml", "staging", "staging/30_configmap_old.yaml")
	if text := string(Join(documents)); !strings.Contains(text, "---\n# Provider: \"east\"\napiVersion") {
		t.Errorf("the stream does not name the providers:\n%s", text)
	}
	expect([]string{"east"}, "30_configmap_a.yaml", "staging", "staging/30_configmap_old.yaml")
}
