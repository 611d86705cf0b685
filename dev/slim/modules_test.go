package slim

import (
	"debug/buildinfo"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

const (
	// The library is a module of its own, with a generated CRD package in it.
	libraryModule = "example.com/library"
	librarySource = `package library

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	crontabv1 "example.com/library/crontab"
	coordinationv1 "github.com/lazyk8s/lazyk8s/coordination/v1"
)

func New(ctx *pulumi.Context, name string) error {
	_, err := crontabv1.NewCronTab(ctx, name, &crontabv1.CronTabArgs{Spec: crontabv1.CronTabSpecArgs{}})
	if err == nil {
		_, err = coordinationv1.NewLease(ctx, name, nil)
	}
	return err
}
`
	programSource = `package main

import (
	"example.com/library"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

var name = "first"

func main() { pulumi.Run(func(ctx *pulumi.Context) error { return library.New(ctx, name) }) }
`
)

// newProgram returns the folder of a program that uses the SDK only through a library in the folder below it.
func newProgram(t *testing.T) string {
	dir := newModule(t, oldestPulumi)
	files := map[string]string{
		"main.go": programSource, "library/library.go": librarySource,
		"library/go.mod": "module " + libraryModule + "\n\ngo 1.25\n",
	}
	for _, name := range []string{"module.gen.go", "resources.gen.go", "types.gen.go"} {
		files["library/crontab/"+name] = readFile(t, "../../examples/crds/types/stable.example.com/v1", name)
	}
	writeFiles(t, dir, files)
	goCommand(t, dir, "mod", "edit", "-require="+libraryModule+"@v1.0.0", "-replace="+libraryModule+"=./library")
	return dir
}

func snapshot(t *testing.T, dir string) (text string) {
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(name, "vendor/") {
			text += name + readFile(t, dir, name)
		}
		return err
	}))
	return text
}

// expectSlimRun builds a program made by newProgram, and checks that its files are left alone.
func expectSlimRun(t *testing.T, dir, name string) {
	t.Helper()
	before := snapshot(t, dir)
	program := buildSlim(t, dir).Path
	expectTexts(t, requestsOf(t, program, dir), `:CronTab"`, `"name":"`+name+`"`)
	for _, dropped := range []string{"library/crontab.CronTabStatusPtrOutput.Replicas", "coordination/v1.LeaseListOutput"} {
		if strings.Contains(readFile(t, program), dropped) {
			t.Errorf("the executable holds %s", dropped)
		}
	}
	if snapshot(t, dir) != before {
		t.Error("the build changed the module's files")
	}
}

func addGOFLAGS(t *testing.T, flag string) {
	t.Setenv("GOFLAGS", strings.TrimSpace(goCommand(t, ".", "env", "GOFLAGS"))+" "+flag)
}

func TestLibraryInAnotherModule(t *testing.T) { expectSameRequests(t, newProgram(t)) }

func TestVendor(t *testing.T) {
	dir := newProgram(t)
	goCommand(t, dir, "mod", "vendor")
	expectSlimRun(t, dir, "first")
}

// An overlay may not touch the module cache, so the build has to replace those modules.
func TestModuleCache(t *testing.T) {
	dir, proxy := newProgram(t), t.TempDir()
	publish(t, proxy, module.Version{Path: libraryModule, Version: "v1.0.0"}, filepath.Join(dir, "library"))
	publish(t, proxy, module.Version{Path: sdkModule, Version: "v0.0.0"}, linkedPartOfSDK(t, dir))
	downloads := filepath.Join(strings.TrimSpace(goCommand(t, dir, "env", "GOMODCACHE")), "cache", "download")
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(proxy)+",file://"+filepath.ToSlash(downloads))
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GONOSUMDB", "*")
	addGOFLAGS(t, "-modcacherw")
	goCommand(t, dir, "mod", "edit", "-dropreplace="+libraryModule, "-dropreplace="+sdkModule)
	goCommand(t, dir, "list", "-mod=mod", "-deps")

	t.Run("go.mod", func(t *testing.T) { expectSlimRun(t, dir, "first") })
	t.Run("an edit in the module cache, and a cache that has moved", func(t *testing.T) {
		first, moved := filepath.Join(t.TempDir(), "first"), filepath.Join(t.TempDir(), "moved cache")
		expect := func(folder, name string) {
			t.Helper()
			t.Setenv(cache.Variable, folder)
			program := filepath.Join(t.TempDir(), "program")
			summary, err := build.To(t.Context(), build.Options{Dir: dir, Stderr: t.Output()}, program)
			check(t, err)
			if requests := requestsOf(t, program, dir); summary.Outputs == 0 || !strings.Contains(requests, `"name":"`+name+`"`) {
				t.Errorf("the build kept %+v, and should name a resource %s", summary, name)
			}
		}
		expect(first, "first")
		library := filepath.Join(os.Getenv("GOMODCACHE"), libraryModule+"@v1.0.0")
		check(t, os.Chmod(filepath.Join(library, "library.go"), 0o644))
		writeFiles(t, library, map[string]string{"library.go": strings.ReplaceAll(librarySource, "(ctx, name,", `(ctx, "debugged",`)})
		expect(first, "debugged")
		check(t, os.Rename(first, moved))
		expect(moved, "debugged")
		writeFiles(t, library, map[string]string{"library.go": librarySource})
	})
	t.Run("-modfile", func(t *testing.T) {
		writeFiles(t, dir, map[string]string{"other.mod": readFile(t, dir, "go.mod"), "other.sum": readFile(t, dir, "go.sum")})
		addGOFLAGS(t, "-modfile=other.mod")
		expectSlimRun(t, dir, "first")
	})
	t.Run("go.work", func(t *testing.T) {
		goCommand(t, dir, "work", "init", ".", "./library")
		writeFiles(t, dir, map[string]string{"library/library.go": strings.ReplaceAll(librarySource, "(ctx, name,", `(ctx, "workspace",`)})
		goCommand(t, dir, "list", "-deps") // it may write go.work.sum
		expectSlimRun(t, dir, "workspace")
	})
}

