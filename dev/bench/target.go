package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// pulumiFlags are those with which Pulumi's language host builds a program.
const pulumiFlags = "-buildvcs=false -trimpath '-ldflags=-w -s'"

// A target is one program on one side.
type target struct {
	program string
	side    side

	dir, source string
	// cache is the Go build cache of its last build.
	cache string
}

var ourImport = regexp.MustCompile(`"` + ourRoot + `/(.*?)(/patch)?"`)

// newTarget makes a program's folder. The official side differs in its import paths alone.
func (w *workspace) newTarget(program string, s side) (*target, error) {
	dir, err := os.MkdirTemp(w.dir, program)
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(w.checkout, "dev", "bench", "testdata", program))); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(dir, "main.go"))
	if s == official {
		text = ourImport.ReplaceAll(text, []byte(`"`+officialRoot+`/$1"`))
	}
	return &target{program: program, side: s, dir: dir, source: string(text)}, err
}

func (t *target) binary() string { return filepath.Join(t.dir, "program") }

func (t *target) isSlim() bool { return t.side == slim || t.side == slimFloor }

// env gives a plain build Pulumi's flags by way of GOFLAGS, because the language host that builds here predates them.
func (t *target) env() []string {
	if t.isSlim() {
		return []string{"GOCACHE=" + t.cache, "LAZYK8S_CACHE=" + t.cache + "-lazyk8s"}
	}
	return []string{"GOCACHE=" + t.cache, "GOFLAGS=" + pulumiFlags}
}

var edits int

// edit renames one of the program's resources, to a name that no cache knows.
func (t *target) edit() error {
	edits++
	return os.WriteFile(filepath.Join(t.dir, "main.go"), []byte(strings.Replace(t.source, "EDIT", fmt.Sprint("edit-", edits), 1)), 0o644)
}

// build builds as Pulumi would: into a new file each time, unless "lazyk8s build" does it.
func (w *workspace) build(t *target) (cost, error) {
	if t.isSlim() {
		return w.run(t.dir, t.env(), "lazyk8s", "build", "-o", t.binary())
	}
	if err := os.RemoveAll(t.binary()); err != nil {
		return cost{}, err
	}
	return w.run(t.dir, t.env(), "go", "build", "-o", t.binary())
}

// buildFrom builds an edited program in a copy of a build cache.
func (w *workspace) buildFrom(t *target, cache string) (c cost, err error) {
	t.cache, err = w.newCache(cache)
	if err := errors.Join(err, t.edit()); err != nil {
		return cost{}, err
	}
	return w.build(t)
}
