package slim

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/compare"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// The folders of the modules whose requirements the test programs have.
const (
	oldestPulumi = "../.."
	newestPulumi = ".."
	clouds       = "../clouds"
)

const sdkModule = "github.com/lazyk8s/lazyk8s"

// The tests share a cache, as one user's programs do, and so each is also a test of what the others left in it.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "slim-cache-")
	if err == nil {
		err = os.Setenv(cache.Variable, dir)
	}
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := os.RemoveAll(dir); err != nil {
		log.Fatal(err)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	output, err := gocmd.Go{Dir: dir}.Output(t.Context(), args...)
	check(t, err)
	return string(output)
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(text)
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// newModule returns the folder of a module that requires what one of the checkout's modules does.
// With the same versions, it finds its dependencies in the build cache.
func newModule(t *testing.T, like string) string {
	t.Helper()
	checkout, err := filepath.Abs("../..")
	check(t, err)
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"go.mod": readFile(t, like, "go.mod"), "go.sum": readFile(t, like, "go.sum")})
	goCommand(t, dir, "mod", "edit", "-module=example.com/infra")
	if like != clouds {
		goCommand(t, dir, "mod", "edit", "-require="+sdkModule+"@v0.0.0", "-replace="+sdkModule+"="+checkout)
	}
	return dir
}

// buildProgram builds what Pulumi would run. A fallback fails the test.
func buildProgram(t *testing.T, opts build.Options) build.Program {
	t.Helper()
	var stderr strings.Builder
	opts.Stderr = &stderr
	program, err := build.Cached(t.Context(), opts)
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	defer program.Release() // no other test builds this folder meanwhile
	if summary := program.Summary; len(summary.Fallbacks) > 0 || !opts.Whole && summary.Outputs > 0 && summary.KeptOutputs == summary.Outputs {
		t.Fatalf("the build is not slim: %+v\n%s", summary, &stderr)
	}
	return program
}

func buildSlim(t *testing.T, dir string) build.Program {
	t.Helper()
	program := buildProgram(t, build.Options{Dir: dir})
	t.Logf("kept %d of %d Output types, with %d doubts", program.Summary.KeptOutputs, program.Summary.Outputs, len(program.Summary.Doubts))
	return program
}

func buildWhole(t *testing.T, dir string) build.Program {
	t.Helper()
	return buildProgram(t, build.Options{Dir: dir, Whole: true})
}

// expectSame compares two executables, and returns what they send and print.
func expectSame(t *testing.T, opts compare.Options, whole, slim string) string {
	t.Helper()
	opts.Stderr = t.Output()
	comparisons, err := compare.Executables(t.Context(), opts, whole, slim)
	check(t, err)
	var lines []string
	for _, c := range comparisons {
		for _, d := range slices.Concat(c.Differences, c.Varying) {
			t.Errorf("%s: %s\nwhole: %.3000v\nslim:  %.3000v", c.Mode, d.Description, d.Whole, d.Slim)
		}
		if !c.Identical() || c.Whole.Output != c.Slim.Output {
			t.Fatalf("%s: the builds are not the same. The whole one says\n%s\nand the slim one\n%s", c.Mode, c.Whole.Failure(), c.Slim.Failure())
		}
		for _, request := range c.Whole.Requests {
			lines = append(lines, request.String())
		}
		lines = append(lines, c.Whole.Output)
	}
	return strings.Join(lines, "\n")
}

// expectSameRequests builds a program both ways, and returns what it sends and prints.
func expectSameRequests(t *testing.T, dir string, env ...string) string {
	t.Helper()
	return expectSame(t, compare.Options{Dir: dir, Env: env}, buildWhole(t, dir).Path, buildSlim(t, dir).Path)
}

// requestsOf returns what one executable sends.
func requestsOf(t *testing.T, executable, dir string) string {
	t.Helper()
	return expectSame(t, compare.Options{Dir: dir}, executable, executable)
}

func expectTexts(t *testing.T, requests string, texts ...string) {
	t.Helper()
	missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.Contains(requests, text) })
	if len(missing) > 0 {
		t.Errorf("no request has %q:\n%s", missing, requests)
	}
}
