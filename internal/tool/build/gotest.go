package build

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// Test runs "go test" with the given arguments against one slim copy for all the packages, and returns its exit code.
func Test(ctx context.Context, opts Options, args []string, stdout io.Writer) (code int, err error) {
	line := parseTestLine(args)
	if line.dir != "" {
		opts.Dir = line.dir
	}
	b, err := withCache(ctx, opts, func(b *builder) error {
		store, err := cache.OpenIn(b.cacheRoot, "programs", maxAge)
		if err != nil {
			return err
		}
		root, _ := store.Find("")
		scratch, err := os.MkdirTemp(root, "test")
		if err != nil {
			return cache.UnusableError{Err: err}
		}
		defer func() { _ = os.RemoveAll(scratch) }() // or the cache's trimming does
		flags, err := b.prepareTest(ctx, line, scratch)
		if err != nil {
			return err
		}
		// The variables that tune the compiler would reach the tests too, so prepareTest has done the compiling.
		err = b.goCommand.Run(ctx, stdout, b.Stderr, slices.Concat([]string{"test"}, flags, line.args)...)
		if exit := new(exec.ExitError); errors.As(err, &exit) {
			code, err = exit.ExitCode(), nil
		}
		return err
	})
	if err == nil {
		b.close()
	}
	return code, err
}

// prepareTest compiles the slim copies, so that a fault in one is never taken for a test's. It returns the flags for "go test".
func (b *builder) prepareTest(ctx context.Context, line testLine, scratch string) (flags []string, err error) {
	has := func(flag string) bool { return line.has(flag) || b.sets("-"+flag) }
	// The go command measures a package's own files, whatever the overlay says, and -coverpkg may name any package.
	if b.Whole || line.has("overlay") || has("coverpkg") {
		return nil, nil
	}
	listed, err := b.list(ctx, slices.Concat([]string{"-test"}, line.buildFlags, line.patterns)...)
	if err != nil {
		return nil, ctx.Err() // go test says what is wrong, in its own words
	}
	packages := withoutVariants(listed, has("cover") || has("coverprofile") || has("covermode"))
	flags = slices.DeleteFunc(b.flags(), func(flag string) bool {
		switch name, _, _ := strings.Cut(flag, "="); name {
		case "-trimpath":
			return b.asksForSourcePaths(packages)
		case "-gcflags", "-ldflags": // measurements need optimised code and symbols, and so does a debugger
			return slices.ContainsFunc([]string{"bench", "fuzz", "cpuprofile", "memprofile", "c"}, line.has)
		}
		return false
	})
	copies, _, err := b.trySlim(ctx, packages, scratch, func(copies slimCopies) ([]byte, error) {
		// Of Pulumi's packages that are cut, the program links few, and the SDKs import those.
		sdks := slices.DeleteFunc(slices.Clone(copies.packages), func(path string) bool {
			return gocmd.Within(path, self.PulumiModule) && path != self.PulumiPackage
		})
		if len(sdks) == 0 {
			return nil, nil
		}
		return b.goBuild(ctx, b.with(copies.areSmall), scratch, slices.Concat(flags, line.buildFlags, []string{"-overlay=" + copies.overlay}, sdks)...)
	})
	if errors.As(err, new(notSlimmedError)) {
		b.note("testing with the whole SDKs, because %s", firstError(err.Error()))
		return flags, nil
	}
	if errors.Is(err, ErrCompile) {
		err = nil // go test reports it
	}
	for _, fallback := range copies.summary.Fallbacks {
		b.note("%s", fallback)
	}
	return append(flags, "-overlay="+copies.overlay), err
}

// withoutVariants merges what "go list -test" prints into one package for each import path, with its test files.
// A package that is named but has no tests is an ordinary dependency, unless its coverage is measured.
func withoutVariants(listed []*listedPackage, isCovered bool) (packages []*listedPackage) {
	plain := func(path string) string { path, _, _ = strings.Cut(path, " "); return path }
	places := map[string]int{}
	for _, p := range listed {
		if p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") {
			continue
		}
		hasTests := slices.ContainsFunc(p.GoFiles, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
		p.ImportPath, p.DepOnly = plain(p.ImportPath), !hasTests && (p.DepOnly || !isCovered)
		for i, path := range p.Imports {
			p.Imports[i] = plain(path)
		}
		switch at, isKnown := places[p.ImportPath]; {
		case !isKnown:
			places[p.ImportPath], packages = len(packages), append(packages, p)
		case hasTests:
			packages[at] = p
		}
	}
	return packages
}

// asksForSourcePaths reports whether the user's code may find its files by the paths that -trimpath takes away.
func (b *builder) asksForSourcePaths(packages []*listedPackage) bool {
	return slices.ContainsFunc(packages, func(p *listedPackage) bool {
		return p.Module.Main && slices.Contains(p.Imports, "runtime") && slices.ContainsFunc(p.GoFiles, func(name string) bool {
			text, _ := os.ReadFile(filepath.Join(p.Dir, name)) // go test reports a failure
			return bytes.Contains(text, []byte("runtime.Caller")) || bytes.Contains(text, []byte("runtime.GOROOT"))
		})
	})
}
