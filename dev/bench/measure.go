package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
)

// How often the short measurements are repeated, for their median. Cold builds run once.
const rebuilds, starts = 3, 31

// bases holds the build caches that have Pulumi compiled and nothing of either SDK.
type bases struct{ plain, slim string }

func (b bases) of(t *target) string {
	if t.isSlim() {
		return b.slim
	}
	return b.plain
}

func measure(ctx context.Context, checkout, home string, quick bool) (_ results, err error) {
	w := &workspace{ctx: ctx, checkout: checkout, results: results{
		Machine:  fmt.Sprintf("%s on %s/%s: %s, %d cores", runtime.Version(), runtime.GOOS, runtime.GOARCH, processor(), runtime.NumCPU()),
		Programs: []string{"web", "manifest", "platform"},
		Samples:  map[string][]float64{},
	}}
	if quick {
		w.Programs = w.Programs[:1]
	}
	if err := os.MkdirAll(home, 0o755); err != nil {
		return results{}, err
	}
	if w.dir, err = os.MkdirTemp(home, "run-"); err != nil {
		return results{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(w.dir)) }()
	if err := w.setUp(); err != nil {
		return results{}, err
	}

	base, err := w.measureEmptyCaches()
	if err != nil {
		return results{}, err
	}
	// The previews come early, since they have the most ways to fail.
	if !quick {
		if err := w.measurePreviews(base); err != nil {
			return results{}, err
		}
	}
	targets, err := w.measureColdBuilds(base)
	if err != nil {
		return results{}, err
	}
	if err := w.measureRebuilds(targets); err != nil {
		return results{}, err
	}
	return w.results, w.measureBinaries(targets)
}

func (w *workspace) measureEmptyCaches() (bases, error) {
	caches := map[side]string{}
	for _, empty := range []target{{program: "floor", side: floor}, {program: "web", side: slim}} {
		progress("%s (%s), from an empty cache", empty.program, empty.side)
		t, err := w.newTarget(empty.program, empty.side)
		if err != nil {
			return bases{}, err
		}
		c, err := w.buildFrom(t, "")
		if err != nil {
			return bases{}, err
		}
		w.add(t, emptyCPU, c.cpu)
		w.add(t, emptyWall, c.wall)
		caches[t.side] = t.cache
	}
	// Go's cache knows a package by its module's version too, so under a new one the slim cache holds nothing of ours.
	_, err := w.run(w.dir, nil, "go", "mod", "edit", "-require="+ourRoot+"@v0.999.0")
	return bases{caches[floor], caches[slim]}, err
}

func (w *workspace) measureColdBuilds(base bases) (targets []*target, err error) {
	wanted := []target{{program: "floor", side: floor}, {program: "floor", side: slimFloor}}
	for _, program := range w.Programs {
		for _, s := range sides {
			wanted = append(wanted, target{program: program, side: s})
		}
	}
	// The official manifest program compiles every group, which takes many minutes. The platform program
	// imports all that it does, so it is built on top, and is charged what manifest paid for those packages.
	var shared struct {
		cost
		cache string
	}
	for _, want := range wanted {
		progress("%s (%s), cold", want.program, want.side)
		t, err := w.newTarget(want.program, want.side)
		if err != nil {
			return nil, err
		}
		from, charged := base.of(t), cost{}
		if t.side == official && t.program == "platform" {
			from, charged = shared.cache, shared.cost
		}
		c, err := w.buildFrom(t, from)
		if err != nil {
			return nil, err
		}
		if t.side == official && t.program == "manifest" {
			own, err := w.buildFrom(t, t.cache)
			if err != nil {
				return nil, err
			}
			shared.cost, shared.cache = cost{c.cpu - own.cpu, c.wall - own.wall, c.peakGB}, t.cache
		}
		w.add(t, coldCPU, c.cpu+charged.cpu)
		w.add(t, coldWall, c.wall+charged.wall)
		w.add(t, coldMemory, max(c.peakGB, charged.peakGB))
		targets = append(targets, t)
	}
	return targets, nil
}

// measureRebuilds takes every target in turn in each round, so that a slow minute touches all of them.
func (w *workspace) measureRebuilds(targets []*target) error {
	for round := range rebuilds {
		progress("rebuilds, round %d of %d", round+1, rebuilds)
		for _, t := range targets {
			// The official SDK's larger programs take long to link, and their gap is far above the noise.
			if round > 0 && t.side == official && t.program != "web" || t.side == slimFloor {
				continue
			}
			if err := t.edit(); err != nil {
				return err
			}
			edited, err := w.build(t)
			if err != nil {
				return err
			}
			unchanged, err := w.build(t)
			if err != nil {
				return err
			}
			w.add(t, editCPU, edited.cpu)
			w.add(t, editWall, edited.wall)
			w.add(t, unchangedCPU, unchanged.cpu)
		}
	}
	return nil
}

func (w *workspace) measureBinaries(targets []*target) error {
	for _, t := range targets { // the floors come first
		info, err := os.Stat(t.binary())
		if err != nil {
			return err
		}
		size, below := float64(info.Size())/1e6, floor
		w.add(t, binarySize, size)
		if t.isSlim() {
			below = slimFloor
		}
		floorSize, _ := w.get(t.program, below, binarySize)
		w.add(t, binaryShare, size-floorSize)
	}
	progress("starting each program %d times", starts)
	for range starts {
		for _, t := range targets {
			if err := w.start(t); err != nil {
				return err
			}
		}
	}
	return nil
}
