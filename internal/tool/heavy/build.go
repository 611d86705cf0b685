package heavy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/progress"
)

// maxAge is how long an unused build is kept.
const maxAge = 30 * 24 * time.Hour

// All programs are built alike, so that they share compiled packages. Leaving out inlining and
// debug data shortens the build much more than it slows the programs.
var (
	buildFlags = []string{"-trimpath", "-gcflags=all=-l -dwarf=false", "-ldflags=-s -w"}
	// These override the user's settings, which are meant for the user's own code.
	// An empty GOFLAGS would not override one that was set with "go env -w".
	buildEnv = []string{
		"GOFLAGS=-mod=readonly -buildvcs=false", "GOWORK=off", "GO111MODULE=on", "CGO_ENABLED=0",
		"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOGC=400",
	}
)

// Build returns the program's executable, and builds it unless the cache has it.
func (p Program) Build(ctx context.Context) (Executable, error) {
	source, err := findSource(ctx, p.Dir)
	if err != nil {
		return Executable{}, err
	}
	fingerprint, err := source.fingerprint(p.Name)
	if err != nil {
		return Executable{}, err
	}
	store, err := cache.Open("heavy", maxAge)
	if err != nil {
		return Executable{}, err
	}
	file := "lazyk8s-" + p.Name
	if runtime.GOOS == "windows" {
		file += ".exe"
	}
	key := p.Name + "-" + cache.Key(slices.Concat([]string{fingerprint}, buildFlags, buildEnv)...)
	if p.Progress == nil {
		p.Progress = io.Discard
	}
	stopWaiting := sync.OnceValue(progress.Start(p.Progress, "waiting for another run to build lazyk8s's "+p.Name+" program").Stop)
	defer stopWaiting()
	dir, err := store.Entry(ctx, key, func(dir string) error {
		stopWaiting()
		if err := p.compile(ctx, source, filepath.Join(dir, file)); err != nil {
			return err
		}
		if after, err := source.fingerprint(p.Name); err != nil || after != fingerprint {
			return errors.Join(fmt.Errorf("the files in %s changed during the build; run the command again", source.dir), err)
		}
		return nil
	})
	return Executable{p, filepath.Join(dir, file)}, err
}

func (p Program) compile(ctx context.Context, source source, executable string) error {
	report := progress.Start(p.Progress, "building the "+p.Name+" program (once; it takes minutes)")
	dir, err := source.fetch(ctx, filepath.Dir(executable))
	if err != nil {
		report.Stop()
		return err
	}
	// A build that is killed cannot remove its temporary files, but the cache removes this folder.
	g := gocmd.Go{Dir: dir, Env: append(slices.Clone(buildEnv), "GOTMPDIR="+filepath.Dir(executable))}
	err = g.Run(ctx, nil, report, slices.Concat([]string{"build", "-v", "-o", executable}, buildFlags, []string{"./cmd/" + p.Name})...)
	output := report.Stop()
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case bytes.Contains(output, []byte("requires go >=")):
		output = append(output, "Install that version of Go, or set GOTOOLCHAIN=auto so that Go downloads it. Your own module can stay at its version."...)
	}
	return failure("lazyk8s's "+p.Name+" program could not be built", err, gocmd.WithoutDownloads(output))
}
