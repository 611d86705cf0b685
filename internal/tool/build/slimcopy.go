package build

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

const (
	overlayFile = "overlay.json"
	summaryFile = "summary.json"
)

// A slimCopy is the slim form of a program's generated packages, in the cache.
type slimCopy struct {
	// overlay is the file for go build's -overlay flag. It is empty if the program links no generated package.
	overlay string
	summary slim.Summary
}

// A layout says how the slim files take the place of the whole ones.
//
// An overlay may not touch the module cache. So of a module there, the packages that the program links are
// copied, and the overlay adds a replace directive to the user's go.mod or go.work, which itself stays as it is.
type layout struct {
	// inPlace holds the folders of the generated packages that the overlay can reach, by import path.
	inPlace map[string]string
	copied  []listedPackage
	// manifest is the go.mod or go.work that takes the replace directives. It is empty if nothing is copied.
	manifest     string
	manifestText string
	isWorkspace  bool
}

func (g goCommand) slimCopy(ctx context.Context, packages []listedPackage) (slimCopy, error) {
	sources := make([]slim.Package, len(packages))
	for i, p := range packages {
		sources[i] = p.Package
	}
	program, err := slim.Read(sources)
	if err != nil || len(program.Packages()) == 0 {
		return slimCopy{}, err
	}
	if g.sets("-overlay") {
		return slimCopy{}, errors.New("GOFLAGS has an overlay of its own")
	}
	l, err := g.layout(packages, program.Packages())
	if err != nil {
		return slimCopy{}, err
	}
	command, err := commandIdentity()
	if err != nil {
		return slimCopy{}, err
	}
	store, err := cache.Open("slim", maxAge)
	if err != nil {
		return slimCopy{}, err
	}

	area, _ := store.Find("") // an entry names its own files, so it is of no use once the cache has moved
	parts := []string{command, area, program.Key(), fmt.Sprint(l)}
	for _, p := range l.copied {
		for _, name := range p.files() {
			identity, err := fileIdentity(filepath.Join(p.Dir, name))
			if err != nil {
				return slimCopy{}, err
			}
			parts = append(parts, string(identity))
		}
	}
	key := cache.Key(parts...)
	final, _ := store.Find(key)
	if _, err := store.Entry(ctx, key, func(partial string) error { return l.write(program, partial, final) }); err != nil {
		return slimCopy{}, err
	}
	result := slimCopy{overlay: filepath.Join(final, overlayFile)}
	text, err := os.ReadFile(filepath.Join(final, summaryFile))
	if err != nil {
		return slimCopy{}, err
	}
	return result, json.Unmarshal(text, &result.summary)
}

func (g goCommand) layout(packages []listedPackage, generated []string) (layout, error) {
	l := layout{inPlace: map[string]string{}}
	copiedModules := map[string]bool{}
	for _, p := range packages {
		switch {
		case !slices.Contains(generated, p.ImportPath):
		case g.inModuleCache(p.Dir):
			copiedModules[p.Module.Path] = true
		default:
			l.inPlace[p.ImportPath] = p.Dir
		}
	}
	for _, p := range packages {
		if copiedModules[p.Module.Path] {
			l.copied = append(l.copied, p)
		}
	}
	if len(l.copied) == 0 {
		return l, nil
	}
	l.manifest = packages[len(packages)-1].Module.GoMod
	if l.isWorkspace = g.env.GOWORK != "" && g.env.GOWORK != "off"; l.isWorkspace {
		l.manifest = g.env.GOWORK
	}
	if !filepath.IsAbs(l.manifest) { // as -modfile may be
		l.manifest = filepath.Join(g.dir, l.manifest)
	}
	text, err := os.ReadFile(l.manifest)
	l.manifestText = string(text)
	return l, err
}

// write fills the folder partial, which will be renamed to final.
func (l layout) write(program *slim.Program, partial, final string) error {
	slimFiles, summary, err := program.Slim()
	if err != nil {
		return err
	}
	files, folders, replacements := map[string][]byte{}, map[string]string{}, map[string]string{}
	for _, p := range l.copied {
		root := filepath.Join("modules", cache.Key(p.Module.Path)) // so that no module is inside another
		replacements[p.Module.Path] = filepath.Join(final, root)
		folders[p.ImportPath] = filepath.Join(root, strings.TrimPrefix(p.ImportPath, p.Module.Path))
		if files[filepath.Join(root, "go.mod")], err = os.ReadFile(p.Module.GoMod); err != nil {
			return err
		}
		for _, name := range p.files() {
			if files[filepath.Join(folders[p.ImportPath], name)], err = os.ReadFile(filepath.Join(p.Dir, name)); err != nil {
				return err
			}
		}
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for _, file := range slimFiles {
		name := filepath.Join(folders[file.ImportPath], file.Name)
		if dir, ok := l.inPlace[file.ImportPath]; ok {
			name = filepath.Join("packages", file.ImportPath, file.Name)
			overlay.Replace[filepath.Join(dir, file.Name)] = filepath.Join(final, name)
		}
		files[name] = file.Text
	}
	if l.manifest != "" {
		name := filepath.Base(l.manifest)
		overlay.Replace[l.manifest] = filepath.Join(final, name)
		if files[name], err = l.withReplacements(replacements); err != nil {
			return err
		}
	}
	if files[overlayFile], err = json.Marshal(overlay); err != nil {
		return err
	}
	if files[summaryFile], err = json.Marshal(summary); err != nil {
		return err
	}
	return writeFiles(partial, files)
}

// withReplacements returns the manifest with each module replaced by a folder.
func (l layout) withReplacements(folders map[string]string) ([]byte, error) {
	var syntax *modfile.FileSyntax
	var replace func(oldPath, oldVersion, newPath, newVersion string) error
	if l.isWorkspace {
		file, err := modfile.ParseWork(l.manifest, []byte(l.manifestText), nil)
		if err != nil {
			return nil, err
		}
		syntax, replace = file.Syntax, file.AddReplace
	} else {
		file, err := modfile.Parse(l.manifest, []byte(l.manifestText), nil)
		if err != nil {
			return nil, err
		}
		syntax, replace = file.Syntax, file.AddReplace
	}
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		if err := replace(module, "", folders[module], ""); err != nil {
			return nil, err
		}
	}
	syntax.Cleanup()
	return modfile.Format(syntax), nil
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
