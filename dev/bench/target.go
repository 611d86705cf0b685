package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A target is one program on one side, and what was measured of it.
type target struct {
	program string
	side    side

	dir, cache, source string
	version            int

	// colds are first builds, which started from the packages of below if that is set.
	colds []cost
	below *target
	edits []cost
	bytes int64
	runs  []processRun
	// These are rebuilds without debug information, with no edit, and with no edit and no old binary.
	stripped, unchanged, relinked []cost
}

// A cost is that of the go command and all that it starts. Peak is the largest of those processes.
type cost struct {
	cpu, wall time.Duration
	peakBytes int64
}

func (t *target) binary() string { return filepath.Join(t.dir, "program") }

func (w *workspace) newTarget(program string, s side) (t *target, err error) {
	t = &target{program: program, side: s, dir: filepath.Join(w.dir, program+"-"+string(s))}
	t.source, err = w.source(program, s)
	return t, errors.Join(err, os.CopyFS(t.dir, os.DirFS(filepath.Join(w.checkout, "dev", "bench", "testdata", program))))
}

// edit renames one of the program's resources, and rebuilds.
func (w *workspace) edit(t *target, flags ...string) (cost, error) {
	t.version++
	// The base cache outlives the run, and must not know any of its edits.
	source := strings.Replace(t.source, "EDIT", fmt.Sprint("edit-", started.UnixNano(), "-", t.version), 1)
	if err := os.WriteFile(filepath.Join(t.dir, "main.go"), []byte(source), 0o644); err != nil {
		return cost{}, err
	}
	return w.build(t, flags...)
}

func (w *workspace) build(t *target, flags ...string) (cost, error) {
	start := time.Now()
	state, err := w.goCommand(t.cache, t.dir, append([]string{"build", "-o", t.binary()}, flags...)...)
	if err != nil {
		return cost{}, err
	}
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{state.UserTime() + state.SystemTime(), time.Since(start), peak}, nil
}

// coldCost returns the cost of a cold build. For a target that was built on top of
// another, it adds what the other spent on their common packages.
func (t *target) coldCost() cost {
	cold := medianCost(t.colds)
	if t.below == nil {
		return cold
	}
	below, own := t.below.coldCost(), medianCost(t.below.edits)
	return cost{
		cpu:       cold.cpu + below.cpu - own.cpu,
		wall:      cold.wall + below.wall - own.wall,
		peakBytes: max(cold.peakBytes, below.peakBytes),
	}
}

func medianCost(costs []cost) cost {
	return cost{
		cpu:       median(costs, func(c cost) time.Duration { return c.cpu }),
		wall:      median(costs, func(c cost) time.Duration { return c.wall }),
		peakBytes: median(costs, func(c cost) int64 { return c.peakBytes }),
	}
}

func median[T any, V cmp.Ordered](all []T, of func(T) V) V {
	values := make([]V, len(all))
	for i, one := range all {
		values[i] = of(one)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
