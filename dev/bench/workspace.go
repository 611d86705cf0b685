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

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
)

// A workspace is a folder outside the checkout with the command, the programs' modules and the caches.
type workspace struct {
	*results
	ctx           context.Context
	dir, checkout string
}

func (w *workspace) path(names ...string) string {
	return filepath.Join(w.dir, filepath.Join(names...))
}

func (w *workspace) command() string { return w.path("bin", "lazyk8s") }

// module returns the folder of a program's module. Both have the versions of dev/clouds, and one adds lazyk8s.
func (w *workspace) module(p program) string {
	if p.isOurs {
		return w.path("ours")
	}
	return w.path("official")
}

func (w *workspace) setUp() error {
	// These settings would change what a build costs, or let a program reach an engine.
	errs := []error{os.Setenv("GOFLAGS", "-buildvcs=false"), os.Setenv("GOWORK", "off")}
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "PULUMI_") || strings.HasPrefix(name, "LAZYK8S_") {
			errs = append(errs, os.Unsetenv(name))
		}
	}
	if err := errors.Join(append(errs, os.Unsetenv("GOGC"), os.Unsetenv("GOMEMLIMIT"), os.Unsetenv("GOCACHEPROG"))...); err != nil {
		return err
	}
	progress("building the lazyk8s command")
	if _, err := w.run(w.checkout, nil, append(append([]string{"go", "build", "-o", w.command()}, build.Flags...), "./cmd/lazyk8s")...); err != nil {
		return err
	}
	ours := w.module(program{isOurs: true})
	for _, dir := range []string{w.module(floor), ours} {
		if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
			return err
		}
		for _, name := range []string{"go.mod", "go.sum"} {
			if err := copyFile(filepath.Join(dir, name), filepath.Join(w.checkout, "dev", "clouds", name)); err != nil {
				return err
			}
		}
		if _, err := w.run(dir, nil, "go", "mod", "edit", "-module=example.com/bench"); err != nil {
			return err
		}
	}
	_, err := w.run(ours, nil, "go", "mod", "edit", "-require="+ourRoot+"@v0.0.0", "-replace="+ourRoot+"="+w.checkout)
	return err
}

func copyFile(to, from string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, text, 0o644)
}

// A cost is that of a command and all that it starts, in seconds. The peak is that of the largest of those processes.
type cost struct {
	cpu, wall, peakGB float64
	output            string
}

// run fails if the command does, or if lazyk8s says that it did not build as it should.
func (w *workspace) run(dir string, env []string, args ...string) (cost, error) {
	return w.runUntil(ending{}, dir, env, args...)
}

// An ending is a command's exit code, and a part of its output.
type ending struct {
	code    int
	message string
}

// runUntil is run for a command that must end in another way than with success.
func (w *workspace) runUntil(want ending, dir string, env []string, args ...string) (cost, error) {
	cmd := exec.CommandContext(w.ctx, args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	start := time.Now()
	text, err := cmd.CombinedOutput()
	wall, output := time.Since(start).Seconds(), string(text)
	switch {
	case strings.Contains(output, "lazyk8s: ") || strings.Contains(output, "ordinary build"):
		err = errors.New("the build was not slim")
	case cmd.ProcessState.ExitCode() == want.code && strings.Contains(output, want.message):
		err = nil
	case want != ending{}:
		err = errors.Join(err, fmt.Errorf("it should have ended with %+v", want))
	}
	if err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, output)
	}
	state := cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{(state.UserTime() + state.SystemTime()).Seconds(), wall, peak / 1e9, output}, nil
}

// linkTree makes a folder hold the same files as another.
func linkTree(to, from string) error {
	if err := os.RemoveAll(to); err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o755)
		}
		return os.Link(filepath.Join(from, name), filepath.Join(to, name))
	})
}
