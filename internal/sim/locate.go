package sim

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// UserCode returns the folder that holds the user's own Go code for the program in dir,
// which is the root of its module, and that folder's import path.
func UserCode(dir string) (root, importPath string) {
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		text, err := os.ReadFile(filepath.Join(root, "go.mod"))
		if err != nil {
			continue
		}
		if module := modfile.ModulePath(text); module != self.Module {
			return root, module
		}
		// The examples share their module with the SDK, whose files are not the user's.
		return dir, self.Module + filepath.ToSlash(strings.TrimPrefix(dir, root))
	}
	return dir, ""
}

// ShortPath returns an absolute path as the go command shows it: relative, if it is below the working directory.
func ShortPath(path string) string {
	workDir, _ := os.Getwd()
	if relative, err := filepath.Rel(workDir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// A locator finds the user's own files.
type locator struct {
	programDir, root, module string
	goFiles                  sync.Map
}

func newLocator(programDir string) *locator {
	l := new(locator)
	l.programDir, _ = filepath.Abs(programDir)
	l.root, l.module = UserCode(l.programDir)
	return l
}

// GoFile returns the path to show for a file that the compiler has named, if it is hand-written code of the user's module, or "".
func GoFile(programDir, name string) string {
	return newLocator(programDir).goFile(strings.TrimPrefix(name, "/"))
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
	if ok && !strings.HasPrefix(rest, "vendor/") && !strings.HasSuffix(rest, self.GeneratedSuffix) {
		path = existing(filepath.Join(l.root, filepath.FromSlash(rest)))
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
	if path = existing(path); path != "" {
		source.Source = path
	} else if !strings.Contains(source.Source, "/") { // a URL or a chart's template stays
		return manifest.Position{}
	}
	return source
}

// existing returns the path to show for a file, or "" if there is no such file.
func existing(path string) string {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return ""
	}
	return ShortPath(path)
}
