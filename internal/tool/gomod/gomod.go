// Package gomod makes a user's Go module require lazyk8s, and works out what "go mod tidy" would write.
package gomod

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

const (
	// SDK is the module path of lazyk8s.
	SDK = self.Module
	// Unpublished is the version to require of a module that only a replace directive can supply.
	Unpublished = "v0.0.0"

	// minimumGo is the go line of lazyk8s's own go.mod.
	minimumGo = "1.25.11"
)

// ErrNoSource means that the go command would have nowhere to get lazyk8s from.
var ErrNoSource = errors.New("this lazyk8s command was built from a checkout, so there is no published version for go.mod to require. " +
	"Run the command again with --replace PATH, where PATH is the checkout's folder")

// A Source says where a module gets lazyk8s from.
type Source struct {
	Version  string // a version that can be downloaded, usually [CommandVersion]; empty if there is none
	Checkout string // a folder to name in a replace directive, from the --replace flag; empty for none
}

// CommandVersion returns the version at which the running command was installed, or "" if it was built from a checkout.
func CommandVersion() string { return downloadableVersion(debug.ReadBuildInfo()) }

// A build from a checkout has no checksum, and its version may exist nowhere else.
func downloadableVersion(info *debug.BuildInfo, ok bool) string {
	if !ok || info.Main.Sum == "" || info.Main.Replace != nil {
		return ""
	}
	return info.Main.Version
}

// A File is a parsed go.mod file.
type File struct {
	*modfile.File
	dir string // the module's folder, which need not exist yet
}

// Parse parses the text of the go.mod file at the path name.
func Parse(name string, text []byte) (*File, error) {
	file, err := modfile.Parse(name, text, nil)
	if err != nil {
		return nil, err
	}
	if file.Module == nil {
		return nil, fmt.Errorf("%s has no module line", name)
	}
	return &File{file, filepath.Dir(name)}, nil
}

// Read parses the go.mod file in dir.
func Read(dir string) (*File, error) {
	name := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(name, text)
}

// New returns the go.mod of a new module in dir that requires lazyk8s. "go mod tidy" adds the rest.
// Use [File.HasSDKSource] to find out whether it can.
func New(dir, modulePath string, src Source) (*File, error) {
	if err := module.CheckImportPath(modulePath); err != nil {
		return nil, err
	}
	f := &File{&modfile.File{}, dir}
	if err := errors.Join(f.AddModuleStmt(modulePath), f.AddGoStmt(minimumGo), f.RequireSDK(src)); err != nil {
		return nil, err
	}
	return f, nil
}

// Text returns the file as the go command would format it.
func (f *File) Text() []byte {
	f.Cleanup()
	return modfile.Format(f.Syntax)
}

// Requirement returns the require line of a module, or nil.
func (f *File) Requirement(path string) *modfile.Require {
	if i := slices.IndexFunc(f.Require, func(r *modfile.Require) bool { return r.Mod.Path == path }); i >= 0 {
		return f.Require[i]
	}
	return nil
}

// Replacement returns the replace line of a module, or nil.
func (f *File) Replacement(path string) *modfile.Replace {
	if i := slices.IndexFunc(f.Replace, func(r *modfile.Replace) bool { return r.Old.Path == path }); i >= 0 {
		return f.Replace[i]
	}
	return nil
}

// EnsureRequire requires a module at version. A version that the file already requires or replaces wins.
func (f *File) EnsureRequire(path, version string) {
	if f.Requirement(path) != nil {
		return
	}
	if r := f.Replacement(path); r != nil {
		version = cmp.Or(r.Old.Version, version)
	}
	f.AddNewRequire(path, version, false)
}

// RequireSDK makes the module require lazyk8s from src.
func (f *File) RequireSDK(src Source) error {
	if src.Checkout != "" {
		if err := f.replaceSDK(src.Checkout); err != nil {
			return err
		}
	}
	f.EnsureRequire(SDK, cmp.Or(src.Version, Unpublished))
	return nil
}

// HasSDKSource reports whether the go command can get the lazyk8s that the file requires. If not, report [ErrNoSource].
func (f *File) HasSDKSource() bool {
	r := f.Requirement(SDK)
	return r == nil || r.Mod.Version != Unpublished || f.Replacement(SDK) != nil
}

// CheckCheckout returns an error unless dir holds the lazyk8s module.
func CheckCheckout(dir string) error {
	checkout, err := Read(dir)
	if err != nil {
		return fmt.Errorf("%s is not a checkout of lazyk8s: %w", dir, err)
	}
	if name := checkout.Module.Mod.Path; name != SDK {
		return fmt.Errorf("%s is not a checkout of lazyk8s: it holds the module %s", dir, name)
	}
	return nil
}

// replaceSDK points lazyk8s at a checkout. A relative path stays relative, now to the module's folder.
func (f *File) replaceSDK(checkout string) error {
	if err := CheckCheckout(checkout); err != nil {
		return err
	}
	if !filepath.IsAbs(checkout) {
		from, fromErr := atomicfs.RealDir(f.dir)
		to, toErr := atomicfs.RealDir(checkout)
		if err := errors.Join(fromErr, toErr); err != nil {
			return err
		}
		checkout = to
		if rel, err := filepath.Rel(from, to); err == nil { // otherwise it is on another drive
			if checkout = filepath.ToSlash(rel); !modfile.IsDirectoryPath(checkout) {
				checkout = "./" + checkout
			}
		}
	}
	return f.AddReplace(SDK, "", checkout, "")
}
