package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/proctree"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/progress"
)

// Flags are the build's flags: Pulumi's own, and no optimisation or debug data, which take a third of the
// compiler's time. One that GOFLAGS sets is left to it. docs/build.md says what each costs.
var Flags = []string{"-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-gcflags=all=-N -l -dwarf=false"}

// Environment makes the compiler and the linker collect garbage less often, until they near the limit.
// It applies unless the user has set either variable.
var Environment = []string{"GOGC=400", "GOMEMLIMIT=600MiB"}

// A goCommand runs the go command in a program's folder.
type goCommand struct {
	dir    string
	stderr io.Writer
	env    struct{ GOFLAGS, GOWORK, GOMODCACHE, GOEXE, GOTMPDIR string }
	// settings is all of "go env", the toolchain's version included.
	settings map[string]string
}

// A listedPackage holds the fields that [goCommand.list] asks for.
type listedPackage struct {
	slim.Package
	CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string

	Standard       bool
	DefaultGODEBUG string
	Module         struct{ Path, Version, GoVersion, GoMod string }
}

func newGoCommand(ctx context.Context, dir string, stderr io.Writer) (g goCommand, err error) {
	g.stderr = stderr
	if g.dir, err = atomicfs.Abs(dir); err != nil {
		return g, err
	}
	if info, err := os.Stat(g.dir); err != nil || !info.IsDir() {
		return g, fmt.Errorf("%s is not a folder", dir)
	}
	var text bytes.Buffer
	cmd := g.command("env", "-json")
	cmd.Stdout, cmd.Stderr = &text, stderr
	if err := proctree.Run(ctx, cmd); err != nil {
		return g, fmt.Errorf("running the go command: %w", err)
	}
	err = errors.Join(json.Unmarshal(text.Bytes(), &g.env), json.Unmarshal(text.Bytes(), &g.settings))
	delete(g.settings, "GOGCCFLAGS") // it names a new temporary folder each time
	return g, err
}

func (g goCommand) inModuleCache(dir string) bool {
	return strings.HasPrefix(dir, filepath.Clean(g.env.GOMODCACHE)+string(filepath.Separator))
}

func (g goCommand) command(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = g.dir
	cmd.Env = cmd.Environ()
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		cmd.Env = append(cmd.Env, Environment...)
	}
	return cmd
}

// sets reports whether the user's GOFLAGS has a flag, such as "-gcflags".
func (g goCommand) sets(flag string) bool {
	return regexp.MustCompile(`(^|[\s'"])-?` + flag + `($|[\s'"=])`).MatchString(g.env.GOFLAGS)
}

func (g goCommand) flags() []string {
	return slices.DeleteFunc(slices.Clone(Flags), func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return g.sets(name)
	})
}

// list returns the program's packages, each after those that it imports.
func (g goCommand) list(ctx context.Context) ([]listedPackage, error) {
	var text, messages bytes.Buffer
	cmd := g.command("list", "-deps", "-buildvcs=false",
		"-json=ImportPath,Name,Dir,Imports,Standard,DefaultGODEBUG,Module,GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles", ".")
	cmd.Stdout, cmd.Stderr = &text, &messages
	report := progress.Start(g.stderr, "finding the packages of "+filepath.Base(g.dir))
	err := proctree.Run(ctx, cmd)
	if report.Stop(); err != nil {
		return nil, fmt.Errorf("go list failed: %s", firstError(messages.Bytes()))
	}
	var packages []listedPackage
	for decoder := json.NewDecoder(&text); len(packages) == 0 || decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("the output of go list cannot be read: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// build runs "go build", and returns its messages.
func (g goCommand) build(ctx context.Context, output string, flags ...string) (messages []byte, err error) {
	// A go command that is killed cannot clear up after itself, so its files go in a folder of ours.
	scratch, err := os.MkdirTemp(g.env.GOTMPDIR, "lazyk8s-build-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, robustio.RemoveAll(scratch)) }()
	absolute, err := filepath.Abs(scratch)
	if err != nil {
		return nil, err
	}

	cmd := g.command(slices.Concat([]string{"build", "-v", "-o", output}, g.flags(), flags, []string{"."})...)
	cmd.Env = append(cmd.Env, "GOTMPDIR="+absolute)
	report := progress.Start(g.stderr, "compiling "+filepath.Base(g.dir))
	cmd.Stdout, cmd.Stderr = report, report
	err = proctree.Run(ctx, cmd)
	if errors.As(err, new(*exec.ExitError)) {
		err = ErrCompile
	}
	return report.Stop(), err
}
