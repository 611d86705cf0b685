package heavy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// SourceVariable names the environment variable that points at a checkout of lazyk8s.
const SourceVariable = "LAZYK8S_SOURCE"

// A source is where the heavy module comes from: its folder in a checkout, or else the
// commit of a published version of the root module.
type source struct {
	dir  string
	root module.Version
}

// findSource looks for the heavy module that belongs to the running code. project is the user's folder.
func findSource(ctx context.Context, project string) (source, error) {
	if dir := os.Getenv(SourceVariable); dir != "" {
		if s, ok := checkout(dir); ok {
			return s, nil
		}
		return source{}, fmt.Errorf("%s is %s, which is not a checkout of lazyk8s: it has no heavy/go.mod", SourceVariable, dir)
	}
	// Without -trimpath, the executable knows where it was compiled.
	if _, file, _, _ := runtime.Caller(0); filepath.IsAbs(file) {
		if s, ok := checkout(filepath.Join(file, "../../../..")); ok {
			return s, nil
		}
	}
	linked := linkedModule()
	if linked.Sum != "" { // only a module that was downloaded has a checksum
		return source{root: module.Version{Path: linked.Path, Version: linked.Version}}, nil
	}
	if filepath.IsAbs(linked.Path) {
		if s, ok := checkout(linked.Path); ok {
			return s, nil
		}
	}
	for _, dir := range []string{project, ""} {
		if s, ok := requiredIn(ctx, dir); ok {
			return s, nil
		}
	}
	// A build from a clean checkout is stamped with its commit, which may have been published.
	if module.Check(linked.Path, linked.Version) == nil && !strings.HasSuffix(linked.Version, "+dirty") {
		return source{root: module.Version{Path: linked.Path, Version: linked.Version}}, nil
	}
	return source{}, fmt.Errorf("lazyk8s has to build a helper program, but cannot find its own source; set %s to a checkout of lazyk8s", SourceVariable)
}

func checkout(root string) (source, bool) {
	dir, err := filepath.Abs(filepath.Join(root, "heavy"))
	if err == nil {
		_, err = os.Stat(filepath.Join(dir, "go.mod"))
	}
	return source{dir: dir}, err == nil
}

// linkedModule returns what the executable records about the root module, after any replacement.
func linkedModule() debug.Module {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return debug.Module{}
	}
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path != self.Module {
			continue
		}
		if m.Replace != nil {
			return *m.Replace
		}
		return *m
	}
	return debug.Module{}
}

// requiredIn asks the go command which copy of the root module the module in dir uses.
// The user's settings count here, since a workspace or -modfile may choose the copy.
func requiredIn(ctx context.Context, dir string) (source, bool) {
	type listed struct {
		module.Version
		Dir string
	}
	var m struct {
		listed
		Replace *listed
	}
	output, err := gocmd.Go{Dir: dir}.Output(ctx, "list", "-m", "-json", self.Module)
	if err != nil || json.Unmarshal(output, &m) != nil {
		return source{}, false
	}
	if m.Replace != nil {
		m.listed = *m.Replace
	}
	if m.Version.Version != "" {
		return source{root: m.Version}, true
	}
	return checkout(m.Dir)
}

// fingerprint changes whenever a file that the program may be built from does.
func (s source) fingerprint(program string) (string, error) {
	if s.dir == "" {
		return s.root.String(), nil // a published version never changes
	}
	var parts [][]byte
	files := os.DirFS(s.dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		otherProgram := path.Dir(name) == "cmd" && entry.Name() != program
		unused := otherProgram || entry.Name() == "testdata" || strings.HasSuffix(name, "_test.go") || name != "." && entry.Name()[0] == '.'
		switch {
		case unused && entry.IsDir():
			return fs.SkipDir
		case unused || entry.IsDir():
			return nil
		}
		content, err := fs.ReadFile(files, name)
		parts = append(parts, []byte(name), content)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", s.dir, err)
	}
	return cache.Key(parts...), nil
}

// fetch returns the module's folder, and downloads it if there is no checkout. scratch is an empty folder.
func (s source) fetch(ctx context.Context, scratch string) (string, error) {
	if s.dir != "" {
		return s.dir, nil
	}
	// A tag of the root module is no version of the nested one, so ask for the commit where it is known.
	revision, err := module.PseudoVersionRev(s.root.Version)
	if err != nil {
		revision = s.root.Version
		if root, err := download(ctx, scratch, s.root.String()); err == nil && root.Origin.Hash != "" {
			revision = root.Origin.Hash
		}
	}
	nested, err := download(ctx, scratch, s.root.Path+"/heavy@"+revision)
	if err != nil {
		return "", fmt.Errorf("the source of lazyk8s's helper programs could not be downloaded: %w\nIf you have a checkout of lazyk8s, set %s to its folder", err, SourceVariable)
	}
	return nested.Dir, nil
}

type downloaded struct {
	Dir, Error string
	Origin     struct{ Hash string }
}

func download(ctx context.Context, scratch, query string) (downloaded, error) {
	// In a module of its own, the go command cannot find and change a go.mod further up.
	// Without a go line, the module suits any toolchain.
	goMod := filepath.Join(scratch, "go.mod")
	if err := os.WriteFile(goMod, []byte("module download\n"), 0o600); err != nil {
		return downloaded{}, err
	}
	var stdout, stderr bytes.Buffer
	runErr := gocmd.Go{Dir: scratch, Env: buildEnv}.Run(ctx, &stdout, &stderr, "mod", "download", "-json", query)
	var result downloaded
	decodeErr := json.Unmarshal(stdout.Bytes(), &result)
	switch {
	case result.Error != "":
		return result, errors.New(result.Error)
	case runErr != nil:
		return result, failure("go mod download "+query, runErr, stderr.Bytes())
	}
	return result, decodeErr
}
