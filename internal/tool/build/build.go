// Package build compiles a Pulumi program quickly: against a slim copy of the SDK, and with flags
// that suit a program which runs once and waits on a network.
//
// The go command alone decides what is up to date, so a stale executable is never taken for a new one.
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

	"github.com/lazyk8s/lazyk8s/internal/tool/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/slim"
)

// maxAge is how long an unused slim copy or executable stays in the cache. Go's own cache keeps as long.
const maxAge = 5 * 24 * time.Hour

// ErrCompile is returned after the compiler's own messages have been written.
var ErrCompile = errors.New("the program does not compile")

// To compiles the main package in dir into the file output. Progress and the compiler's messages go to stderr.
// The summary is zero if the program was built with the whole SDK.
func To(ctx context.Context, dir, output string, stderr io.Writer) (slim.Summary, error) {
	absolute, err := filepath.Abs(output)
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
	return g.buildSlim(ctx, absolute)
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
	store, err := cache.Open("programs", maxAge)
	if err != nil {
		return Program{}, err
	}
	key := cache.Key(g.dir)
	folder, err := store.Entry(ctx, key, func(string) error { return nil })
	if err != nil {
		return Program{}, err
	}
	unlock, err := store.Lock(ctx, key)
	if err != nil {
		return Program{}, err
	}
	// On the same disk, the linker's output is moved into place, and so is never seen half written.
	g.env.GOTMPDIR = folder
	program := Program{Path: filepath.Join(folder, "program"+g.env.GOEXE), Release: unlock}
	if program.Summary, err = g.buildSlim(ctx, program.Path); err != nil {
		unlock()
		return Program{}, err
	}
	return program, nil
}

// buildSlim builds against the slim copy, and with the whole SDK if that fails for any reason.
// So the errors that a user sees are always those of the real source.
func (g goCommand) buildSlim(ctx context.Context, output string) (slim.Summary, error) {
	packages, err := g.list(ctx)
	if err == nil && packages[len(packages)-1].Name != "main" {
		return slim.Summary{}, fmt.Errorf("%s holds package %s, but a Pulumi program is package main", g.dir, packages[len(packages)-1].Name)
	}
	var sdk slimCopy
	if err == nil {
		sdk, err = g.slimCopy(ctx, packages)
	}
	if err == nil && sdk.overlay != "" {
		var messages []byte
		if messages, err = g.build(ctx, output, "-overlay="+sdk.overlay); err == nil {
			_, err = g.stderr.Write(messages)
			return sdk.summary, err
		}
		err = fmt.Errorf("the slim copy does not compile: %s", firstError(messages))
	}

	messages, buildErr := g.build(ctx, output)
	if _, writeErr := g.stderr.Write(messages); buildErr != nil || writeErr != nil {
		return slim.Summary{}, errors.Join(buildErr, writeErr)
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		_, err = fmt.Fprintf(g.stderr, "lazyk8s: built with the whole SDK, because %s\n", reason)
	}
	return slim.Summary{}, err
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
