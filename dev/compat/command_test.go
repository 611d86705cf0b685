package compat

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// buildCommand builds the lazyk8s command of the source in dir, once. It links no API group.
func buildCommand(t *testing.T, dir, name string) string {
	t.Helper()
	command := filepath.Join(scratch, "bin", name, "lazyk8s")
	if _, err := os.Stat(command); err != nil {
		shell{dir: dir}.run(t, "go", "build", "-o", command, "./cmd/lazyk8s")
	}
	return command
}

func (r release) command(t *testing.T) string { return buildCommand(t, r.source(t), string(r)) }

func currentCommand(t *testing.T) string { return buildCommand(t, checkout, "current") }

// A flag is what a command line can depend on.
type flag struct {
	shorthand, defaultValue string
	takesValue              bool
}

var (
	flagLine    = regexp.MustCompile(`(?m)^ +(?:-(\w), )?--([\w-]+)( \S+)?  .*?(?:\(default (.*)\))?$`)
	commandList = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
)

func readHelp(t *testing.T, command string, path []string) (flags map[string]flag, subcommands []string) {
	t.Helper()
	help := shell{}.run(t, command, append(path, "--help")...)
	_, flagList, _ := strings.Cut(help, "\nFlags:\n")
	flags = map[string]flag{}
	for _, match := range flagLine.FindAllStringSubmatch(flagList, -1) {
		usual, _, _ := strings.Cut(match[4], ", or with ") // another form of the command may have another default
		flags[match[2]] = flag{shorthand: match[1], takesValue: match[3] != "", defaultValue: strings.Trim(usual, `"`)}
	}
	if list := commandList.FindStringSubmatch(help); list != nil {
		for line := range strings.Lines(list[1]) {
			subcommands = append(subcommands, strings.Fields(line)[0])
		}
	}
	return flags, subcommands
}

func TestFlagsStillWork(t *testing.T) { forEachRelease(t, testFlags) }

func testFlags(t *testing.T, r release) {
	released, current := r.command(t), currentCommand(t)
	compared := 0
	var compare func(path ...string)
	compare = func(path ...string) {
		oldFlags, subcommands := readHelp(t, released, path)
		newFlags, _ := readHelp(t, current, path) // an unknown subcommand fails here
		for name, old := range oldFlags {
			now, ok := newFlags[name]
			if old.shorthand == "" {
				now.shorthand = ""
			}
			if compared++; !ok || now != old {
				t.Errorf("lazyk8s %s --%s was %+v; now it exists: %t, as %+v", strings.Join(path, " "), name, old, ok, now)
			}
		}
		for _, name := range subcommands {
			compare(append(path, name)...)
		}
	}
	compare()
	if compared < 20 {
		t.Errorf("found only %d flags in the released command's help", compared)
	}
}

// The released examples come with tests, a golden file and generated CRD packages. Beside them,
// the released command generates packages for a CRD that has every shape of field.
func TestReleasedCodeStillWorks(t *testing.T) { forEachRelease(t, testCode) }

func testCode(t *testing.T, r release) {
	user := newestModule(t, checkout)
	check(t, os.CopyFS(filepath.Join(user.dir, "examples"), os.DirFS(filepath.Join(r.source(t), "examples"))))
	check(t, filepath.WalkDir(user.dir, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" {
			return err
		}
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		return os.WriteFile(name, bytes.ReplaceAll(text, []byte(lazyModule+"/examples/"), []byte("example.com/user/examples/")), 0o644)
	}))
	check(t, os.CopyFS(filepath.Join(user.dir, "crd"), os.DirFS(filepath.Join("testdata", "crd"))))
	if r == secondRelease { // the first had no typed open objects
		open, err := os.ReadFile(filepath.Join("testdata", "open_test.go"))
		check(t, errors.Join(err, os.WriteFile(filepath.Join(user.dir, "crd", "open_test.go"), open, 0o644)))
	}
	user.run(t, r.command(t), "gen", "--out", filepath.Join("crd", "types"), filepath.Join("crd", "widget.yaml"))

	out := user.run(t, "go", "test", "-mod=mod", "-vet=off", "./examples/crds", "./examples/guestbook", "./crd")
	if passed := strings.Count(out, "ok  \t"); passed != 3 {
		t.Errorf("%d packages were tested, want 3:\n%s", passed, out)
	}
	// This slims the released generator's code.
	if out := user.run(t, currentCommand(t), "render", filepath.Join("examples", "crds")); !strings.Contains(out, "kind: CronTab\n") {
		t.Errorf("the example renders as:\n%s", out)
	}
	user.run(t, currentCommand(t), "gen", "--out", filepath.Join("crd", "types"), filepath.Join("crd", "widget.yaml"))
	user.run(t, "go", "test", "-vet=off", "./crd")
}
