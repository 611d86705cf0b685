package e2e

import (
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

const (
	// binaryName is the prebuilt program in a project's folder.
	binaryName = "prebuilt"
	// password is the value of every stack's secret setting "password".
	password = "correct-horse-battery-staple"
)

// A stack is a Pulumi stack with a backend of its own.
type stack struct {
	shell
	backend string
}

// newStack makes a stack of the project in the shell's folder. Its default provider deploys to ns.
// Each setting is "key=value".
func newStack(t *testing.T, project shell, ns namespace, settings ...string) *stack {
	t.Helper()
	s := &stack{shell: project, backend: t.TempDir()}
	s.env = append(slices.Clip(s.env), "PULUMI_BACKEND_URL=file://"+s.backend, "PULUMI_HOME="+t.TempDir())
	s.pulumi(t, "stack", "init", "e2e")
	args := []string{"config", "set-all", "--secret", "password=" + password, "--plaintext", "kubernetes:namespace=" + string(ns)}
	for _, setting := range settings {
		args = append(args, "--plaintext", setting)
	}
	s.pulumi(t, args...)
	return s
}

// newScenario makes a stack that runs one scenario of a prebuilt program.
func newScenario(t *testing.T, program *binary, scenario string, ns namespace, settings ...string) *stack {
	t.Helper()
	dir := t.TempDir()
	preparePrebuilt(t, dir)
	s := newStack(t, shell{dir: dir}, ns, append(settings, "scenario="+scenario)...)
	s.use(t, program)
	return s
}

// preparePrebuilt makes dir a project that has the test data and runs the file binaryName.
func preparePrebuilt(t *testing.T, dir string) {
	t.Helper()
	copyInto(t, filepath.Join(dir, "testdata"), "testdata")
	writeFile(t, filepath.Join(dir, "Pulumi.yaml"), []byte("name: e2e\nruntime: {name: go, options: {binary: ./"+binaryName+"}}\n"))
}

// use makes the stack run program from now on.
func (s *stack) use(t *testing.T, program *binary) {
	t.Helper()
	link := filepath.Join(s.dir, binaryName)
	check(t, os.RemoveAll(link))
	check(t, os.Symlink(program.path(t), link))
}

func (s *stack) pulumi(t *testing.T, args ...string) string {
	t.Helper()
	return s.run(t, "pulumi", append(args, "--non-interactive", "--color=never")...)
}

func (s *stack) decode(t *testing.T, into any, args ...string) {
	t.Helper()
	out := s.pulumi(t, args...)
	if err := json.Unmarshal([]byte(out), into); err != nil {
		t.Fatalf("pulumi %v: %v\n%s", args, err, out)
	}
}

func (s *stack) set(t *testing.T, key, value string) {
	t.Helper()
	s.pulumi(t, "config", "set", key, value)
}

// up previews and deploys, as a user does, and returns what Pulumi printed.
func (s *stack) up(t *testing.T) string {
	t.Helper()
	return s.pulumi(t, "up", "--yes")
}

// update is up without the preview, which halves its time.
func (s *stack) update(t *testing.T) {
	t.Helper()
	s.pulumi(t, "up", "--yes", "--skip-preview")
}

func (s *stack) destroy(t *testing.T) {
	t.Helper()
	s.pulumi(t, "destroy", "--yes", "--skip-preview")
}

func (s *stack) expectNoChanges(t *testing.T) {
	t.Helper()
	s.pulumi(t, "preview", "--diff", "--expect-no-changes")
}

// outputs are a stack's outputs, with "[secret]" for each secret.
type outputs map[string]any

func (s *stack) outputs(t *testing.T) (o outputs) {
	t.Helper()
	s.decode(t, &o, "stack", "output", "--json")
	return o
}

func (o outputs) expect(t *testing.T, name string, want any) {
	t.Helper()
	if got := o[name]; !reflect.DeepEqual(got, want) {
		t.Errorf("output %s is %#v, want %#v", name, got, want)
	}
}

// resources returns the stack's state.
func (s *stack) resources(t *testing.T) []apitype.ResourceV3 {
	t.Helper()
	var state struct{ Deployment apitype.DeploymentV3 }
	s.decode(t, &state, "stack", "export")
	return state.Deployment.Resources
}

// expectEncrypted checks that the state holds a value, and that no file of the backend shows it in clear or in base64.
func (s *stack) expectEncrypted(t *testing.T, value string) {
	t.Helper()
	encoded := base64.StdEncoding.EncodeToString([]byte(value))
	shows := func(text string) bool { return strings.Contains(text, value) || strings.Contains(text, encoded) }
	if !shows(s.pulumi(t, "stack", "export", "--show-secrets")) {
		t.Errorf("the decrypted state lacks %q", value)
	}
	for _, r := range s.resources(t) {
		text, err := json.Marshal(r)
		check(t, err)
		if shows(string(text)) {
			t.Errorf("the state shows %q in %s", value, r.URN)
		}
	}
	check(t, filepath.WalkDir(s.backend, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && shows(string(readFile(t, path))) {
			t.Errorf("%s shows %q", path, value)
		}
		return err
	}))
}
