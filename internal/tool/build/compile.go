package build

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/overlay"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

// compile builds the program against slim copies, and writes the compiler's messages.
func (b *builder) compile(ctx context.Context, executable, scratch string, packages []*listedPackage) (Summary, error) {
	if b.Whole {
		return b.compileWhole(ctx, executable, scratch, nil)
	}
	copies, messages, err := b.trySlim(ctx, packages, scratch, func(copies slimCopies) ([]byte, error) {
		g, args := b.with(copies.areSmall), append(b.flags(), "-o", executable, "-overlay="+copies.overlay)
		if b.isForShipping && !b.sets("-toolexec") {
			flag, variable, err := overlay.TrueVersions(modulesOf(packages, copies.copied))
			if err != nil {
				return nil, err
			}
			args, g.Env = append(args, flag), append(g.Env, variable)
		}
		return b.goBuild(ctx, g, scratch, append(args, ".")...)
	})
	if errors.As(err, new(notSlimmedError)) {
		return b.compileWhole(ctx, executable, scratch, err)
	}
	return b.finish(copies.summary, messages, err)
}

// compileWhole builds without slim copies. The cause, if there is one, matters only if that succeeds.
func (b *builder) compileWhole(ctx context.Context, executable, scratch string, cause error) (summary Summary, err error) {
	if cause != nil {
		summary.Fallbacks = []string{"built with the whole SDKs, because " + firstError(cause.Error())}
	}
	messages, err := b.goBuild(ctx, b.with(false), scratch, append(b.flags(), "-o", executable, ".")...)
	return b.finish(summary, messages, err)
}

func (b *builder) finish(summary Summary, messages []byte, err error) (Summary, error) {
	if _, writeErr := b.Stderr.Write(messages); err != nil || writeErr != nil {
		return Summary{}, errors.Join(err, writeErr)
	}
	for _, fallback := range summary.Fallbacks {
		b.note("%s", fallback)
	}
	return summary, nil
}

// A notSlimmedError says why no slim copy can be used.
type notSlimmedError struct{ error }

var (
	failedPackage = regexp.MustCompile(`(?m)^# (\S+)`)
	sourceError   = regexp.MustCompile(`(?m)^\S.*\.\w+:\d+(:\d+)?: `)
)

// trySlim calls attempt with slim copies. When the copy of a module does not compile, it tries again with that module whole.
// An error in any other package is the program's own, and is returned at once, unless it is about something that was left out.
func (b *builder) trySlim(ctx context.Context, packages []*listedPackage, scratch string, attempt func(slimCopies) ([]byte, error)) (slimCopies, []byte, error) {
	s, err := b.newSlimmer(packages)
	for err == nil {
		var copies slimCopies
		if copies, err = s.copies(ctx, scratch); err != nil {
			break
		}
		messages, err := attempt(copies)
		if !errors.Is(err, ErrCompile) {
			return copies, messages, err
		}
		hasNewWhole := false
		for _, at := range failedPackage.FindAllSubmatchIndex(messages, -1) {
			path := string(messages[at[2]:at[3]])
			if module := s.moduleOf(path); (slices.Contains(copies.copied, module) || slices.Contains(copies.packages, path)) && !s.isWhole[module] {
				s.keepWhole(module, firstError(string(messages[at[0]:])))
				hasNewWhole = true
			}
		}
		switch {
		case hasNewWhole:
		case failedPackage.Match(messages) && sourceError.Match(messages):
			restored, restoreErr := s.program.Restore(messages)
			if restored == nil || restoreErr != nil {
				return copies, messages, err
			}
			s.fallbacks = append(s.fallbacks, "built a second time, because the slim copies lacked "+strings.Join(restored, ", "))
		default: // the go command or the linker refused
			return slimCopies{}, nil, notSlimmedError{fmt.Errorf("the slim copies do not build: %s", firstError(string(messages)))}
		}
	}
	if ctx.Err() == nil && !errors.As(err, new(cache.UnusableError)) {
		err = notSlimmedError{err}
	}
	return slimCopies{}, nil, err
}

// modulesOf returns the named modules as an executable records them.
func modulesOf(packages []*listedPackage, paths []string) (modules []debug.Module) {
	for _, path := range paths {
		m := packages[slices.IndexFunc(packages, func(p *listedPackage) bool { return p.Module.Path == path })].Module
		recorded := debug.Module{Path: m.Path, Version: m.Version, Sum: m.Sum}
		if r := m.Replace; r != nil {
			recorded.Sum, recorded.Replace = "", &debug.Module{Path: r.Path, Version: r.Version, Sum: r.Sum}
		}
		modules = append(modules, recorded)
	}
	return modules
}
