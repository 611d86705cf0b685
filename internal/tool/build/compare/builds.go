package compare

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

// A Report is the outcome of [Program].
type Report struct {
	Whole, Slim Cost
	// Summary is that of the slim build.
	Summary     build.Summary
	Comparisons []Comparison
}

// A Cost is what a first build takes. What the system does not tell is zero.
type Cost struct {
	Time, CPU time.Duration
	// Memory is the peak of the largest process, and Size is the executable's. Both are in bytes.
	Memory, Size int64
}

// Program builds a program as lazyk8s does and as Pulumi does, each from empty caches, and compares the two.
func Program(ctx context.Context, opts Options) (report Report, err error) {
	stack, err := project.Load(opts.Dir, opts.Options)
	if err != nil {
		return report, err
	}
	// This comes first, so that a mistake in the options is told at once, and that neither build pays for downloads.
	if _, err := newRunner(ctx, opts); err != nil {
		return report, err
	}
	scratch, err := os.MkdirTemp("", "lazyk8s-compare-")
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	measure := func(name string, plain bool) (executable string, cost Cost, summary build.Summary, err error) {
		dir := filepath.Join(scratch, name)
		executable = filepath.Join(dir, "program.exe") // Windows needs the suffix, and the others ignore it
		env := slices.Concat(opts.Env, []string{"GOCACHE=" + filepath.Join(dir, "go"), "GOCACHEPROG=", cache.Variable + "=" + filepath.Join(dir, "lazyk8s")})
		env = append(env, build.SlimVariable+"=on") // or a setting of the user's would compare the whole build with itself
		start, before := time.Now(), usage()
		summary, err = build.To(ctx, build.Options{Dir: stack.Dir, Env: env, Stderr: opts.Stderr, Whole: plain, Plain: plain}, executable)
		if err != nil {
			return "", cost, summary, err
		}
		after := usage()
		cost = Cost{Time: time.Since(start), CPU: after.CPU - before.CPU}
		if after.Memory > before.Memory {
			cost.Memory = after.Memory
		}
		info, err := os.Stat(executable)
		if err == nil {
			cost.Size = info.Size()
		}
		return executable, cost, summary, err
	}
	// The system keeps one peak for all the child processes, so the smaller build goes first.
	var slim, whole string
	if slim, report.Slim, report.Summary, err = measure("slim", false); err != nil {
		return report, err
	}
	if whole, report.Whole, _, err = measure("whole", true); err != nil {
		return report, err
	}
	report.Comparisons, err = Executables(ctx, opts, whole, slim)
	return report, err
}
