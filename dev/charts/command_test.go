package charts

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "lazyk8s-charts"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// No test may read the developer's clusters or repositories.
	for _, name := range []string{"KUBECONFIG", "HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME"} {
		if err := os.Setenv(name, filepath.Join(scratch, name)); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// run returns a command's standard output. Its error holds the standard error.
func run(dir, name string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", filepath.Base(name), err, &stderr)
	}
	return stdout, err
}

var buildCommand = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratch, "lazyk8s")
	_, err := run("../..", "go", "build", "-o", path, "./cmd/lazyk8s")
	return path, err
})

// render runs the command on testdata/program.
func render(t testing.TB, component, chart string, more ...string) ([]byte, error) {
	command, err := buildCommand()
	check(t, err)
	return run("", command, append([]string{"render", "testdata/program", "-c", "component=" + component, "-c", "chart=" + chart}, more...)...)
}

func TestAFailedRenderWritesNothing(t *testing.T) {
	broken, sound := chartWith(t, map[string]string{"a": "nonsense"}, nil), chartWith(t, map[string]string{"a": "1"}, nil)
	closed := httptest.NewServer(nil)
	closed.Close()
	out := filepath.Join(t.TempDir(), "out")
	for want, args := range map[string][]string{
		`Chart "web": parse error at (app/templates/settings.yaml:5)`:   {"v3", broken},
		`Release "web": parse error at (app/templates/settings.yaml:5)`: {"release", broken},
		`Chart "web": path "./absent" not found`:                        {"v4", "./absent"},
		`Chart "web": looks like "` + closed.URL:                        {"v4", "nginx", "-c", "repo=" + closed.URL},
		`Chart "web": one of its arguments needs a value`:               {"unknown", sound},
		`"1.x" is not a Kubernetes version`:                             {"v4", sound, "--kube-version=1.x"},
		`"a b" is not an API version`:                                   {"v4", sound, "--api-versions=a/v1,a b"},
	} {
		stdout, err := render(t, args[0], args[1], append(args[2:], "--out", out)...)
		wantError(t, err, want)
		if _, err := os.Stat(out); err == nil || len(stdout) > 0 {
			t.Fatalf("%v wrote its folder, or printed %q", args, stdout)
		}
	}
}

func TestARemoteChartRendersAgainWithNoNetwork(t *testing.T) {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	chart := chartWith(t, map[string]string{"served": `.Capabilities.APIVersions.Has "b/v1"`}, nil)
	parent := t.TempDir()
	check(t, os.Rename(chart, filepath.Join(parent, "app")))
	check(t, errors.Join(w.AddFS(os.DirFS(parent)), w.Close(), compressed.Close()))
	server := httptest.NewServer(http.FileServerFS(os.DirFS(folder(t, files{
		"app-1.2.3.tgz": archive.String(),
		"index.yaml":    "{apiVersion: v1, entries: {app: [{apiVersion: v2, name: app, version: 1.2.3, urls: [app-1.2.3.tgz]}]}}",
	}))))
	defer server.Close()
	for range 2 {
		stdout, err := render(t, "v4", "app", "-c", "repo="+server.URL, "--api-versions", "a/v1,b/v1")
		if check(t, err); !strings.Contains(string(stdout), `served: "true"`) {
			t.Errorf("got\n%s", stdout)
		}
		server.Close()
	}
}

const module = "github.com/lazyk8s/lazyk8s"

func readText(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

// userModule returns a folder with the files, in a module that has a replace line for the checkout.
func userModule(t testing.TB, content files) string {
	checkout, err := filepath.Abs("../..")
	check(t, err)
	content["go.mod"] = strings.Replace(readText(t, "../../go.mod"), module, "shop", 1) + fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %s\n", module, checkout)
	content["go.sum"] = readText(t, "../../go.sum")
	return folder(t, content)
}

// TestAUsersTest runs "go test" as a user would.
func TestAUsersTest(t *testing.T) {
	dir := userModule(t, files{
		"chart/Chart.yaml":       "{apiVersion: v2, name: app, version: 1.0.0}",
		"chart/templates/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}",
		"shop_test.go": `package shop

import (
	"testing"

	helm "` + module + `/helm/v4"
	"` + module + `/kubetest"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func TestChart(t *testing.T) {
	kubetest.Run(t, func(ctx *pulumi.Context) error {
		_, err := helm.NewChart(ctx, "web", &helm.ChartArgs{Chart: pulumi.String("./chart")})
		return err
	}, kubetest.Options{}).Object("ConfigMap", "", "settings")
}
`})
	template := filepath.Join(dir, "chart/templates/a.yaml")
	// Go does not keep the result of a test whose files were changed a moment ago.
	old := time.Now().Add(-time.Hour)
	check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error { return errors.Join(err, os.Chtimes(path, old, old)) }))

	packages, err := run(dir, "go", "list", "-deps", "-test")
	if check(t, err); bytes.Contains(packages, []byte("helm.sh/")) || bytes.Contains(packages, []byte("sigs.k8s.io/kustomize")) {
		t.Error("the test's own build has Helm or Kustomize")
	}
	test := func() ([]byte, error) { return run(dir, "go", "test", "-trimpath", "-vet=off", ".") }
	_, err = test()
	check(t, err)
	if again, err := test(); !bytes.Contains(again, []byte("(cached)")) {
		t.Errorf("the second run gave %s, %v", again, err)
	}
	check(t, os.WriteFile(template, []byte("{{ nonsense }}"), 0o600))
	if edited, err := test(); err == nil || !bytes.Contains(edited, []byte("nonsense")) {
		t.Errorf("after the template was broken, the test gave %s", edited)
	}
}
