package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	ourRoot      = "github.com/lazyk8s/lazyk8s"
	officialRoot = "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
)

// A workspace is a module outside the checkout, with a folder for each program and side, and their build caches.
type workspace struct {
	results
	ctx           context.Context
	dir, checkout string
}

// setUp makes the module, and builds the lazyk8s command into its folder as "go install" would.
func (w *workspace) setUp() error {
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(w.checkout, "dev", name))
		if err := errors.Join(err, os.WriteFile(filepath.Join(w.dir, name), text, 0o644)); err != nil {
			return err
		}
	}
	// These settings would change what a build costs.
	err := errors.Join(os.Setenv("GOFLAGS", "-buildvcs=false"), os.Setenv("GOWORK", "off"),
		os.Unsetenv("GOGC"), os.Unsetenv("GOMEMLIMIT"), os.Unsetenv("GOCACHEPROG"),
		os.Setenv("PATH", w.dir+string(filepath.ListSeparator)+os.Getenv("PATH")))
	if err != nil {
		return err
	}
	if _, err := w.run(w.dir, nil, "go", "mod", "edit", "-module=example.com/bench", "-replace="+ourRoot+"="+w.checkout); err != nil {
		return err
	}
	progress("building the lazyk8s command")
	_, err = w.run(w.checkout, nil, "go", "build", "-o", filepath.Join(w.dir, "lazyk8s"), "./cmd/lazyk8s")
	return err
}

// A cost is that of a command and all that it starts, in seconds. The peak is that of the largest of those processes.
type cost struct{ cpu, wall, peakGB float64 }

func (w *workspace) run(dir string, env []string, name string, args ...string) (cost, error) {
	cmd := exec.CommandContext(w.ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	start := time.Now()
	output, err := cmd.CombinedOutput()
	if err == nil && (strings.Contains(string(output), "whole SDK") || strings.Contains(string(output), "ordinary build")) {
		err = errors.New("the build was not slim")
	}
	if err != nil {
		return cost{}, fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, output)
	}
	state := cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{(state.UserTime() + state.SystemTime()).Seconds(), time.Since(start).Seconds(), peak / 1e9}, nil
}

// newCache returns a new build cache with the contents of another, or an empty one for "".
func (w *workspace) newCache(from string) (string, error) {
	to, err := os.MkdirTemp(w.dir, ".cache-")
	if err != nil || from == "" {
		return to, err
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
