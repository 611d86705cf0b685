package migrate

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

func Example() {
	dir, err := os.MkdirTemp("", "migrate")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	err = os.CopyFS(dir, fstest.MapFS{
		"go.mod": {Data: []byte("module example.com/app\n")},
		"app.go": {Data: []byte(`package app
import appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
var _ appsv1.DeploymentPatch
`)},
	})
	if err != nil {
		panic(err)
	}

	plan, err := Prepare(context.Background(), Options{Dir: dir, NoTidy: true, Source: gomod.Source{Version: "v0.1.0"}})
	if err != nil {
		panic(err)
	}
	fmt.Print(plan.Diff())
	// Output:
	// --- a/app.go
	// +++ b/app.go
	// @@ -1,3 +1,3 @@
	//  package app
	// -import appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	// +import appsv1patch "github.com/lazyk8s/lazyk8s/apps/v1/patch"
	// -var _ appsv1.DeploymentPatch
	// +var _ appsv1patch.DeploymentPatch
	// --- a/go.mod
	// +++ b/go.mod
	// @@ -1 +1,3 @@
	//  module example.com/app
	// +
	// +require github.com/lazyk8s/lazyk8s v0.1.0
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantMessages matches each message with a pattern: a prefix, then ": " and a part of the rest.
func wantMessages[T any](t *testing.T, got []T, want ...string) {
	t.Helper()
	ok := len(got) == len(want)
	for i := 0; ok && i < len(got); i++ {
		prefix, part, _ := strings.Cut(want[i], ": ")
		rest, found := strings.CutPrefix(filepath.ToSlash(fmt.Sprint(got[i])), prefix)
		ok = found && strings.Contains(rest, part)
	}
	if !ok {
		t.Errorf("got %q\nwant %q", fmt.Sprint(got), want)
	}
}

type tree map[string]string

const appGoMod = `module example.com/app

go 1.24

require (
	// the SDK
	` + officialModule + ` v4.34.2 // pinned
	` + self.PulumiModule + ` v3.0.0
)

replace (
	example.com/lib => ../lib
	` + lazyModule + ` => ../lazy // mine
	` + officialModule + ` => ../official
	` + self.PulumiModule + ` => ../pulumi
)
`

var libGoMod = strings.Replace(appGoMod, "require (\n", "require (\n\texample.com/lib v1.0.0\n", 1)

const coreStub = `
type Pod struct{ Name string }
type PodInput interface{ ToPod() Pod }
func (p Pod) ToPod() Pod { return p }
`

var stubs = tree{
	"pulumi/go.mod": "module " + self.PulumiModule + "\ngo 1.24\n",
	"pulumi/go/pulumi/p.go": `package pulumi
type Input interface{ ElementType() int }
type OutputState struct{}
func (*OutputState) ApplyT(any) Input { return nil }
type AnyOutput struct{ *OutputState }
func (AnyOutput) ElementType() int { return 0 }
func (AnyOutput) AsIntOutput() int { return 0 }
func (AnyOutput) AsIDOutput() int { return 0 }
func Any(any) AnyOutput { return AnyOutput{} }
`,
	"official/go.mod": "module " + officialModule + "\ngo 1.24\n",
	"official/go/kubernetes/core/v1/c.go": "package v1\nimport \"@p\"\n" + coreStub +
		"func (Pod) Port() pulumi.AnyOutput { panic(0) }\ntype PodPatch struct{}\n",
	"official/go/kubernetes/utilities/u.go": "package utilities\n",
	"lazy/go.mod":                           "module " + lazyModule + "\ngo 1.24\nrequire " + self.PulumiModule + " v3.0.0\n",
	"lazy/core/v1/c.go":                     "package v1\nimport \"@l/kubernetes\"\n" + coreStub + "func (Pod) Port() kubernetes.AnyOutput { panic(0) }\n",
	"lazy/kubernetes/k.go": `package kubernetes
import "@p"
type AnyOutput struct{ *pulumi.OutputState }
func (AnyOutput) ElementType() int { return 0 }
func (AnyOutput) AsIntOutput() int { return 0 }
func Preload() {}
`,
	"lazy/kubetest/k.go":          "package kubetest\n",
	"official/go/kubernetes/k.go": "package kubernetes\n",
	"lazy/core/v1/patch/p.go":     "package patch\ntype PodPatch struct{}\n",
	"lazy/kubernetes/impl/i.go":   "package impl\n",
	"lib/go.mod":                  "module example.com/lib\ngo 1.24\n",
	"lib/lib.go": `package lib
import v1 "@o/core/v1"
type Args struct{ Pod v1.PodInput }
func Use(*v1.Pod) {}
func Make() v1.Pod { return v1.Pod{} }
`,
}

const program = `package main

import (
	corev1 "@o/core/v1"
)

func main() { _, _ = corev1.Pod{}, corev1.PodPatch{} }
`

func (files tree) write(t *testing.T, dir string) {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(expand(text))}
	}
	must(t, os.CopyFS(dir, fsys))
}

