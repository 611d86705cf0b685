// Package starter writes a small Pulumi project that runs: a program, its test, a stack and the fast build.
package starter

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/launcher"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

var (
	//go:embed testdata/main.go
	program []byte
	//go:embed testdata/main_test.go
	test []byte
)

// A Project is what [Write] wrote.
type Project struct {
	// Files holds the names of the files in the project's folder.
	Files []string
	// Module is the module that already held the folder, or nil if the project has a new one. It is not changed.
	Module *gomod.File
}

// Write writes the project into a folder, which need not exist. It overwrites nothing.
// A new module gets lazyk8s from sdk.
func Write(ctx context.Context, folder string, sdk gomod.Source) (p Project, err error) {
	dir, err := atomicfs.Abs(folder)
	if err != nil {
		return p, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return p, fmt.Errorf("%s is a file; name a folder for the project", folder)
	}
	if p.Module, err = gomod.Enclosing(dir); err != nil {
		return p, err
	}
	name := gomod.ProjectName(dir)
	files := map[string][]byte{
		"main.go":      program,
		"main_test.go": test,
		"Pulumi.yaml":  project.NewFile(name),
		"Pulumi." + project.DefaultStack + ".yaml": fmt.Appendf(nil, "config:\n  %s:replicas: 1\n", name),
	}
	p.Files = append(slices.Collect(maps.Keys(files)), launcher.Name, launcher.Name+".cmd")
	if p.Module == nil {
		p.Files = append(p.Files, "go.mod", "go.sum")
	} else if sdk.Checkout != "" {
		return p, fmt.Errorf("--replace is for a new module, but %s is in the module at %s; leave the flag out", folder, p.Module.Dir())
	}
	if err := checkFolder(folder, dir, p.Files); err != nil {
		return p, err
	}
	if p.Module == nil {
		if err := addModule(ctx, dir, sdk, files); err != nil {
			return p, err
		}
	}

	var changes []atomicfs.Change
	for name, text := range files {
		changes = append(changes, atomicfs.Change{Path: filepath.Join(dir, name), Data: text})
	}
	if err := atomicfs.Apply(ctx, changes); err != nil {
		return p, err
	}
	p.Files = append(p.Files, launcher.AttributesFile)
	slices.Sort(p.Files)
	// An interrupt must not leave half a project, and what remains is quick.
	return p, launcher.Project{File: filepath.Join(dir, "Pulumi.yaml"), ProgramDir: dir, Pin: sdk.Version}.Enable(context.WithoutCancel(ctx))
}

func addModule(ctx context.Context, dir string, sdk gomod.Source, files map[string][]byte) error {
	module, err := gomod.ForProject(dir, sdk)
	if err != nil {
		return err
	}
	if err := module.AddTidied(ctx, files); err != nil {
		return fmt.Errorf("%w\nNothing was written", err)
	}
	return nil
}

// checkFolder refuses a folder that has one of the names, a project or Go code.
func checkFolder(folder, dir string, names []string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var taken []string
	for _, entry := range entries {
		// Many file systems take two spellings for one name.
		isSame := func(name string) bool { return strings.EqualFold(name, entry.Name()) }
		if slices.ContainsFunc(names, isSame) || project.IsFile(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
			taken = append(taken, entry.Name())
		}
	}
	if taken != nil {
		return fmt.Errorf("nothing was written, because %s already has %s; name a new folder", folder, strings.Join(taken, ", "))
	}
	return nil
}
