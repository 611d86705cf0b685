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
)

// A goFile is one of the module's Go files.
type goFile struct {
	rel      string  // from the module's root, with slashes
	old, new *source // nil unless the file imports an SDK
	declared nameSet // shared by the files of a package
}

func (f *goFile) changed() bool { return f.old != f.new }

// scan parses the module's Go files, whatever their build constraints, and notes what it leaves alone.
func (p *Plan) scan(ctx context.Context, ignored []*modfile.Ignore) error {
	type packageID struct{ dir, name string }
	packages := map[packageID]nameSet{}
	var failures []error
	err := fs.WalkDir(os.DirFS(p.root), ".", func(rel string, entry fs.DirEntry, err error) error {
		if err := errors.Join(err, ctx.Err()); err != nil || rel == "." {
			return err
		}
		if p.leavesAlone(rel, entry, ignored) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if !isGoFile(entry) {
			return nil
		}
		text, err := readFile(p.abs(rel))
		var src *source
		if err == nil {
			src, err = parseSource(p.display(rel), text)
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
		file := &goFile{rel: rel, declared: packages[id]}
		if src.importsFrom(officialRepo) || src.importsFrom(lazyModule) {
			file.old = src
		}
		p.files = append(p.files, file)
		return nil
	})
	return errors.Join(append(failures, err)...)
}

// leavesAlone reports whether a file or folder is outside the module's packages, as the go command sees them.
func (p *Plan) leavesAlone(rel string, entry fs.DirEntry, ignored []*modfile.Ignore) bool {
	name := entry.Name()
	switch {
	case strings.HasPrefix(name, "."):
	case rel == "vendor" && p.vendored():
	case entry.IsDir() && exists(p.abs(rel+"/go.mod")):
		p.notef("%s is a module of its own and was left alone; migrate it separately", p.display(rel))
	case strings.HasPrefix(name, "_"), entry.IsDir() && (name == "vendor" || name == "testdata" || isIgnored(rel, ignored)):
		if mentionsModule(p.abs(rel), p.from) {
			p.notef("%s mentions %s but was left alone, as the go command skips it", p.display(rel), p.from)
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
