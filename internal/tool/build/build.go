// Package build compiles a Pulumi program quickly: against a slim copy of the SDK, and with flags
// that suit a program which runs once and waits on a network.
//
// Every build asks the go command which files the program is made of, so a stale executable is never taken for a new one.
package build

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/progress"
)

// maxAge is how long an unused slim copy or executable stays in the cache. Go's own cache keeps as long.
const maxAge = 5 * 24 * time.Hour

// ErrCompile is returned after the compiler's own messages have been written.
var ErrCompile = errors.New("the program does not compile")

// To compiles the main package in dir into the file output. Progress and the compiler's messages go to stderr.
// The summary is zero if the program was built with the whole SDK.
func To(ctx context.Context, dir, output string, stderr io.Writer) (slim.Summary, error) {
	absolute, err := atomicfs.Abs(output)
	if err != nil {
		return slim.Summary{}, err
	}
	if os.IsPathSeparator(output[len(output)-1]) {
		absolute += string(filepath.Separator) // go build takes it for a folder
	}
	g, err := newGoCommand(ctx, dir, stderr)
	if err != nil {
		return slim.Summary{}, err
	}
	folder, unlock, err := g.lockedFolder(ctx, "output "+absolute)
	if err != nil {
		return slim.Summary{}, err
	}
	defer unlock()
	return g.update(ctx, absolute, folder)
}

// A Program is an executable in the cache. No other build changes it until it is released.
type Program struct {
	Path    string
	Summary slim.Summary
	Release func()
}

// Cached compiles the main package in dir into the cache, where an executable that is up to date is kept as it is.
func Cached(ctx context.Context, dir string, stderr io.Writer) (Program, error) {
	g, err := newGoCommand(ctx, dir, stderr)
	if err != nil {
		return Program{}, err
	}
	folder, unlock, err := g.lockedFolder(ctx, g.dir)
	if err != nil {
		return Program{}, err
	}
	// On the same disk, the linker's output is moved into place, and so is never seen half written.
	g.env.GOTMPDIR = folder
	program := Program{Path: filepath.Join(folder, "program"+g.env.GOEXE), Release: unlock}
	if program.Summary, err = g.update(ctx, program.Path, folder); err != nil {
		unlock()
		return Program{}, err
	}
	return program, nil
}

// lockedFolder returns a folder in the cache that only the caller uses until it unlocks it.
func (g goCommand) lockedFolder(ctx context.Context, name string) (folder string, unlock func(), err error) {
	store, err := cache.Open("programs", maxAge)
	if err != nil {
		return "", nil, err
	}
	key := cache.Key(name)
	if folder, err = store.Entry(ctx, key, func(string) error { return nil }); err != nil {
		return "", nil, err
	}
	defer progress.Start(g.stderr, "waiting for another command that uses "+filepath.Base(g.dir)).Stop()
	unlock, err = store.Lock(ctx, key)
	return folder, unlock, err
}

// update builds the executable, unless the stamp in folder shows that it is up to date.
func (g goCommand) update(ctx context.Context, executable, folder string) (slim.Summary, error) {
	packages, err := g.list(ctx)
	if err != nil {
		return slim.Summary{}, g.buildWhole(ctx, executable, err)
	}
	if name := packages[len(packages)-1].Name; name != "main" {
		return slim.Summary{}, fmt.Errorf("%s holds package %s, but a Pulumi program is package main", g.dir, name)
	}
	inputs := g.inputs(packages)
	if last := new(stamp); last.holds(folder, executable, inputs) {
		return last.Summary, nil
	}
	if inputs == "" && filepath.Dir(executable) == folder {
		// The go command would keep the executable after a change to a C library. Pulumi's own build links every time.
		_ = os.Remove(executable)
	}
	summary, err := g.buildSlim(ctx, executable, packages)
	// If a file was saved during the build, there is no telling which version was compiled.
	if err == nil && inputs != "" && inputs == g.inputs(packages) {
		stamp{Inputs: inputs, Summary: summary}.write(ctx, folder, executable)
	}
	return summary, err
}

// buildSlim builds against the slim copy, and with the whole SDK if that fails for any reason.
// So the errors that a user sees are always those of the real source.
func (g goCommand) buildSlim(ctx context.Context, executable string, packages []listedPackage) (slim.Summary, error) {
	sdk, err := g.slimCopy(ctx, packages)
	if err == nil && sdk.overlay != "" {
		var messages []byte
		if messages, err = g.build(ctx, executable, "-overlay="+sdk.overlay); err == nil {
			_, err = g.stderr.Write(messages)
			return sdk.summary, err
		}
		err = fmt.Errorf("the slim copy does not compile: %s", firstError(messages))
	}
	return slim.Summary{}, g.buildWhole(ctx, executable, err)
}

// buildWhole builds without a slim copy. If it succeeds and there is a cause, it gives that in one line.
func (g goCommand) buildWhole(ctx context.Context, executable string, cause error) error {
	messages, err := g.build(ctx, executable)
	if _, writeErr := g.stderr.Write(messages); err != nil || writeErr != nil || cause == nil {
		return errors.Join(err, writeErr)
	}
	reason, _, _ := strings.Cut(cause.Error(), "\n")
	_, err = fmt.Fprintf(g.stderr, "lazyk8s: built with the whole SDK, because %s\n", reason)
	return err
}

// firstError returns the first of the compiler's messages that is not a package's heading.
func firstError(messages []byte) string {
	for line := range strings.Lines(string(messages)) {
		if !strings.HasPrefix(line, "#") {
			return strings.TrimSpace(line)
		}
	}
	return "the go command failed"
}
