package sim

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

const sdkModule = "github.com/lazyk8s/lazyk8s"

// A locator finds the user's own files. Like the go command, it gives their
// paths relative to the working directory if they are below it.
type locator struct {
	workDir, programDir string
	root, module        string // the user's code is below root, whose import path is module
	goFiles             sync.Map
}

func newLocator(programDir string) *locator {
	l := new(locator)
	l.workDir, _ = os.Getwd()
	l.programDir, _ = filepath.Abs(programDir)
	l.root = l.programDir
	for dir := l.programDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if err != nil {
			continue
		}
		// The examples share their module with the SDK, whose files are not the user's.
		if l.module = modfile.ModulePath(text); l.module == sdkModule {
			l.module += filepath.ToSlash(strings.TrimPrefix(l.programDir, dir))
		} else {
			l.root = dir
		}
		break
	}
	return l
}

// goFile returns the path of a hand-written Go file of the user's module, or "". The name is
// an import path if the program was built with -trimpath. Pulumi drops the slash that starts an absolute path.
func (l *locator) goFile(name string) string {
	if path, ok := l.goFiles.Load(name); ok {
		return path.(string)
	}
	rest, ok := strings.CutPrefix(name, strings.TrimPrefix(filepath.ToSlash(l.root), "/")+"/")
	if !ok && l.module != "" {
		rest, ok = strings.CutPrefix(name, l.module+"/")
	}
	path := ""
	if ok && !strings.HasPrefix(rest, "vendor/") && !strings.HasSuffix(rest, ".gen.go") {
		path = l.existing(filepath.Join(l.root, filepath.FromSlash(rest)))
	}
	l.goFiles.Store(name, path)
	return path
}

// source returns an object's source with a usable path. Inline YAML has none, so its line of Go is the better position.
func (l *locator) source(o provider.Object) manifest.Position {
	source := o.Source
	path := source.Source
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.programDir, path)
	}
	if path = l.existing(path); path != "" {
		source.Source = path
	} else if !strings.Contains(source.Source, "/") { // a URL or a chart's template stays
		return manifest.Position{}
	}
	return source
}

// existing returns the path to show for a file, or "" if there is no such file.
func (l *locator) existing(path string) string {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return ""
	}
	if relative, err := filepath.Rel(l.workDir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
