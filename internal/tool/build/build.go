// Package build compiles a Pulumi program quickly: against slim copies of its SDKs and of Pulumi's own,
// and with flags that suit a program which runs once and waits on a network.
//
// A fresh machine compiles this package before anything else, so it and all that it imports must stay small.
package build

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/progress"
)

// The variables that a slim executable obeys when it is run under the simulated engine.
const (
	SkipsVariable    = slim.SkipsVariable
	StandInsVariable = slim.StandInsVariable
)

// SlimVariable turns slimming off when it is "off".
const SlimVariable = "LAZYK8S_SLIM"

// maxAge is how long an unused slim copy or executable stays in the cache. Go's own cache keeps as long.
const maxAge = 5 * 24 * time.Hour

// ErrCompile is returned after the compiler's own messages have been written.
var ErrCompile = errors.New("the program does not compile")

// Options say what to build, and how.
type Options struct {
	// Dir is the folder of package main.
	Dir string
	// Env is added to the environment, for the go command and for the settings of lazyk8s.
	Env []string
	// Stderr takes the compiler's messages and notes. It takes progress too, unless NoProgress is set.
	Stderr     io.Writer
	NoProgress bool
	// Whole leaves nothing out. Plain does not either, and builds with Pulumi's own flags.
	Whole, Plain bool
	// Reading, if set, is held while the program's files are read, but not while the build waits for another one of the same program.
	Reading sync.Locker
}

// A Summary says how a program was built.
type Summary struct {
	slim.Summary
	// Fallbacks say what could not be slimmed, and why.
	Fallbacks []string
}

// A Program is an executable in the cache. No other build changes it until it is released.
type Program struct {
	Path    string
	Summary Summary
	Release func()

	// isTemporary is true if Release removes the executable.
	isTemporary bool
}

// To compiles the program into the file output.
func To(ctx context.Context, opts Options, output string) (summary Summary, err error) {
	absolute, err := atomicfs.Abs(output)
	if err != nil {
		return Summary{}, err
	}
	if os.IsPathSeparator(output[len(output)-1]) {
		absolute += string(filepath.Separator) // go build takes it for a folder
	}
	b, err := withCache(ctx, opts, func(b *builder) error {
		b.isForShipping = true
		folder, unlock, err := b.lockedFolder(ctx, "output "+absolute)
		if err != nil {
			return err
		}
		defer unlock()
		summary, err = b.update(ctx, absolute, folder)
		return err
	})
	if err == nil {
		b.close()
	}
	return summary, err
}

// Cached compiles the program into the cache, where an executable that is up to date is kept as it is.
func Cached(ctx context.Context, opts Options) (program Program, err error) {
	_, err = withCache(ctx, opts, func(b *builder) error {
		folder, unlock, err := b.lockedFolder(ctx, fmt.Sprint(b.Dir, b.Whole, b.Plain))
		if err != nil {
			return err
		}
		program = Program{Path: filepath.Join(folder, "program"+b.settings["GOEXE"]), isTemporary: b.isTemporary}
		if program.Summary, err = b.update(ctx, program.Path, folder); err != nil {
			unlock()
			return err
		}
		program.Release = func() { unlock(); b.close() }
		return nil
	})
	if err != nil {
		return Program{}, err
	}
	return program, nil
}

// Why says whether the declarations that have a name are kept, and what for. It compiles nothing.
func Why(ctx context.Context, opts Options, name string) (answers []string, err error) {
	b, err := withCache(ctx, opts, func(b *builder) error {
		packages, err := b.list(ctx, ".")
		if err != nil {
			return err
		}
		s, err := b.newSlimmer(packages)
		if err == nil {
			answers, err = s.program.Why(name)
		}
		return err
	})
	if err == nil {
		b.close()
	}
	return answers, err
}

