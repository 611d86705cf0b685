package slim

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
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
	sdkModule = "github.com/lazyk8s/lazyk8s"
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

// newModule returns the folder of a module that requires the checkout, and what one of the checkout's modules does.
// With the same versions, it finds its dependencies in the build cache.
func newModule(t *testing.T, like string) string {
	t.Helper()
	checkout, err := filepath.Abs("../..")
	check(t, err)
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"go.mod": readFile(t, like, "go.mod"), "go.sum": readFile(t, like, "go.sum")})
	goCommand(t, dir, "mod", "edit", "-module=example.com/infra", "-require="+sdkModule+"@v0.0.0", "-replace="+sdkModule+"="+checkout)
	return dir
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(text)
}

// newProgram returns the folder of a program that uses the SDK only through a library in the folder below it.
func newProgram(t *testing.T) string {
	dir := newModule(t, "../..")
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
	program, _ := buildSlim(t, dir)
	if requests := strings.Join(requestsOf(t, program, dir), "\n"); !strings.Contains(requests, `:CronTab","name":"`+name+`"`) {
		t.Errorf("no CronTab is named %s:\n%s", name, requests)
	}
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
			summary, err := build.To(t.Context(), dir, program, t.Output())
			check(t, err)
			if requests := strings.Join(requestsOf(t, program, dir), ""); summary.Outputs == 0 || !strings.Contains(requests, `"name":"`+name+`"`) {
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
	if program, _ := buildSlim(t, dir); !strings.HasPrefix(readFile(t, program), "MZ") {
		t.Error("the executable is not for Windows")
	}
}

func TestCompileErrorsAreThoseOfGoBuild(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	dir := newProgram(t)
	for name, declaration := range map[string]string{
		"syntax":        "func {",
		"unknown name":  "var _ v1.LeaseSpecc",
		"unknown field": "var _ = v1.LeaseArgs{Spek: nil}",
		// The slim copy has neither the interface's methods nor the type that was meant, and must still refuse this.
		"wrong input":    "var _ = v1.LeaseArgs{Metadata: metav1.ObjectMetaArgs{OwnerReferences: metav1.ObjectMetaArgs{}}}",
		"missing module": `import _ "example.invalid/missing"`,
	} {
		t.Run(name, func(t *testing.T) {
			writeFiles(t, dir, map[string]string{"bad.go": "package main\nimport v1 \"" + sdkModule + "/coordination/v1\"\nimport metav1 \"" +
				sdkModule + "/meta/v1\"\n" + declaration + "\nvar _, _ = v1.NewLease, metav1.ObjectMeta{}\n"})
			cmd := exec.Command("go", slices.Concat([]string{"build", "-o", os.DevNull}, build.Flags)...)
			cmd.Dir = dir
			want, _ := cmd.CombinedOutput()
			var got strings.Builder
			_, err := build.To(t.Context(), dir, filepath.Join(t.TempDir(), "program"), &got)
			if !errors.Is(err, build.ErrCompile) || !strings.Contains(string(want), "bad.go") || withoutProgress(got.String()) != string(want) {
				t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
			}
		})
	}
}

func withoutProgress(stderr string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(stderr)), func(line string) bool {
		return strings.HasPrefix(line, "compiling ") || strings.HasPrefix(line, "finding ")
	}), "")
}

func TestFallsBackToTheWholeSDK(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	dir := newProgram(t)
	// Generated code of other projects is not read, so the slim copy lacks the method that this asks for.
	writeFiles(t, dir, map[string]string{
		"other/other.go": "// Code generated by another tool. DO NOT EDIT.\n\npackage other\n\n" +
			"import \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n\ntype Held interface{ HolderIdentity() pulumi.StringPtrOutput }\n",
		"use.go": "package main\n\nimport (\n\"example.com/infra/other\"\nv1 \"" + sdkModule + "/coordination/v1\"\n)\n\nvar _ other.Held = v1.LeaseSpecOutput{}\n",
	})
	var stderr strings.Builder
	program := filepath.Join(t.TempDir(), "program")
	summary, err := build.To(t.Context(), dir, program, &stderr)
	message := withoutProgress(stderr.String())
	if err != nil || summary.Outputs != 0 || strings.Count(message, "\n") != 1 || !strings.Contains(message, "built with the whole SDK") {
		t.Fatalf("got %+v, %v and %q", summary, err, message)
	}
	requestsOf(t, program, dir)
}