// enter makes a module with these files, beside the stubs, the working directory. A name with "../" replaces a stub.
func enter(t *testing.T, files tree) {
	dir, all := t.TempDir(), maps.Clone(stubs)
	for name, text := range files {
		all[path.Join("app", name)] = text
	}
	all.write(t, dir)
	t.Chdir(filepath.Join(dir, "app"))
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOFLAGS", "-mod=mod")
}

func readTree(t *testing.T) tree {
	files := tree{}
	must(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(name)
		files[name] = string(text)
		return err
	}))
	return files
}

func wantTree(t *testing.T, want tree) {
	t.Helper()
	if got := readTree(t); !maps.Equal(got, want) {
		t.Errorf("files = %q\nwant %q", got, want)
	}
}

// apply migrates the working directory, and checks that planning alone writes nothing.
func apply(t *testing.T, opts Options) *Plan {
	t.Helper()
	before := readTree(t)
	plan, err := Prepare(t.Context(), opts)
	must(t, err)
	wantTree(t, before)
	must(t, plan.Apply(t.Context()))
	return plan
}

func TestThereAndBack(t *testing.T) {
	enter(t, tree{
		"go.mod":       strings.ReplaceAll(appGoMod, "\n", "\r\n"),
		"main.go":      program,
		"main_test.go": "package main_test\nimport . \"@o/core/v1\"\nimport . \"@p\"\nvar _ = Any(PodPatch{})\n",
		"tagged.go":    "//go:build never\n\n" + program,
	})
	original := readTree(t)
	plan := apply(t, Options{NoTidy: true})
	wantMessages(t, plan.Findings)
	wantMessages(t, plan.Notes, "Build constraints: tagged.go")
	migrated := readTree(t)
	if want := strings.Replace(original["go.mod"], officialModule+" v4.34.2", lazyModule+" v0.0.0", 1); migrated["go.mod"] != want {
		t.Errorf("go.mod = %q, want %q", migrated["go.mod"], want)
	}
	if strings.Contains(migrated["tagged.go"], officialModule) {
		t.Error("the file behind a build tag was not migrated")
	}
	if again := apply(t, Options{}); again.Files() != 0 {
		t.Errorf("the second run changed:\n%s", again.Diff())
	}
	apply(t, Options{Reverse: true, NoTidy: true})
	wantTree(t, original)
}

// wantBuild builds the packages in dir with the files as they are.
func wantBuild(t *testing.T, dir string, env ...string) {
	t.Helper()
	cmd := exec.Command("go", "build", "-mod=readonly", "-o", os.DevNull, "./...")
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("building %s with %q: %v\n%s", dir, env, err, out)
	}
}

func TestTidyLeavesAModuleThatBuilds(t *testing.T) {
	enter(t, tree{"go.mod": strings.ReplaceAll(appGoMod, "\n", "\r\n"), "main.go": program})
	wantMessages(t, apply(t, Options{}).Raised)
	if mod := readTree(t)["go.mod"]; !strings.Contains(mod, "v3.0.0 // indirect") || strings.Count(mod, "\n") != strings.Count(mod, "\r\n") {
		t.Errorf("go.mod is not tidy or lost its line ends: %q", mod)
	}
	wantBuild(t, ".")
}