// withCache calls work, and calls it again with a temporary cache if the user's cannot be written to.
// After a success, the caller closes the builder.
func withCache(ctx context.Context, opts Options, work func(*builder) error) (*builder, error) {
	b, err := newBuilder(ctx, opts)
	if err != nil {
		return nil, err
	}
	if b.cacheRoot = b.getenv(cache.Variable); b.cacheRoot == "" {
		b.cacheRoot, err = cache.Root()
	}
	if err == nil {
		err = work(b)
	}
	var unusable cache.UnusableError
	if !errors.As(err, &unusable) {
		return b, err
	}
	if b.cacheRoot, err = os.MkdirTemp("", "lazyk8s-cache-"); err != nil {
		return nil, errors.Join(unusable, err)
	}
	b.isTemporary = true
	b.note("building without the cache, because %v", unusable)
	if err = work(b); err != nil {
		b.close()
	}
	if errors.As(err, &unusable) {
		err = fmt.Errorf("the temporary folder cannot be used either: %w", unusable.Err)
	}
	return b, err
}

func (b *builder) close() {
	if b.isTemporary {
		_ = os.RemoveAll(b.cacheRoot) // the system clears up what is left
	}
}

// lockedFolder returns a folder in the cache that only the caller uses until it unlocks it.
func (b *builder) lockedFolder(ctx context.Context, name string) (folder string, unlock func(), err error) {
	store, err := cache.OpenIn(b.cacheRoot, "programs", maxAge)
	if err != nil {
		return "", nil, err
	}
	key := cache.Key(name)
	if folder, err = store.Entry(ctx, key, func(string) error { return nil }); err != nil {
		return "", nil, err
	}
	defer progress.Start(b.progress, "waiting for another command that uses "+filepath.Base(b.Dir)).Stop()
	unlock, err = store.Lock(ctx, key)
	return folder, unlock, err
}

// update builds the executable, unless the stamp in folder shows that it is up to date.
func (b *builder) update(ctx context.Context, executable, folder string) (Summary, error) {
	if b.Reading != nil {
		b.Reading.Lock()
		defer b.Reading.Unlock()
	}
	last := readStamp(folder)
	info, err := os.Stat(executable) // a folder's identity says nothing of the file in it
	isAsBuilt := err == nil && !info.IsDir() && last.Executable == identityOf(executable).String()
	if isAsBuilt && last.Settings == b.settingsKey() && last.Inputs.areUnchanged() {
		return last.Summary, nil
	}
	scratch, err := os.MkdirTemp(folder, "scratch")
	if err != nil {
		return Summary{}, cache.UnusableError{Err: err}
	}
	defer removeScratch(folder)

	b.settle()
	packages := last.listing(b.settingsKey())
	if packages == nil {
		if packages, err = b.list(ctx, "."); err != nil {
			return b.compileWhole(ctx, executable, scratch, err) // which fails at once, in the words of go build
		}
	}
	if name := packages[len(packages)-1].Name; name != "main" {
		return Summary{}, fmt.Errorf("%s holds package %s, but a Pulumi program is package main", b.Dir, name)
	}
	inputs, isComplete := b.inputsOf(ctx, packages)
	if !b.isForShipping && (!isAsBuilt || !isComplete) {
		// The go command would keep an executable that has been cut short, or whose C library has changed.
		if err := os.RemoveAll(executable); err != nil {
			return Summary{}, cache.UnusableError{Err: err}
		}
	}
	summary, err := b.compile(ctx, executable, scratch, packages)
	if err == nil {
		next := stamp{Executable: identityOf(executable).String(), Summary: summary}
		// If a file was saved after the build began, there is no telling which version was compiled.
		if isComplete && inputs.areUnchanged() {
			next.Settings, next.Inputs = b.settingsKey(), inputs
		}
		next.write(ctx, folder, packages)
	}
	return summary, err
}

// removeScratch also removes what killed builds have left in the folder.
func removeScratch(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.IsDir() {
			_ = os.RemoveAll(filepath.Join(folder, entry.Name())) // the next build tries again
		}
	}
}
