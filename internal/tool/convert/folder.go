package convert

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/projects"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// A Folder says where and how to write a conversion.
type Folder struct {
	Dir string
	// Force allows Go files to be overwritten. A go.mod or Pulumi.yaml never is.
	Force bool
	// SDK is where a new module gets lazyk8s from.
	SDK gomod.Source
	// NoTidy leaves "go mod tidy" in a new module to the user.
	NoTidy bool
}

// Write writes the objects as a Go package, with the types of their CRDs. Outside a module it adds a go.mod, and
// a program gets a Pulumi.yaml. It writes all or nothing, and returns the files' paths and the secrets to set.
func Write(ctx context.Context, objects []manifest.Object, to Folder, o Options) ([]string, []Secret, error) {
	c, err := start(objects, o)
	if err != nil {
		return nil, nil, err
	}
	dir, err := atomicfs.Abs(to.Dir)
	if err != nil {
		return nil, nil, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, nil, fmt.Errorf("--out takes a folder, but %s is a file", to.Dir)
	}
	m, err := gomod.Enclosing(dir)
	isNew := m == nil
	if err == nil && isNew {
		m, err = gomod.ForProject(dir, to.SDK)
	} else if err == nil {
		err = c.catalog.addModule(m)
	}
	if err != nil {
		return nil, nil, err
	}

	files, err := c.generateTypes(m.ImportPath(dir))
	if err != nil {
		return nil, nil, err
	}
	sources, err := c.files(true)
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(files, sources)
	if err := errors.Join(to.checkOverwrites(files), c.checkNeighbours(to.Dir, sources)); err != nil {
		return nil, nil, err
	}
	if c.isProgram() && projects.File(dir) == "" {
		files["Pulumi.yaml"] = project.NewFile(gomod.ProjectName(dir))
	}
	if isNew && to.NoTidy {
		files["go.mod"] = m.Text()
	} else if isNew {
		if err := m.AddTidied(ctx, files); err != nil {
			return nil, nil, fmt.Errorf("%w\nNothing was written. Use --no-tidy to write the files anyway", err)
		}
	} else if m.Requirement(gomod.SDK) == nil && m.Module.Mod.Path != gomod.SDK {
		c.Warn(fmt.Sprintf(`%s does not require lazyk8s yet. Run "lazyk8s migrate" or "go get %s" there`, filepath.Join(m.Dir(), "go.mod"), gomod.SDK))
	}

	var paths []string
	var changes []atomicfs.Change
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(to.Dir, filepath.FromSlash(name))
		paths, changes = append(paths, path), append(changes, atomicfs.Change{Path: path, Data: files[name]})
	}
	return paths, c.secrets(), atomicfs.Apply(ctx, changes)
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(name)))
	return !errors.Is(err, fs.ErrNotExist)
}

func (to Folder) checkOverwrites(files map[string][]byte) error {
	var taken []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(to.Dir, filepath.FromSlash(name))
		if old, _ := os.ReadFile(path); !to.Force && exists(to.Dir, name) && !bytes.Equal(old, files[name]) {
			taken = append(taken, path)
		}
	}
	if taken == nil {
		return nil
	}
	return fmt.Errorf("nothing was written, because this would overwrite %s. Choose another folder, or use --force", strings.Join(taken, ", "))
}

var partFile = regexp.MustCompile(`^deploy[0-9]+\.go$`)

// checkNeighbours refuses a folder whose other Go files would not compile with the new ones.
func (c *conversion) checkNeighbours(dir string, sources map[string][]byte) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var declared []string
	for name, source := range sources {
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		declared = slices.Concat(declared, topLevelNames(file), importNames(file))
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		if included, _ := build.Default.MatchFile(dir, name); !included || sources[name] != nil || filepath.Ext(name) != ".go" {
			continue
		}
		if partFile.MatchString(name) {
			return fmt.Errorf("%s looks like part of an earlier conversion, and this one would not call it. Remove it, or choose another folder", path)
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		switch file.Name.Name {
		case c.Package + "_test":
			continue
		case c.Package:
		default:
			return fmt.Errorf("%s is in package %s, not %s. Use --package %[2]s, or choose another folder", path, strings.TrimSuffix(file.Name.Name, "_test"), c.Package)
		}
		for _, name := range topLevelNames(file) {
			if slices.Contains(declared, name) {
				return fmt.Errorf("%s already declares %s. Convert into a package of its own, with --out %s --package NAME", path, name, filepath.Join(dir, "NAME"))
			}
		}
	}
	return err
}

// importNames returns the names that a converted file gives its imports, which no other file of the package may declare.
func importNames(file *ast.File) (names []string) {
	for _, spec := range file.Imports {
		if spec.Name != nil {
			names = append(names, spec.Name.Name)
		} else {
			names = append(names, filepath.Base(strings.Trim(spec.Path.Value, `"`)))
		}
	}
	return names
}

func topLevelNames(file *ast.File) (names []string) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil {
				names = append(names, n.Name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, n.Name.Name)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				names = append(names, name.Name)
			}
		case *ast.File, *ast.GenDecl:
			return true
		}
		return false
	})
	return names
}
