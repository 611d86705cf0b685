package main

import (
	"errors"
	"os"
	"time"
)

// A plan says what to measure, and how often to repeat web's builds and every program's start.
type plan struct {
	programs     []string
	builds, runs int
}

// A pair is one program on both SDKs.
type pair struct{ official, lazy *target }

type results struct {
	plan
	floor *target
	pairs []pair
	loads []time.Duration
}

func (w *workspace) measure(p plan) (r results, err error) {
	r.plan = p
	if r.floor, err = w.newTarget("floor", floor); err != nil {
		return r, err
	}
	progress("compiling Pulumi into %s, unless an earlier run did", w.base)
	r.floor.cache = w.base
	if _, err = w.edit(r.floor); err != nil {
		return r, err
	}
	if err := w.coldBuild(r.floor); err != nil {
		return r, err
	}
	for _, program := range p.programs {
		both, err := w.coldPair(program, r.pairs)
		if err != nil {
			return r, err
		}
		r.pairs = append(r.pairs, both)
	}
	// The web program has the least room in its budget, so one noisy build must not decide it.
	for range p.builds - 1 {
		if err := errors.Join(w.coldBuild(r.pairs[0].lazy), w.coldBuild(r.pairs[0].official)); err != nil {
			return r, err
		}
	}

	targets := []*target{r.floor}
	for _, both := range r.pairs {
		targets = append(targets, both.official, both.lazy)
	}
	// Each round takes every target in turn, so a slow minute touches all of them.
	for round := range p.builds {
		progress("edits, round %d of %d", round+1, p.builds)
		for _, t := range targets {
			// The larger programs take long to link on the official SDK, and their gap is far above the noise.
			if round > 0 && t.program != "web" && t.side != floor {
				continue
			}
			if err := w.rebuild(t); err != nil {
				return r, err
			}
		}
	}
	progress("starting each program %d times", p.runs)
	for range p.runs {
		for _, t := range targets {
			run, err := w.start(t)
			if err != nil {
				return r, err
			}
			t.runs = append(t.runs, run)
		}
	}
	r.loads, err = w.loadTimes(r.pairs[0].lazy.cache, p.runs)
	return r, err
}

func (w *workspace) coldPair(program string, earlier []pair) (both pair, err error) {
	if both.official, err = w.newTarget(program, official); err != nil {
		return both, err
	}
	if both.lazy, err = w.newTarget(program, lazy); err != nil {
		return both, err
	}
	if err := w.coldBuild(both.lazy); err != nil {
		return both, err
	}
	// The official manifest program compiles every group, which takes many minutes. The
	// programs after it would compile the same again, so they are built on top of it.
	for _, e := range earlier {
		if e.official.program == "manifest" {
			return both, w.buildOnTop(both.official, e.official)
		}
	}
	return both, w.coldBuild(both.official)
}

func (w *workspace) coldBuild(t *target) error {
	progress("cold build of %s, %s", t.program, t.side)
	return w.buildFrom(t, w.base)
}

// buildOnTop measures what t adds to the packages of another target. See [target.coldCost].
func (w *workspace) buildOnTop(t, below *target) error {
	progress("build of %s, %s, on top of %s", t.program, t.side, below.program)
	t.below = below
	return w.buildFrom(t, below.cache)
}

func (w *workspace) buildFrom(t *target, cache string) (err error) {
	if t.cache, err = w.cloneCache(cache); err != nil {
		return err
	}
	c, err := w.edit(t)
	t.colds = append(t.colds, c)
	return err
}

func (w *workspace) rebuild(t *target) error {
	type step struct {
		costs *[]cost
		run   func() (cost, error)
	}
	steps := []step{{&t.edits, func() (cost, error) { return w.edit(t) }}}
	if t.program == "web" {
		steps = []step{
			{&t.stripped, func() (cost, error) { return w.edit(t, "-ldflags=-w") }},
			steps[0],
			{&t.unchanged, func() (cost, error) { return w.build(t) }},
			{&t.relinked, func() (cost, error) {
				if err := os.Remove(t.binary()); err != nil {
					return cost{}, err
				}
				return w.build(t)
			}},
		}
	}
	for _, s := range steps {
		c, err := s.run()
		if err != nil {
			return err
		}
		*s.costs = append(*s.costs, c)
	}
	info, err := os.Stat(t.binary())
	if err == nil {
		t.bytes = info.Size()
	}
	return err
}

func (w *workspace) loadTimes(cache string, runs int) (times []time.Duration, err error) {
	t, err := w.newTarget("load", lazy)
	if err != nil {
		return nil, err
	}
	t.cache = cache
	_, err = w.build(t)
	for err == nil && len(times) < runs {
		var took time.Duration
		took, err = w.loadTime(t)
		times = append(times, took)
	}
	return times, err
}
