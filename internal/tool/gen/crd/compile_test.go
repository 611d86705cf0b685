package crd

import (
	"flag"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

const sdk = "github.com/lazyk8s/lazyk8s"

var update = flag.Bool("update", false, "rewrite the golden file")

func read(t *testing.T, file string) []manifest.Object {
	t.Helper()
	objects, err := manifest.Read(t.Context(), manifest.Sources{Files: []string{file}}, manifest.Options{SkipNonObjects: true})
	check(t, err)
	return objects
}

func emitted(t *testing.T, objects []manifest.Object) map[string][]byte {
	t.Helper()
	api, err := Import(objects)
	check(t, err)
	files, err := emit.Packages(api, emit.Options{ImportRoot: "example.com/infra/crds", Header: emit.CRDHeader})
	check(t, err)
	return files
}

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var messages strings.Builder
	command := exec.Command("go", args...)
	command.Dir, command.Stderr = dir, &messages
	output, err := command.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%.4000s", args, err, &messages)
	}
	return string(output)
}

// newModule returns the folder of a user's module, with the objects' packages in its folder crds.
func newModule(t *testing.T, objects []manifest.Object) string {
	t.Helper()
	dir := t.TempDir()
	checkout, err := filepath.Abs("../../../..")
	check(t, err)
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(checkout, name))
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	goCommand(t, dir, "mod", "edit", "-module=example.com/infra", "-require="+sdk+"@v0.0.0", "-replace="+sdk+"="+checkout)
	plan, err := Generate(objects, filepath.Join(dir, "crds"))
	check(t, err)
	check(t, atomicfs.Apply(t.Context(), plan.Changes))
	return dir
}

func TestGolden(t *testing.T) {
	const golden = "testdata/drum.golden.txt"
	var archive txtar.Archive
	files := emitted(t, read(t, "testdata/drum.yaml"))
	for _, name := range model.Names(files) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: files[name]})
	}
	got := txtar.Format(&archive)
	if *update {
		check(t, os.WriteFile(golden, got, 0o644))
	}
	want, err := os.ReadFile(golden)
	check(t, err)
	if diff := udiff.Unified(golden, "generated", string(want), string(got)); diff != "" {
		t.Errorf("the generated code changed. If that is meant, run this test with -update.\n%s", diff)
	}
}

func TestGeneratedPackageInAProgram(t *testing.T) {
	dir := newModule(t, read(t, "testdata/drum.yaml"))
	check(t, os.CopyFS(dir, os.DirFS("testdata/program")))
	const alias = " and was kubernetes:toys.example.com/v1beta1:Drum\n"
	const want = "map sends map[Size:undeclared port:80 size:12]" + alias +
		"map reads 12 with secret false\n" +
		"typed sends map[colour:red port:secret size:14 skins:[map[material:calf]]]" + alias +
		"typed reads 14 with secret true\n" +
		"wrong sends map[size:1.5]" + alias +
		"wrong fails: cannot read the map as DrumSpec: its field size must be of type int\n"
	if got := goCommand(t, dir, "run", "."); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

// Every public CRD is type-checked, which takes seconds. Compiling them all takes many minutes, so
// by default only the smallest is compiled.
func TestPublicCRDs(t *testing.T) {
	files, _ := filepath.Glob("../../../../../shared/crds/*.yaml")
	if len(files) == 0 {
		t.Skip("the public files are kept outside the repository")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			objects := read(t, file)
			typeCheck(t, emitted(t, objects))
			if filepath.Base(file) == "cert-manager-certificate.yaml" || os.Getenv("LAZYK8S_COMPILE_PUBLIC_CRDS") != "" {
				goCommand(t, newModule(t, objects), "build", "./...")
			}
		})
	}
}

type importerFunc func(importPath string) (*types.Package, error)

func (f importerFunc) Import(importPath string) (*types.Package, error) { return f(importPath) }

// typeCheck checks generated files in memory, against the compiled packages that they import.
func typeCheck(t *testing.T, files map[string][]byte) {
	t.Helper()
	exports := map[string]string{}
	listing := goCommand(t, ".", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", sdk+"/meta/v1/patch", sdk+"/meta/v1", sdk+"/kubernetes/impl")
	for line := range strings.Lines(listing) {
		importPath, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[importPath] = file
	}
	positions, sources := token.NewFileSet(), map[string][]*ast.File{}
	for name, text := range files {
		file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
		check(t, err)
		importPath := path.Join("example.com/infra/crds", path.Dir(name))
		sources[importPath] = append(sources[importPath], file)
	}
	compiled := importer.ForCompiler(positions, "gc", func(importPath string) (io.ReadCloser, error) { return os.Open(exports[importPath]) })
	checked := map[string]*types.Package{}
	config := types.Config{Importer: importerFunc(func(importPath string) (*types.Package, error) {
		if pkg := checked[importPath]; pkg != nil {
			return pkg, nil
		}
		return compiled.Import(importPath)
	})}
	// A patch package sorts after the one that it imports.
	for _, importPath := range model.Names(sources) {
		pkg, err := config.Check(importPath, positions, sources[importPath], nil)
		check(t, err)
		checked[importPath] = pkg
	}
}
