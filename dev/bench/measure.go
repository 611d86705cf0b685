package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
)

// How often the short measurements are repeated, for their median. Cold builds run once.
const rebuilds, starts = 3, 31

// A section is a part of the benchmark that can be chosen.
type section struct {
	name, purpose string
	appliesTo     func(program) bool
	// measure returns the steps' first error.
	measure func(*workspace, program) error
}

var sections = []section{
	{"fresh", "the launcher with every cache empty", func(p program) bool { return p.isFresh }, (*workspace).measureFresh},
	{"slim", "the launcher with Pulumi compiled", func(program) bool { return true }, (*workspace).measureSlim},
	{"test", `"lazyk8s test"`, func(p program) bool { return p.isTested }, (*workspace).measureSlimTest},
	{"plain", `"go build" and "go test", which take nearly all the time`, func(p program) bool { return !p.isOptional }, (*workspace).measurePlain},
	{"groups", `"go build" of the programs that compile every API group of the official SDK`, func(p program) bool { return p.isOptional }, (*workspace).measurePlain},
	{"preview", `"pulumi preview" on the real stack`, func(p program) bool { return p.name == "web" || p.name == "web-official" }, (*workspace).measurePreviews},
}

// measure goes on after a failure, so that one program does not cost the figures of the others.
func (w *workspace) measure(chosen []program, sectionNames []string) error {
	if err := errors.Join(w.setUp(), w.ctx.Err()); err != nil {
		return err
	}
	// The slim base is made again whenever fresh machines are measured, since lazyk8s may have changed.
	if slices.Contains(sectionNames, "fresh") {
		if err := os.RemoveAll(w.base(slim)); err != nil {
			return err
		}
	}
	for _, s := range sides {
		if s == slim && slices.Equal(sectionNames, []string{"plain"}) {
			continue
		}
		if err := w.measureFloor(s); err != nil {
			return err
		}
	}
	var errs []error
	for _, p := range chosen {
		for _, s := range sections {
			if w.ctx.Err() != nil || !slices.Contains(sectionNames, s.name) || !s.appliesTo(p) {
				continue
			}
			progress("%s: %s", p.name, s.purpose)
			if err := s.measure(w, p); err != nil {
				progress("%s, %s: %v", p.name, s.name, err)
				errs = append(errs, fmt.Errorf("the section %s failed for %s", s.name, p.name))
			}
		}
	}
	return errors.Join(append(errs, w.ctx.Err())...)
}

// base is the folder with a side's caches after Pulumi alone has been built.
func (w *workspace) base(s side) string { return w.path("base-" + string(s)) }

// measureFloor builds Pulumi alone from empty caches, and keeps those as the side's base. A kept base is only brought up to date.
func (w *workspace) measureFloor(s side) error {
	_, err := os.Stat(w.base(s))
	isKept := err == nil
	if isKept && s == plain {
		return nil
	}
	progress("%s, %s", floor.title, s)
	t := w.newTarget(floor, s)
	if isKept {
		t.change(func() error { return linkTree(t.caches(), w.base(s)) })
		t.build()
	} else {
		t.recordFresh(t.build())
	}
	t.rebuild(2*rebuilds - 1)
	t.edit() // with no SDK to compile, this is a cold build
	t.record(coldMemory, t.build().peakGB)
	t.inspect()
	t.change(func() error { return errors.Join(os.RemoveAll(w.base(s)), os.Rename(t.caches(), w.base(s))) })
	return t.err
}

// newWarmTarget returns a target whose caches hold Pulumi, the launcher's builder, and nothing of any SDK.
func (w *workspace) newWarmTarget(p program, s side, withTest bool) *target {
	t := w.newTarget(p, s)
	t.change(func() error { return linkTree(t.caches(), w.base(s)) })
	t.use(floor)
	t.build()
	if withTest {
		t.addTest()
		t.test()
	}
	t.use(p)
	return t
}

func (t *target) recordFresh(c cost) {
	t.record(freshCPU, c.cpu)
	t.record(freshWall, c.wall)
}

func (t *target) buildCold() cost {
	c := t.build()
	t.record(coldCPU, c.cpu)
	t.record(coldWall, c.wall)
	t.record(coldMemory, c.peakGB)
	return c
}

// rebuild returns the cost of its last build, in which nothing had changed.
func (t *target) rebuild(rounds int) (unchanged cost) {
	for range rounds {
		t.edit()
		t.record(editCPU, t.build().cpu)
		unchanged = t.build()
		t.record(unchangedCPU, unchanged.cpu)
	}
	return unchanged
}

func (t *target) addType() {
	if t.program.newType != "" {
		t.write("added.go", t.program.naming(""))
		t.record(newTypeCPU, t.build().cpu)
	}
}

func (w *workspace) measureFresh(p program) error {
	t := w.newTarget(p, slim)
	t.recordFresh(t.build())
	return t.err
}

func (w *workspace) measureSlim(p program) error {
	t := w.newWarmTarget(p, slim, false)
	t.buildCold()
	t.rebuild(rebuilds)
	if p.comparesSDKs() {
		t.inspect()
		return t.err
	}
	t.write("added.go", p.naming("Typo"))
	t.record(typoCPU, t.launch(ending{1, "undefined: sdk."}).cpu)
	t.addType()
	return t.err
}

func (w *workspace) measureSlimTest(p program) error {
	t := w.newWarmTarget(p, slim, true)
	t.addTest()
	t.record(testCPU, t.test().cpu)
	return t.err
}

// measurePlain compiles the whole SDKs once, for every figure that needs them.
func (w *workspace) measurePlain(p program) error {
	if _, isKept := w.get(figure{p.name, plain, done}); isKept {
		return nil
	}
	t := w.newWarmTarget(p, plain, p.isTested)
	cold, rounds := t.buildCold(), 1 // the large programs take long to link, and their gap is far above the noise
	if p.comparesSDKs() {
		rounds = rebuilds
	}
	link := t.rebuild(rounds)
	if p.comparesSDKs() {
		t.inspect()
	}
	if p.isTested {
		t.addTest()
		t.record(testCPU, cold.cpu-link.cpu+t.test().cpu)
	}
	t.addType()
	t.record(done, 1)
	return t.err
}
