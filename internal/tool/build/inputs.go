package build

import (
	"context"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

// inputs are all the files and folders that a build depends on.
type inputs struct {
	// Edited are the folders and Go files of the user's own packages.
	Edited, Others watched
	// Outline is a key of what "go list" reads in Edited.
	Outline string
}

// watched is the state of some paths. Some matter by being absent.
type watched struct {
	Paths []string
	Key   string
}

func (in inputs) areUnchanged() bool { return in.Edited.isUnchanged() && in.Others.isUnchanged() }

func (w watched) isUnchanged() bool {
	key, _ := snapshot(w.Paths)
	return key == w.Key
}

var embedDirective = regexp.MustCompile(`//go:embed.*`)

// outline returns a key of the names in each folder, and of each Go file's constraints, imports and embedded patterns.
func outline(paths []string) string {
	var parts [][]byte
	for _, path := range paths {
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			parts = append(parts, []byte(entry.Name()))
		}
		text, _ := os.ReadFile(path)
		file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly|parser.SkipObjectResolution)
		if err == nil {
			parts, text = append(parts, embedDirective.FindAll(text, -1)...), text[:file.End()-file.FileStart]
		}
		parts = append(parts, []byte(path), text)
	}
	return cache.Key(parts...)
}

// snapshot returns a key that changes when any of the paths does, and the latest moment at which one may have.
func snapshot(paths []string) (key string, latest time.Time) {
	var text []byte
	for _, path := range paths {
		file := identityOf(path)
		if text = file.append(append(text, path...)); file.changedBy().After(latest) {
			latest = file.changedBy()
		}
	}
	return cache.Key(text), latest
}

// settle waits out the tick of the clock that files are dated by. Whatever changes afterwards is dated later than b.began.
func (b *builder) settle() { time.Sleep(time.Until(b.began.Add(20 * time.Millisecond))) }

// inputsOf returns what a build of the packages reads. It is not complete if some of that cannot be seen from here,
// or if something has changed since the packages were listed.
func (b *builder) inputsOf(ctx context.Context, packages []*listedPackage) (in inputs, isComplete bool) {
	flags := b.settings["GOFLAGS"]
	stampsCommit := strings.Count(flags, "-buildvcs") > strings.Count(flags, "-buildvcs=false")
	if stampsCommit || b.sets("-overlay") || b.sets("-toolexec") || b.sets("-a") || b.sets("-pgo") {
		return inputs{}, false
	}
	paths := []string{b.settings["GOENV"], filepath.Join(b.settings["GOTOOLDIR"], "compile"+b.settings["GOEXE"]), filepath.Join(b.Dir, "default.pgo")}
	manifests, edited := []string{b.settings["GOMOD"]}, []string{}
	if work := b.workspace(); work != "" {
		// A module of the workspace raises versions even if the program imports nothing from it.
		text, err := b.goCommand.Output(ctx, "list", "-m", "-f", "{{.GoMod}}")
		if err != nil {
			return inputs{}, false
		}
		paths, manifests = append(paths, work+".sum"), slices.Concat(manifests, []string{work}, strings.Split(strings.TrimSpace(string(text)), "\n"))
	}
	for _, p := range packages {
		own := []string{p.Dir}
		for _, name := range p.files() {
			own = append(own, filepath.Join(p.Dir, name))
		}
		if !b.isReadOnly(p) {
			if len(p.CgoFiles)+len(p.SFiles) > 0 && p.Module.Dir != "" {
				return inputs{}, false // these may include files from anywhere
			}
			own, manifests = append(own, mayJoin(p)...), append(manifests, b.absolute(p.Module.GoMod))
		}
		for _, path := range own {
			if p.Module.Main && (path == p.Dir || filepath.Ext(path) == ".go") {
				edited = append(edited, path)
			} else {
				paths = append(paths, path)
			}
		}
	}
	for _, manifest := range manifests {
		paths = append(paths, manifest, strings.TrimSuffix(manifest, ".mod")+".sum", filepath.Join(filepath.Dir(manifest), "vendor", "modules.txt"))
	}
	isComplete = true
	watch := func(paths []string) watched {
		slices.Sort(paths)
		paths = slices.Compact(paths)
		key, latest := snapshot(paths)
		isComplete = isComplete && latest.Before(b.began)
		return watched{paths, key}
	}
	in = inputs{Edited: watch(edited), Others: watch(paths)}
	in.Outline = outline(in.Edited.Paths)
	return in, isComplete
}

// mayJoin returns the paths whose change could alter which files a package has.
func mayJoin(p *listedPackage) (paths []string) {
	entries, _ := os.ReadDir(p.Dir) // the folder itself is an input, so a failure that passes is noticed
	for _, entry := range entries {
		if name := entry.Name(); slices.Contains([]string{".go", ".s", ".c", ".h"}, filepath.Ext(name)) && !strings.HasSuffix(name, "_test.go") {
			paths = append(paths, filepath.Join(p.Dir, name)) // a build constraint may leave it out today
		}
	}
	for dir := p.Dir; p.Module.Dir != "" && len(dir) > len(p.Module.Dir); dir = filepath.Dir(dir) {
		paths = append(paths, filepath.Join(dir, "go.mod"))
	}
	files := os.DirFS(p.Dir)
	for _, pattern := range p.EmbedPatterns {
		first, _, _ := strings.Cut(strings.TrimPrefix(pattern, "all:"), "/")
		matches, _ := fs.Glob(files, first)
		for _, match := range matches {
			_ = fs.WalkDir(files, match, func(name string, entry fs.DirEntry, _ error) error {
				if entry != nil && entry.IsDir() {
					paths = append(paths, filepath.Join(p.Dir, name))
				}
				return nil
			})
		}
	}
	return paths
}

// workspace returns the go.work in use, or "".
func (b *builder) workspace() string {
	if work := b.settings["GOWORK"]; work != "off" {
		return work
	}
	return ""
}

// absolute resolves a path that the go command printed. One from -modfile may be relative.
func (b *builder) absolute(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(b.Dir, path)
}