// demandingSDK asks for more than appGoMod has.
const demandingSDK = "module " + lazyModule + "\ngo 1.25.1\nrequire " + self.PulumiModule + " v3.9.0\n"

func TestNamesRaisedVersions(t *testing.T) {
	for _, noTidy := range []bool{false, true} {
		enter(t, tree{"go.mod": appGoMod, "main.go": program, "../lazy/go.mod": demandingSDK})
		wantMessages(t, apply(t, Options{NoTidy: noTidy}).Raised, "go.mod: go 1.24 => 1.25.1", "go.mod: "+self.PulumiModule+" v3.0.0 => v3.9.0")
		if mod := readTree(t)["go.mod"]; strings.Contains(mod, "go 1.25.1") == noTidy {
			t.Errorf("with NoTidy %t, go.mod is\n%s", noTidy, mod)
		}
	}
}

func TestBlockedPlansChangeNothing(t *testing.T) {
	for want, files := range map[string]tree{
		`"go mod tidy" failed: example.com/missing`: {"go.mod": appGoMod, "more.go": "package main\nimport _ \"example.com/missing\"\n"},
		"this lazyk8s command: --replace PATH":      {"go.mod": "module a\ngo 1.24\nrequire " + officialModule + " v4.34.2\n"},
	} {
		files["main.go"] = program
		enter(t, files)
		before := readTree(t)
		plan, err := Prepare(t.Context(), Options{})
		must(t, err)
		wantMessages(t, []error{plan.Blocked, plan.Apply(t.Context())}, want, want)
		wantTree(t, before)
	}
}

func TestNothingToMigrate(t *testing.T) {
	opts := Options{Source: gomod.Source{Checkout: "../lazy"}}
	for _, sdk := range []string{"/v3", "/v2", "", "/v5"} {
		enter(t, tree{"go.mod": "module a\n", "main.go": strings.ReplaceAll(program, "@o", officialRepo+sdk+"/go/kubernetes")})
		_, err := Prepare(t.Context(), opts)
		wantMessages(t, []error{err}, "main.go:4: Upgrade to "+officialModule)
	}
	enter(t, tree{"go.mod": "module a\n", "main.go": "package main\n"})
	plan := apply(t, opts)
	wantMessages(t, plan.Notes, "There is nothing to migrate: no Go file imports")
	wantTree(t, tree{"go.mod": "module a\n", "main.go": "package main\n"})
}

// The result of maps.Keys has a type from a package, iter, that the program itself does not import.
func TestTypeCheckKnowsEveryPackage(t *testing.T) {
	enter(t, tree{"go.mod": appGoMod, "main.go": program, "more.go": `package main

import (
	"maps"
	"slices"
	"@o/core/v1"
)

func names(pods map[string]v1.Pod) []string { return slices.Sorted(maps.Keys(pods)) }
`})
	plan := apply(t, Options{})
	wantMessages(t, plan.Findings)
	wantMessages(t, plan.Notes)
}

func TestReverseFindings(t *testing.T) {
	enter(t, tree{"go.mod": strings.Replace(appGoMod, officialModule+" v4.34.2", lazyModule+" v0.0.0", 1), "a.go": `package a
import k "@l/kubernetes"
import _ "@l/kubetest"
var _ k.AnyOutput
func f() { k.Preload() }
`})
	wantMessages(t, apply(t, Options{Reverse: true}).Findings, "a.go:3: kubetest", "a.go:4: k.AnyOutput", "a.go:5: k.Preload")
}

