package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/launcher"
)

const (
	// pulumiFlags are those with which Pulumi's language host builds a program.
	pulumiFlags = "-buildvcs=false -trimpath '-ldflags=-w -s'"
	// noEngine is the exit code of a program that has been built and started, and finds no Pulumi.
	noEngine = 32
)

// A target is one program on one side, in a project's folder. Its first error ends all its later steps.
type target struct {
	*workspace
	program program
	side    side
	project string
	err     error
}

// newTarget makes the project, with caches that are empty.
func (w *workspace) newTarget(p program, s side) *target {
	t := &target{workspace: w, program: p, side: s, project: filepath.Join(w.module(p), "project")}
	t.err = errors.Join(os.RemoveAll(t.project), os.RemoveAll(t.caches()), os.Mkdir(t.project, 0o755), os.Mkdir(t.caches(), 0o755))
	t.write("Pulumi.yaml", "name: bench\nruntime: go\n")
	t.use(p)
	// This completes go.mod, and downloads what is missing.
	t.do(func() (cost, error) { return w.run(t.project, nil, "go", "list", "-mod=mod", "-deps", ".") })
	if s == slim {
		t.do(func() (cost, error) {
			return w.run(t.project, nil, w.command(), "build", "--enable", "--replace", w.checkout)
		})
	}
	return t
}

// caches is the same folder for every target, since a cache may hold its own path.
func (t *target) caches() string { return t.path("caches") }

// env gives a plain build Pulumi's flags by way of GOFLAGS, because the language host that is pinned here predates them.
func (t *target) env() []string {
	env := []string{"GOCACHE=" + filepath.Join(t.caches(), "go"), "LAZYK8S_CACHE=" + filepath.Join(t.caches(), "lazyk8s")}
	if t.side == plain {
		env = append(env, "GOFLAGS="+pulumiFlags)
	}
	return env
}

func (t *target) do(step func() (cost, error)) (c cost) {
	if t.err == nil {
		c, t.err = step()
	}
	return c
}

func (t *target) change(step func() error) {
	if t.err == nil {
		t.err = step()
	}
}

func (t *target) use(p program) { t.change(func() error { return p.copyTo(t.project, t.checkout) }) }

func (t *target) write(name, text string) {
	t.change(func() error { return os.WriteFile(filepath.Join(t.project, name), []byte(text), 0o644) })
}

// edit changes package main in a way that no cache knows.
func (t *target) edit() {
	t.write("edit.go", fmt.Sprintf("package main\n\nvar edit int64\n\nfunc init() { edit = %d }\n", time.Now().UnixNano()))
}

func (t *target) addTest() {
	t.change(func() error {
		return copyFile(filepath.Join(t.project, "main_test.go"), filepath.Join(t.checkout, "dev/bench/testdata/mocks/main_test.go"))
	})
}

func (t *target) executable() string { return t.path("program") }

// build does what Pulumi does before the program's first request: it builds into a new file, or runs the launcher.
func (t *target) build() cost {
	if t.side == slim {
		return t.launch(ending{code: noEngine})
	}
	t.change(func() error { return os.RemoveAll(t.executable()) })
	return t.do(func() (cost, error) { return t.run(t.project, t.env(), "go", "build", "-o", t.executable()) })
}

func (t *target) launch(want ending) cost {
	return t.do(func() (cost, error) {
		return t.runUntil(want, t.project, t.env(), filepath.Join(t.project, launcher.Name))
	})
}

func (t *target) test() cost {
	command := "go"
	if t.side == slim {
		command = t.command()
	}
	return t.do(func() (cost, error) { return t.run(t.project, t.env(), command, "test", ".") })
}

// record adds a sample, unless the step that made it failed.
func (t *target) record(m metric, value float64) {
	t.change(func() error { return t.add(figure{t.program.name, t.side, m}, value) })
}

// inspect records the size of the executable, and the time that the Kubernetes SDK's initialisers take.
func (t *target) inspect() {
	if t.side == slim {
		t.do(func() (cost, error) { return t.run(t.project, t.env(), t.command(), "build", "-o", t.executable()) })
	}
	t.change(func() error {
		info, err := os.Stat(t.executable())
		if err != nil {
			return err
		}
		return t.add(figure{t.program.name, t.side, size}, float64(info.Size())/1e6)
	})
	if !t.program.comparesSDKs() {
		return
	}
	var samples []float64
	for range starts {
		trace := t.do(func() (cost, error) {
			return t.runUntil(ending{noEngine, "init runtime"}, t.project, []string{"GODEBUG=inittrace=1"}, t.executable())
		})
		samples = append(samples, initTime(trace.output))
	}
	t.record(sdkInit, median(samples))
}

func initTime(trace string) (total float64) {
	for line := range strings.Lines(trace) {
		var pkg string
		var at, milliseconds float64
		if n, _ := fmt.Sscanf(line, "init %s @%f ms, %f ms clock", &pkg, &at, &milliseconds); n == 3 &&
			(strings.HasPrefix(pkg, ourRoot) || strings.HasPrefix(pkg, officialRoot)) {
			total += milliseconds
		}
	}
	return total
}
