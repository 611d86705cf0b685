package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

// lazyk8s is the command, and checkout is the repository's root.
var lazyk8s, checkout string

func TestMain(m *testing.M) {
	if err := withCommand(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withCommand(m *testing.M) (err error) {
	if checkout, err = filepath.Abs(filepath.Join("..", "..")); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "lazyk8s-convert-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	lazyk8s = filepath.Join(scratch, "lazyk8s")
	if output, err := exec.Command("go", "-C", checkout, "build", "-o", lazyk8s, "./cmd/lazyk8s").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	if err := errors.Join(os.Setenv("GOWORK", "off"), os.Setenv("KUBECONFIG", filepath.Join(scratch, "none"))); err != nil {
		return err
	}
	m.Run()
	return nil
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return text
}

// shared returns a folder of public test files, which are kept outside the repository.
func shared(t testing.TB, folder string) string {
	dir := filepath.Join(checkout, "..", "shared", folder)
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("%s is absent", dir)
	}
	return dir
}

// A project is a Pulumi program with one converted package for each input. Its configuration picks
// the package to deploy, so it is compiled once for all of them.
type project struct {
	dir      string
	packages []string
	config   map[string]string
}

// newProject requires the same versions as this module, whose other tests leave the compiled SDK in the build cache.
func newProject(t testing.TB) *project {
	p := &project{dir: t.TempDir(), config: map[string]string{"kubernetes:enableServerSideApply": "false"}}
	mod, err := gomod.Read("..")
	check(t, err)
	check(t, errors.Join(mod.AddModuleStmt("example.com/infra"), mod.RequireSDK(gomod.Source{Checkout: checkout})))
	p.write(t, "go.mod", modfile.Format(mod.Syntax))
	p.write(t, "go.sum", read(t, "..", "go.sum"))
	p.write(t, "Pulumi.yaml", []byte("name: infra\nruntime: go\n"))
	return p
}

func (p *project) write(t testing.TB, name string, text []byte) string {
	t.Helper()
	path := filepath.Join(p.dir, name)
	check(t, os.WriteFile(path, text, 0o600))
	return path
}

func (p *project) run(t testing.TB, name string, args ...string) (stdout, stderr []byte) {
	t.Helper()
	var messages bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = p.dir, &messages
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%.4000s%.4000s", filepath.Base(name), args, err, stdout, &messages)
	}
	return stdout, messages.Bytes()
}

var setCommand = regexp.MustCompile(`pulumi config set --secret (\w+)  # (.*):(\d+)`)

// convert adds a package, and sets each secret to the value at the line that the command names.
func (p *project) convert(t testing.TB, pkg, file string) {
	t.Helper()
	_, messages := p.run(t, lazyk8s, "convert", file, "--out", pkg, "--package", pkg)
	p.packages = append(p.packages, pkg)
	for _, match := range setCommand.FindAllStringSubmatch(string(messages), -1) {
		number, err := strconv.Atoi(match[3])
		check(t, err)
		line := strings.Split(string(read(t, match[2])), "\n")[number-1]
		var entry map[string]string
		check(t, json.Unmarshal([]byte("{"+strings.TrimSuffix(line, ",")+"}"), &entry))
		for _, value := range entry {
			p.config["infra:"+match[1]] = value
		}
	}
}

// convertObjects converts objects as JSON, which has one value on each line.
func (p *project) convertObjects(t testing.TB, pkg string, objects []object) {
	t.Helper()
	text, err := json.MarshalIndent(objects, "", " ")
	check(t, err)
	p.convert(t, pkg, p.write(t, pkg+".json", text))
}

// finish writes the main package and the configuration.
func (p *project) finish(t *testing.T) {
	var imports, cases string
	for _, pkg := range p.packages {
		imports += fmt.Sprintf("\t\"example.com/infra/%s\"\n", pkg)
		cases += fmt.Sprintf("\t\tcase %q:\n\t\t\treturn %[1]s.Deploy(ctx)\n", pkg)
	}
	p.write(t, "main.go", fmt.Appendf(nil, `package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

%s)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		switch config.Require(ctx, "package") {
%s		}
		return nil
	})
}
`, imports, cases))
}

func (p *project) render(t *testing.T, pkg string) []object {
	t.Helper()
	args := []string{"render", "--show-secrets", "--config", "package=" + pkg}
	for key, value := range p.config {
		args = append(args, "--config", key+"="+value)
	}
	output, _ := p.run(t, lazyk8s, args...)
	return decode(t, output)
}

// lint runs go vet, and the linter with this repository's settings, on the converted packages.
func (p *project) lint(t *testing.T, flags ...string) {
	t.Helper()
	var packages []string
	for _, pkg := range p.packages {
		packages = append(packages, "./"+pkg)
	}
	p.run(t, "go", append([]string{"vet"}, packages...)...)
	p.write(t, ".golangci.yml", read(t, checkout, ".golangci.yml"))
	p.run(t, "golangci-lint", append(append([]string{"run", "--allow-parallel-runners"}, flags...), packages...)...)
}

type object = map[string]any

// decode reads objects with Kubernetes' own decoder.
func decode(t testing.TB, text []byte) (objects []object) {
	t.Helper()
	for decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), 4096); ; {
		var o object
		if err := decoder.Decode(&o); errors.Is(err, io.EOF) {
			return objects
		} else if check(t, err); o != nil {
			objects = append(objects, o)
		}
	}
}