// linkedPartOfSDK returns a copy of the SDK's module that has only the packages which a program links.
func linkedPartOfSDK(t *testing.T, program string) string {
	files := map[string]string{"go.mod": readFile(t, "../../go.mod")}
	const format = `{{$package := .ImportPath}}{{range .GoFiles}}{{$package}}/{{.}} {{end}}`
	for file := range strings.FieldsSeq(goCommand(t, program, "list", "-deps", "-f", format)) {
		if name, isOurs := strings.CutPrefix(file, sdkModule+"/"); isOurs {
			files[name] = readFile(t, "../..", name)
		}
	}
	dir := t.TempDir()
	writeFiles(t, dir, files)
	return dir
}

// publish adds a module to a proxy in a folder.
func publish(t *testing.T, proxy string, version module.Version, dir string) {
	var archive strings.Builder
	check(t, zip.CreateFromDir(&archive, version, dir))
	goMod := readFile(t, dir, "go.mod")
	writeFiles(t, filepath.Join(proxy, modfile.ModulePath([]byte(goMod)), "@v"), map[string]string{
		version.Version + ".zip": archive.String(), version.Version + ".mod": goMod,
		version.Version + ".info": `{"Version": "` + version.Version + `"}`,
	})
}

func TestBuildTagsAndLinkerFlags(t *testing.T) {
	dir := newProgram(t)
	writeFiles(t, dir, map[string]string{"tagged.go": `//go:build tagged

package main

import coordinationv1 "github.com/lazyk8s/lazyk8s/coordination/v1"

var _ coordinationv1.LeaseSpecArgs

func init() { name += "-tagged" }
`})
	addGOFLAGS(t, "-tags=tagged '-ldflags=-s -w -X main.name=linked'")
	expectSlimRun(t, dir, "linked-tagged")
}

func TestAnotherSystem(t *testing.T) {
	dir := newProgram(t)
	writeFiles(t, dir, map[string]string{"main_windows.go": `package main

import coordinationv1 "github.com/lazyk8s/lazyk8s/coordination/v1"

var _ = coordinationv1.NewLeaseList
`})
	t.Setenv("GOOS", "windows")
	t.Setenv("GOARCH", "amd64")
	if program := buildSlim(t, dir).Path; !strings.HasPrefix(readFile(t, program), "MZ") {
		t.Error("the executable is not for Windows")
	}
}

// Vulnerability scanners read these, and a slim copy is a replacement as far as the go command knows.
func TestShippedExecutableHasTrueVersions(t *testing.T) {
	dir, executable := newProgram(t), filepath.Join(t.TempDir(), "program")
	_, err := build.To(t.Context(), build.Options{Dir: dir, Stderr: t.Output()}, executable)
	check(t, err)
	slim, err := buildinfo.ReadFile(executable)
	check(t, err)
	whole, err := buildinfo.ReadFile(buildWhole(t, dir).Path)
	check(t, err)
	for _, dependency := range slim.Deps {
		if !slices.ContainsFunc(whole.Deps, func(other *debug.Module) bool { return reflect.DeepEqual(dependency, other) }) {
			t.Errorf("the executable records %+v, replaced by %+v", dependency, dependency.Replace)
		}
	}
	if !slices.ContainsFunc(slim.Deps, func(m *debug.Module) bool { return strings.HasPrefix(pulumiPackage, m.Path) }) || len(slim.Deps) >= len(whole.Deps) {
		t.Errorf("the executable should record Pulumi, and fewer than the whole build's %d modules:\n%s", len(whole.Deps), slim)
	}
}
