package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// olderOfficial is a version of the official SDK that asks for an older plugin than lazyk8s does.
const olderOfficial = "4.28.0"

// TestOfficialSDKWithTheLauncher deploys a program that has not migrated, from a checkout with CRLF line breaks.
func TestOfficialSDKWithTheLauncher(t *testing.T) {
	t.Parallel()
	command := lazyk8s.path(t)
	author := shell{dir: newModule(t, "dev"), env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}}
	copyInto(t, author.dir, filepath.Join("programs", "testdata", "unmigrated"))
	author.run(t, "go", "mod", "edit", "-require="+officialModule+"@v"+olderOfficial)
	author.run(t, "go", "list", "-mod=mod", "-deps", ".")
	module := readFile(t, author.dir, "go.mod")
	author.run(t, command, "build", "--enable", "--replace", checkout)
	author.run(t, "git", "init")
	author.run(t, "git", "add", "--all")
	author.run(t, "git", "-c", "user.name=e2e", "-c", "user.email=e2e@example.com", "commit", "--message=Enable")

	// The colleague's own lazyk8s must give way to the pinned one.
	cache := t.TempDir()
	colleague := shell{dir: t.TempDir(), env: []string{"LAZYK8S_CACHE=" + cache, "PATH=" + fakeCommand(t, "exit 9") + ":" + os.Getenv("PATH")}}
	author.run(t, "git", "clone", "--config=core.autocrlf=true", ".", colleague.dir)
	if !bytes.Contains(readFile(t, colleague.dir, "Pulumi.yaml"), []byte("\r\n")) {
		t.Fatal("git converted nothing")
	}
	ns := newNamespace(t, "unmigrated")
	s := newStack(t, colleague, ns)
	expectSlim(t, s.up(t))
	if builders, _ := os.ReadDir(filepath.Join(cache, "launchers")); builders == nil {
		t.Error("the launcher did not run")
	}
	ns.expect(t, "configmap/settings", "{.data.greeting}", "hello")
	ns.expectSecret(t, "login", "password", password)
	s.expectEncrypted(t, password)
	s.expectOneError(t)

	plugins := s.plugins(t)
	if !slices.Contains(plugins, plugin{"resource", "kubernetes", olderOfficial}) {
		t.Errorf("Pulumi picks the plugins %v", plugins)
	}
	colleague.run(t, command, "build", "--disable")
	s.expectNoChanges(t)
	if after := s.plugins(t); !reflect.DeepEqual(after, plugins) {
		t.Errorf("Pulumi picked the plugins %v with the launcher, and picks %v without", plugins, after)
	}
	if after := bytes.ReplaceAll(readFile(t, colleague.dir, "go.mod"), []byte("\r"), nil); !bytes.Equal(after, module) {
		t.Errorf("go.mod became:\n%s", after)
	}

	t.Run("with no pin and no command", func(t *testing.T) {
		colleague.run(t, command, "build", "--enable")
		s.env = append(s.env, "PATH="+pathWithoutCommand(t))
		if out := s.expectOneError(t); !strings.Contains(out, "ordinary build") {
			t.Errorf("the preview does not say how it built:\n%s", out)
		}
	})
}

// expectOneError makes the program fail. It exits with 32, which tells Pulumi that the error has been reported.
func (s *stack) expectOneError(t *testing.T) (output string) {
	t.Helper()
	_, err := s.try(t, "pulumi", "preview", "--non-interactive", "--color=never", "--config=fail=true")
	s.pulumi(t, "config", "rm", "fail")
	if err == nil || !strings.Contains(err.Error(), "told to fail") || strings.Contains(err.Error(), "exit code") || strings.Contains(err.Error(), "exit status 32") {
		t.Fatalf("the preview should fail with the program's error alone, but got: %v", err)
	}
	return err.Error()
}

func expectSlim(t *testing.T, output string) {
	t.Helper()
	if strings.Contains(output, "lazyk8s: ") || strings.Contains(output, "ordinary build") {
		t.Errorf("the build was not slim, or not quiet:\n%s", output)
	}
}

// fakeCommand returns a folder with a shell script that is named lazyk8s.
func fakeCommand(t *testing.T, script string) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "lazyk8s"), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	return dir
}

// pathWithoutCommand returns a PATH that has every command but a lazyk8s that the developer has installed.
func pathWithoutCommand(t *testing.T) string {
	t.Helper()
	var dirs []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if _, err := os.Stat(filepath.Join(dir, "lazyk8s")); err == nil {
			entries, err := os.ReadDir(dir)
			check(t, err)
			others := t.TempDir()
			for _, entry := range entries {
				check(t, os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(others, entry.Name())))
			}
			check(t, os.Remove(filepath.Join(others, "lazyk8s")))
			dir = others
		}
		dirs = append(dirs, dir)
	}
	return strings.Join(dirs, ":")
}

type plugin struct{ Kind, Name, Version string }

// plugins returns those that Pulumi finds the program to need.
func (s *stack) plugins(t *testing.T) []plugin {
	t.Helper()
	var about struct{ Plugins []plugin }
	s.decode(t, &about, "about", "--json")
	return about.Plugins
}
