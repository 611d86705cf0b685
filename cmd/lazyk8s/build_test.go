package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBuildWritesAnExecutable(t *testing.T) {
	output := filepath.Join(t.TempDir(), "bin", "guestbook")
	lazyk8s(t.Context(), "", "build", "../../examples/guestbook", "-v", "-o", output).expect(t, 0, "", " Output types.")
	if info, err := os.Stat(output); err != nil || info.Size() == 0 {
		t.Errorf("there is no executable: %v", err)
	}
}

func TestBuildEnablesAndDisablesInTheProgramsFolder(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "infra"), 0o755))
	write(t, filepath.Join(dir, "Pulumi.yml"), "name: shop\nruntime: go\nmain: infra\nconfig: {required: {type: string}}\n")
	for _, step := range []struct {
		flag, message string
		hasScript     bool
	}{{"--enable", "Commit", true}, {"--disable", "itself again", false}, {"--disable", "unchanged", false}} {
		lazyk8s(t.Context(), "", "build", step.flag, dir).expect(t, 0, "", step.message)
		if _, err := os.Stat(filepath.Join(dir, "infra", "lazyk8s-run")); (err == nil) != step.hasScript {
			t.Errorf("after %s: %v", step.flag, err)
		}
	}
}

func TestDisableQuotesWhatItCannotRestore(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "Pulumi.yaml")
	write(t, file, "name: shop\nruntime:\n  name: go\n  options:\n    buildTarget: bin/shop\n")
	lazyk8s(t.Context(), "", "build", "--enable", dir).expect(t, 0, "", "Commit")
	write(t, file, strings.Replace(readText(t, file), "./lazyk8s-run", `"./lazyk8s-run"`, 1))
	lazyk8s(t.Context(), "", "build", "--disable", dir).expect(t, 0, "", "it had:\n    buildTarget: bin/shop\n")
}

func TestBuildRefusals(t *testing.T) {
	for want, args := range map[string][]string{
		"has no Pulumi.yaml":      {"--enable", t.TempDir()},
		"has projects below it":   {"testdata/team"},
		"absent is not a folder":  {"absent"},
		"--output needs a file":   {"-o", ""},
		"none of the others":      {"--enable", "--disable"},
		"program is package main": {"../../internal/lazy"},
	} {
		lazyk8s(t.Context(), "", append([]string{"build"}, args...)...).expect(t, 1, "", want)
	}
}

func TestPathsLeadWhereTheyDoForOtherCommands(t *testing.T) {
	dir := t.TempDir()
	for _, folder := range []string{"app", "real/app", "real/work"} {
		write(t, filepath.Join(dir, folder, "Pulumi.yaml"), "name: shop\nruntime: go\n")
	}
	write(t, filepath.Join(dir, "real", "app", "Pulumi.dev.yaml"), "config: [the real one\n")
	check(t, os.Symlink(filepath.Join("real", "work"), filepath.Join(dir, "link")))
	t.Chdir(filepath.Join(dir, "link"))
	lazyk8s(t.Context(), "", "render", "../app").expect(t, 1, "", "Pulumi.dev.yaml")
	lazyk8s(t.Context(), "", "build", "--enable", "../app").expect(t, 0, "", "Commit")
	if _, err := os.Stat(filepath.Join(dir, "real", "app", "lazyk8s-run")); err != nil {
		t.Errorf("another project was enabled: %v", err)
	}
}