func TestFindings(t *testing.T) {
	enter(t, tree{"go.mod": libGoMod, "own/own.go": "package own\nimport \"@o/core/v1\"\nfunc Use(v1.Pod) {}\n", "main.go": `package main

import (
	_ "@o/utilities"
	corev1 "@o/core/v1"
	"@p"
	"example.com/app/own"
	"example.com/lib"
)

func port(pod corev1.Pod, _ corev1.PodPatch) pulumi.AnyOutput {
	var _ pulumi.Input = pod.Port()
	_, _ = pod.Port().AsIntOutput(), pulumi.Any(pod.Port().ApplyT(nil).(pulumi.AnyOutput))
	own.Use(pod)
	lib.Use(&pod)
	_ = lib.Args{Pod: pod}
	pod = lib.Make()
	pod.Port().AsIDOutput()
	return pod.Port()
}
`})
	plan, err := Prepare(t.Context(), Options{})
	must(t, err)
	at := func(shift int) []string {
		want := []string{"main.go:4: has no package like"}
		for i, part := range []string{"lib.Use", "PodInput", "lib.Make()", "pulumi.Any(x)", "pulumi.Any(x)"} {
			want = append(want, fmt.Sprintf("main.go:%d: %s", 15+i+shift, part))
		}
		return want
	}
	wantMessages(t, plan.Findings, at(0)...)
	must(t, plan.Apply(t.Context()))
	wantMessages(t, plan.Findings, at(1)...) // below the new import
	wantMessages(t, plan.Notes)
}

func TestFindingFollowsASortedImport(t *testing.T) {
	enter(t, tree{"go.mod": appGoMod, "a.go": "package a\n\nimport (\n\t_ \"@o/utilities\"\n\t_ \"@o/yaml\"\n\t_ \"" + officialRepo + "/v5\"\n)\n"})
	wantMessages(t, apply(t, Options{NoTidy: true}).Findings, "a.go:5: has no package like", "a.go:6: not from version 4")
}

func TestOfficialSDKStaysWhileImported(t *testing.T) {
	for name, test := range map[string]struct {
		extra string
		stays bool
	}{
		"by nothing":    {"package main\n", false},
		"by the module": {"package main\nimport _ \"@o/utilities\"\n", true},
		"by a library":  {"package main\nimport _ \"example.com/lib\"\n", true},
		"behind a tag":  {"//go:build never\n\npackage main\nimport _ \"example.com/lib\"\n", true},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, tree{"go.mod": libGoMod, "main.go": program, "extra.go": test.extra})
			apply(t, Options{Source: gomod.Source{Version: "v0.2.0"}})
			mod := readTree(t)["go.mod"]
			if strings.Contains(mod, officialModule+" v4.34.2") != test.stays || !strings.Contains(mod, lazyModule+" v0.2.0") {
				t.Errorf("go.mod:\n%s", mod)
			}
		})
	}
}

func TestMigratesWithoutTypes(t *testing.T) {
	enter(t, tree{"go.mod": "module a\ngo 1.24\nrequire " + officialModule + " v4.34.2\n", "main.go": program})
	t.Setenv("GOMODCACHE", t.TempDir())
	plan := apply(t, Options{NoTidy: true, Source: gomod.Source{Version: "v0.2.0"}})
	wantMessages(t, plan.Findings)
	wantMessages(t, plan.Notes, "The migrated code of a could not be type-checked: go vet")
	if plan.Files() != 2 {
		t.Errorf("changes:\n%s", plan.Diff())
	}
}

func TestMigratesCodeThatDoesNotCompile(t *testing.T) {
	enter(t, tree{"go.mod": appGoMod, "main.go": program, "more.go": "package main\nvar _ int = missing\n"})
	wantMessages(t, apply(t, Options{}).Findings, "more.go:2: undefined: missing")
}

func TestLeavesAlone(t *testing.T) {
	files := tree{"go.mod": appGoMod + "\nignore web\n", "main.go": program, "nested/go.mod": "module nested\n", "vendor/modules.txt": ""}
	dirs := []string{".git", "_old", "nested", "sub/testdata", "sub/web", "vendor"}
	for _, dir := range dirs {
		files[dir+"/a.go"] = program + "does not parse"
	}
	enter(t, files)
	plan := apply(t, Options{})
	if plan.Files() != 2 {
		t.Errorf("changes:\n%s", plan.Diff())
	}
	wantMessages(t, plan.Notes, "_old: not changed", "nested: separate Go module", "sub/testdata: not changed", "sub/web: not changed",
		"The folder vendor: go mod vendor")
}

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("symbolic links need a privilege on Windows")
	}
	must(t, os.Symlink(target, link))
}

