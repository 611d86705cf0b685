package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	ourRoot      = "github.com/lazyk8s/lazyk8s"
	officialRoot = "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
)

// A side is an SDK, or none.
type side string

const (
	floor    side = "floor"
	official side = "official"
	lazy     side = "lazyk8s"
)

// A workspace is a module outside the checkout, with a folder for each program and side.
type workspace struct {
	ctx           context.Context
	dir, checkout string
	// base is a build cache that holds Pulumi and nothing of either SDK.
	base string
}

func newWorkspace(ctx context.Context, checkout string) (*workspace, error) {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	// The caches are copied by hard links, so they must share a file system.
	base := filepath.Join(userCache, "lazyk8s", "bench-base")
	if err := os.MkdirAll(base, 0o755); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(filepath.Dir(base), "bench-run-")
	if err != nil {
		return nil, err
	}
	w := &workspace{ctx: ctx, dir: dir, checkout: checkout, base: base}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, readErr := os.ReadFile(filepath.Join(checkout, "dev", name))
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(dir, name), text, 0o644))
	}
	if err == nil {
		_, err = w.goCommand(base, dir, "mod", "edit", "-module=example.com/bench", "-replace="+ourRoot+"="+checkout)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return w, nil
}

// goCommand runs the go command with a build cache, and without the settings that would change its cost.
func (w *workspace) goCommand(cache, dir string, args ...string) (*os.ProcessState, error) {
	cmd := exec.CommandContext(w.ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOCACHE="+cache, "GOFLAGS=-buildvcs=false", "GOWORK=off", "GOGC=", "GOMEMLIMIT=", "GOCACHEPROG=")
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return cmd.ProcessState, nil
}

// cloneCache returns a new build cache with the contents of another.
func (w *workspace) cloneCache(from string) (string, error) {
	to, err := os.MkdirTemp(w.dir, ".cache-")
	if err != nil {
		return "", err
	}
	return to, fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o755)
		}
		return os.Link(filepath.Join(from, name), filepath.Join(to, name))
	})
}

var ourImport = regexp.MustCompile(`"` + ourRoot + `/(.*?)(/patch)?"`)

// source returns a program for one side. The official one differs in its import paths alone.
func (w *workspace) source(program string, s side) (string, error) {
	text, err := os.ReadFile(filepath.Join(w.checkout, "dev", "bench", "testdata", program, "main.go"))
	if err != nil || s != official {
		return string(text), err
	}
	groups, err := os.ReadFile(filepath.Join(w.checkout, "kubernetes", "all", "all.gen.go"))
	all := "_ " + strings.Join(ourImport.FindAllString(string(groups), -1), "; _ ")
	source := strings.Replace(string(text), `_ "`+ourRoot+`/kubernetes/all"`, all, 1)
	return ourImport.ReplaceAllString(source, `"`+officialRoot+`/$1"`), err
}
