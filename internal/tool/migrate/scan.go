package migrate

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// A goFile is one of the module's Go files.
type goFile struct {
	path     string  // absolute
	old, new *source // nil unless the file imports an SDK
	declared nameSet // shared by the files of a package
}

func (f *goFile) changed() bool { return f.old != f.new }

// scan parses the module's Go files, whatever their build constraints, and notes what it leaves alone.
func (p *Plan) scan(ctx context.Context, m *module) error {
	type packageID struct{ dir, name string }
	packages := map[packageID]nameSet{}
	var failures []error
	err := fs.WalkDir(os.DirFS(m.root), ".", func(rel string, entry fs.DirEntry, err error) error {
		if err := errors.Join(err, ctx.Err()); err != nil || rel == "." {
			return err
		}
		if p.leavesAlone(m, rel, entry) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if !isGoFile(entry) {
			return nil
		}
		text, err := readFile(m.abs(rel))
		var src *source
		if err == nil {
			src, err = parseSource(p.display(m.abs(rel)), text)
		}
		if err != nil {
			failures = append(failures, err)
			return nil
		}
		id := packageID{path.Dir(rel), src.syntax.Name.Name}
		if packages[id] == nil {
			packages[id] = nameSet{}
		}
		packages[id].addDeclared(src.syntax)
		file := &goFile{path: m.abs(rel), declared: packages[id]}
		if src.importsFrom(officialRepo) || src.importsFrom(lazyModule) {
			file.old = src
		}
		m.files = append(m.files, file)
		return nil
	})
	return errors.Join(append(failures, err)...)
}

// leavesAlone reports whether a file or folder is outside the module's packages, as the go command sees them.
func (p *Plan) leavesAlone(m *module, rel string, entry fs.DirEntry) bool {
	name := entry.Name()
	switch {
	case strings.HasPrefix(name, "."):
	case rel == "vendor" && m.vendored():
	case entry.IsDir() && exists(m.abs(rel+"/go.mod")):
		inPlan := slices.ContainsFunc(p.modules, func(other *module) bool { return other.root == m.abs(rel) })
		if !inPlan && mentionsModule(m.abs(rel), p.from) {
			p.notef("%s is a separate Go module, so it was not changed. Run the command on that folder too.", p.display(m.abs(rel)))
		}
	case strings.HasPrefix(name, "_"), entry.IsDir() && (name == "vendor" || name == "testdata" || isIgnored(rel, m.mod.Ignore)):
		if mentionsModule(m.abs(rel), p.from) {
			p.notef("%s mentions %s, but was not changed because the go command ignores it. Edit it by hand if you use it.", p.display(m.abs(rel)), p.from)
		}
	case entry.Type() == fs.ModeSymlink && !isGoFile(entry):
		// The go command follows a link in an import path, but the folder may be another project's too.
		if target, err := atomicfs.Real(m.abs(rel)); err == nil && !filepath.IsLocal(p.rel(target)) && mentionsModule(target, p.from) {
			p.notef("%s is a symbolic link to code that mentions %s, and was not changed. Migrate %s too if you import it.", p.display(m.abs(rel)), p.from, target)
		}
	default:
		return false
	}
	return true
}

// isIgnored applies the ignore directives of go.mod to a folder.
func isIgnored(rel string, ignored []*modfile.Ignore) bool {
	return slices.ContainsFunc(ignored, func(i *modfile.Ignore) bool {
		dir := path.Clean(i.Path)
		return rel == dir || !strings.HasPrefix(i.Path, "./") && strings.HasSuffix(rel, "/"+dir)
	})
}

// mentionsModule reports whether a Go file at or below root holds the module's path.
// It serves a note only, so what cannot be read does not count.
func mentionsModule(root, module string) bool {
	found := false
	_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && isGoFile(entry) {
			text, _ := readFile(name)
			if found = bytes.Contains(text, []byte(module)); found {
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}

func isGoFile(entry fs.DirEntry) bool {
	return !entry.IsDir() && strings.HasSuffix(entry.Name(), ".go")
}
