package compat

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

const lazyModule = "github.com/lazyk8s/lazyk8s"

// A release is a commit whose API, flags, generated code and files must keep working.
type release string

const (
	// firstRelease has only the commands gen, migrate and render.
	firstRelease  release = "bc85971bc91ffb423770545d8572a54d3b591ff8"
	secondRelease release = "fbfef562320adab05a89913175a66878c992c4b0"
)

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	for _, r := range []release{firstRelease, secondRelease} {
		t.Run(string(r[:8]), func(t *testing.T) { test(t, r) })
	}
}

var (
	// checkout is the repository's root.
	checkout string
	// scratch holds what the tests share.
	scratch string
)

func TestMain(m *testing.M) {
	var err error
	if checkout, err = filepath.Abs(filepath.Join("..", "..")); err == nil {
		scratch, err = os.MkdirTemp("", "lazyk8s-compat-")
	}
	if err == nil {
		err = errors.Join(os.Setenv("GOWORK", "off"), os.Setenv("LAZYK8S_CACHE", filepath.Join(scratch, "cache")),
			os.Setenv("KUBECONFIG", filepath.Join(scratch, "no-cluster")))
	}
	if err == nil {
		m.Run() // the test binary exits with its result
		err = os.RemoveAll(scratch)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "compat:", err)
		os.Exit(1)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A shell runs commands in a folder, with additions to the environment.
type shell struct {
	dir string
	env []string
}

// try returns a command's standard output. Its error holds all that the command printed.
func (s shell) try(name string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = s.dir, &stderr
	cmd.Env = append(cmd.Environ(), s.env...)
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s%s", name, strings.Join(args, " "), err, out, &stderr)
	}
	return string(out), err
}

func (s shell) run(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := s.try(name, args...)
	check(t, err)
	return out
}

// source returns a folder with the release's files.
func (r release) source(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(scratch, string(r))
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	if _, err := (shell{dir: checkout}).try("git", "archive", "--prefix="+string(r)+"/", "--output="+dir+".tar", string(r)); err != nil {
		t.Fatalf("these tests need a clone with its history: %v", err)
	}
	shell{dir: scratch}.run(t, "tar", "-xf", dir+".tar")
	return dir
}

func readGoMod(t *testing.T, name string) *modfile.File {
	t.Helper()
	text, err := os.ReadFile(name)
	check(t, err)
	mod, err := modfile.Parse(name, text, nil)
	check(t, err)
	return mod
}

// newestModule returns an empty module that takes lazyk8s from the folder sdk. It has the versions of
// dev/go.mod, which are the newest, so the build cache holds its dependencies.
func newestModule(t *testing.T, sdk string) shell {
	t.Helper()
	user := shell{dir: t.TempDir()}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(checkout, "dev", name))
		check(t, err)
		check(t, os.WriteFile(filepath.Join(user.dir, name), text, 0o644))
	}
	user.run(t, "go", "mod", "edit", "-module=example.com/user", "-replace="+lazyModule+"="+sdk)
	return user
}