func TestNamesALinkedFolder(t *testing.T) {
	enter(t, tree{"go.mod": appGoMod, "main.go": program, "../shared/a.go": program, "inner/a.go": program})
	symlink(t, "../shared", "shared")
	symlink(t, "inner", "alias")
	plan, err := Prepare(t.Context(), Options{})
	must(t, err)
	wantMessages(t, plan.Notes, "shared: symbolic link")
}

func TestCheckoutBesideALinkedWorkingDirectory(t *testing.T) {
	enter(t, tree{"go.mod": appGoMod, "main.go": program})
	dir, err := os.Getwd()
	must(t, err)
	link := filepath.Join(t.TempDir(), "link")
	symlink(t, dir, link)
	t.Chdir(link)
	apply(t, Options{Source: fromCheckout})
	t.Chdir(dir) // the go command takes a replace line's ".." from the link's path
	wantBuild(t, ".")
}

func TestReverseLeavesGeneratedPackages(t *testing.T) {
	const generated = "// Code generated by lazyk8s. DO NOT EDIT.\n\npackage crd\n\nimport \"@l/core/v1\"\n\nfunc New(v1.Pod) {}\n"
	enter(t, tree{
		"go.mod":         strings.Replace(appGoMod, officialModule+" v4.34.2", lazyModule+" v0.0.0", 1),
		"crd/crd.gen.go": generated,
		"a.go":           "package a\nimport \"@l/core/v1\"\nimport \"example.com/app/crd\"\nfunc f() { crd.New(v1.Pod{}) }\n",
	})
	wantMessages(t, apply(t, Options{Reverse: true}).Findings, "a.go:4: crd.New", "crd/crd.gen.go:3: lazyk8s gen")
	files := readTree(t)
	if files["crd/crd.gen.go"] != expand(generated) {
		t.Error("the generated file changed")
	}
	if mod := files["go.mod"]; !strings.Contains(mod, lazyModule+" v0.0.0") || !strings.Contains(mod, officialModule+" v4.34.2") {
		t.Errorf("go.mod does not require both SDKs:\n%s", mod)
	}
}

func TestFailuresChangeNothing(t *testing.T) {
	for want, files := range map[string]tree{
		"a.go:1: b.go:2": {"a.go": "nonsense", "b.go": "package main\nfunc {"},
		"a.go:2: dot imports": {
			"a.go": "package main\nimport . \"@o/apps/v1\"\nimport . \"os\"\nvar _ DeploymentPatch\n",
		},
	} {
		files["go.mod"], files["main.go"] = appGoMod, program
		enter(t, files)
		_, err := Prepare(t.Context(), Options{})
		wantMessages(t, []error{err}, want)
	}

	enter(t, tree{"go.mod": appGoMod, "main.go": program})
	plan, err := Prepare(t.Context(), Options{})
	must(t, err)
	must(t, os.WriteFile("go.mod", []byte(libGoMod), 0o644))
	before := readTree(t)
	wantMessages(t, []error{plan.Apply(t.Context())}, "go.mod: was edited")
	wantTree(t, before)
}

func TestVersions(t *testing.T) {
	enter(t, tree{"go.mod": strings.NewReplacer("v4.34.2", "v4.20.0", "lazyk8s =>", "lazyk8s v0.7.0 =>").Replace(appGoMod), "main.go": program})
	wantMessages(t, apply(t, Options{Source: gomod.Source{Version: "v0.2.0"}}).Notes, "go.mod required the official SDK v4.20.0: provider")
	if mod := readTree(t)["go.mod"]; !strings.Contains(mod, lazyModule+" v0.7.0 // pinned") {
		t.Errorf("go.mod does not require the version that is replaced:\n%s", mod)
	}
}
