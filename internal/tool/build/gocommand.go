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
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/progress"
)

// Flags are the build's flags: Pulumi's own, and last no optimisation or debug data, which take a third of the
// compiler's time. One that GOFLAGS sets is left to it. docs/build.md says what each costs.
var Flags = []string{"-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-gcflags=all=-N -l -dwarf=false"}

// Environment makes the compiler and the linker collect garbage less often, until they near the limit.
// It applies unless the user has set either variable, or a package is so large that the limit would make it crawl.
var Environment = []string{"GOGC=400", "GOMEMLIMIT=600MiB"}

// A builder runs the go command in a program's folder.
type builder struct {
	Options
	goCommand gocmd.Go
	progress  io.Writer
	// settings is all of "go env", the toolchain's version included.
	settings map[string]string
	// began is when the builder first looked at anything.
	began time.Time

	cacheRoot   string
	isTemporary bool
	// isForShipping is true for an executable outside the cache.
	isForShipping bool
}

func newBuilder(ctx context.Context, opts Options) (b *builder, err error) {
	b = &builder{Options: opts, progress: opts.Stderr, began: time.Now()}
	if b.Dir, err = atomicfs.Abs(opts.Dir); err != nil {
		return nil, err
	}
	if info, err := os.Stat(b.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", opts.Dir)
	}
	if opts.NoProgress {
		b.progress = io.Discard
	}
	switch setting := b.getenv(SlimVariable); setting {
	case "", "on", "off":
		b.Whole = b.Whole || b.Plain || setting == "off"
	default:
		return nil, fmt.Errorf("%s is %q; set it to on or off", SlimVariable, setting)
	}
	b.goCommand = gocmd.Go{Dir: b.Dir, Env: opts.Env}
	b.settings, err = b.goCommand.Settings(ctx)
	delete(b.settings, "GOGCCFLAGS") // it names a new temporary folder each time
	return b, err
}

// getenv returns a variable as the go command would see it.
func (b *builder) getenv(name string) string {
	for _, variable := range slices.Backward(b.Env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return os.Getenv(name)
}

func (b *builder) note(format string, args ...any) {
	_, _ = fmt.Fprintf(b.Stderr, "lazyk8s: "+format+"\n", args...) // a note that cannot be written is no reason to fail a build
}

// sets reports whether the user's GOFLAGS has a flag, such as "-gcflags".
func (b *builder) sets(flag string) bool {
	return regexp.MustCompile(`(^|[\s'"])-?` + flag + `($|[\s'"=])`).MatchString(b.settings["GOFLAGS"])
}

func (b *builder) flags() []string {
	return slices.DeleteFunc(slices.Clone(Flags), func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return b.sets(name) || b.Plain && name == "-gcflags"
	})
}

// with returns the go command with more variables, and with [Environment] if all that it compiles is small.
func (b *builder) with(isSmall bool, variables ...string) gocmd.Go {
	if isSmall && b.getenv("GOGC") == "" && b.getenv("GOMEMLIMIT") == "" {
		variables = slices.Concat(Environment, variables)
	}
	return gocmd.Go{Dir: b.Dir, Env: slices.Concat(variables, b.Env)}
}

// A listedPackage holds the fields that [builder.list] asks for.
type listedPackage struct {
	ImportPath, Name, Dir string
	Imports               []string
	Standard, DepOnly     bool
	Module                listedModule

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
	EmbedPatterns                                                              []string
}

type listedModule struct {
	Path, Version, Sum, Dir, GoMod string
	Main                           bool
	Replace                        *listedModule
}

const listedFields = "ImportPath,Name,Dir,Imports,Standard,DepOnly,Module,GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles,EmbedPatterns"

func (p *listedPackage) files() []string {
	return slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles)
}

func (b *builder) inModuleCache(p *listedPackage) bool {
	return strings.HasPrefix(p.Dir, filepath.Clean(b.settings["GOMODCACHE"])+string(filepath.Separator))
}

// isReadOnly reports whether a package is one that nobody is expected to edit.
func (b *builder) isReadOnly(p *listedPackage) bool { return p.Standard || b.inModuleCache(p) }

// list returns the packages that the arguments name, and all that those import. Each comes after its imports.
func (b *builder) list(ctx context.Context, args ...string) ([]*listedPackage, error) {
	defer progress.Start(b.progress, "finding the packages of "+filepath.Base(b.Dir)).Stop()
	text, err := b.with(true).Output(ctx, append([]string{"list", "-deps", "-buildvcs=false", "-json=" + listedFields}, args...)...)
	if err != nil {
		return nil, err
	}
	var packages []*listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(text)); len(packages) == 0 || decoder.More(); {
		p := new(listedPackage)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("the output of go list cannot be read: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// goBuild runs "go build", and returns its messages. Its files go in scratch, since a go command that is killed cannot
// clear up after itself, and since an executable that is moved within one disk is never seen half written.
func (b *builder) goBuild(ctx context.Context, g gocmd.Go, scratch string, args ...string) (messages []byte, err error) {
	g.Env = append(g.Env, "GOTMPDIR="+scratch)
	report := progress.Start(b.progress, "compiling "+filepath.Base(b.Dir))
	err = g.Run(ctx, report, report, slices.Concat([]string{"build", "-v"}, args)...)
	if messages = report.Stop(); !errors.As(err, new(*exec.ExitError)) {
		return messages, err
	}
	if cause := diskFailure.Find(messages); cause != nil {
		err = errors.New(string(bytes.TrimSpace(cause)))
		if bytes.Contains(cause, []byte(b.settings["GOCACHE"])) {
			return nil, fmt.Errorf("the go command cannot write to its build cache (%w); free some space, or set GOCACHE to another folder", err)
		}
		return nil, cache.UnusableError{Err: err}
	}
	return messages, ErrCompile
}

var diskFailure = regexp.MustCompile(`(?mi)^.*(no space left on device|disk quota exceeded|not enough space on the disk).*$`)

// firstError returns the first of the go command's messages that is not a heading.
func firstError(messages string) string {
	for line := range strings.Lines(messages) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") && strings.Contains(line, ": ") {
			return line
		}
	}
	first, _, _ := strings.Cut(messages, "\n")
	return first
}
