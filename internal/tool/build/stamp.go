package build

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

const stampFile = "stamp"

// A stamp records what an executable was built from. While it holds there is no need for
// "go list" or "go build", which would read the source of some 800 packages to find the same.
type stamp struct {
	Executable, Settings string
	Inputs               inputs
	Summary              Summary
}

// inputs are all the files and folders that a build depends on. Some matter by being absent.
type inputs struct {
	Paths []string
	Key   string
}

func readStamp(folder string) (s stamp) {
	text, err := os.ReadFile(filepath.Join(folder, stampFile))
	if err != nil || gob.NewDecoder(bytes.NewReader(text)).Decode(&s) != nil {
		return stamp{}
	}
	return s
}

// write records a build. A failure only means that the next build asks the go command.
func (s stamp) write(ctx context.Context, folder string) {
	var text bytes.Buffer
	if gob.NewEncoder(&text).Encode(s) == nil {
		_ = atomicfs.Apply(ctx, []atomicfs.Change{{Path: filepath.Join(folder, stampFile), Data: text.Bytes()}})
	}
}

func (b *builder) settingsKey() string {
	return cache.Key(version(), b.Dir, fmt.Sprint(b.settings, b.Whole, b.Plain))
}

func (in inputs) areUnchanged() bool {
	key, _ := snapshot(in.Paths)
	return key == in.Key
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
	manifests := []string{b.settings["GOMOD"]}
	if work := b.workspace(); work != "" {
		// A module of the workspace raises versions even if the program imports nothing from it.
		text, err := b.goCommand.Output(ctx, "list", "-m", "-f", "{{.GoMod}}")
		if err != nil {
			return inputs{}, false
		}
		paths, manifests = append(paths, work+".sum"), slices.Concat(manifests, []string{work}, strings.Split(strings.TrimSpace(string(text)), "\n"))
	}
	for _, p := range packages {
		paths = append(paths, p.Dir)
		for _, name := range p.files() {
			paths = append(paths, filepath.Join(p.Dir, name))
		}
		if b.isReadOnly(p) {
			continue
		}
		if len(p.CgoFiles)+len(p.SFiles) > 0 && p.Module.Dir != "" {
			return inputs{}, false // these may include files from anywhere
		}
		paths, manifests = append(paths, mayJoin(p)...), append(manifests, b.absolute(p.Module.GoMod))
	}
	for _, manifest := range manifests {
		paths = append(paths, manifest, strings.TrimSuffix(manifest, ".mod")+".sum", filepath.Join(filepath.Dir(manifest), "vendor", "modules.txt"))
	}
	slices.Sort(paths)
	in.Paths = slices.Compact(paths)
	var latest time.Time
	in.Key, latest = snapshot(in.Paths)
	return in, latest.Before(b.began)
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
