package e2e

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

// TestInstall follows a stranger, who has no checkout, from an empty folder to a deployed program.
func TestInstall(t *testing.T) {
	t.Parallel()
	r := newRelease(t)
	// A module cache of the test's own would compile Pulumi again, as the build cache goes by the source's folder.
	cache := goEnv(t, "GOMODCACHE")
	t.Cleanup(func() { forgetRelease(t, cache, r.version) })
	// The routes take turns, since each must find the module cache without the release.
	forgetRelease(t, cache, r.version)
	t.Run("the documented steps", func(t *testing.T) { followFirstSteps(t, r) })
	t.Run("the workflow", func(t *testing.T) { runWorkflow(t, r) })
	forgetRelease(t, cache, r.version)
	t.Run("proxy", func(t *testing.T) {
		installAndDeploy(t, r.version, newNamespace(t, "from-proxy"),
			"GONOPROXY=none", "GOPROXY=file://"+r.proxy(t)+","+goEnv(t, "GOPROXY"))
	})
}

func installAndDeploy(t *testing.T, version string, ns namespace, route ...string) {
	const command = lazyModule + "/cmd/lazyk8s"
	cache := goEnv(t, "GOMODCACHE")
	bin := t.TempDir()
	user := shell{dir: t.TempDir(), env: append(route, "GOBIN="+bin, "GONOSUMDB="+lazyModule)}
	user.run(t, "go", "mod", "init", "example.com/infra")
	user.run(t, "go", "get", lazyModule+"@"+version)
	for _, name := range []string{"main.go", "Pulumi.yaml"} {
		writeFile(t, filepath.Join(user.dir, name), readFile(t, cache, lazyModule+"@"+version, "examples", "guestbook", name))
	}
	user.run(t, "go", "get", "-tool", command+"@"+version)
	user.run(t, "go", "mod", "tidy")
	user.run(t, "go", "install", command+"@"+version)
	expectLightModule(t, user)

	if got := user.run(t, filepath.Join(bin, "lazyk8s"), "--version"); !strings.Contains(got, version) {
		t.Errorf("the installed command says %q, want version %s", got, version)
	}
	// This is what "go tool" runs, but that would ignore GOFLAGS, and so compile Pulumi once more.
	if got := user.run(t, "go", "run", command, "render", "--config", "replicas=5"); !strings.Contains(got, "replicas: 5\n") {
		t.Errorf("render printed no Deployment of 5 replicas:\n%s", got)
	}

	s := newStack(t, user, ns, "skipAwait=true", "replicas=5")
	s.update(t)
	expectGuestbook(t, ns, "5", password)

	if plugins, want := s.plugins(t), (plugin{"resource", "kubernetes", "4.34.2"}); !slices.Contains(plugins, want) {
		t.Errorf("pulumi about found the plugins %v, want %v among them", plugins, want)
	}
}

// expectLightModule checks that a module has none of the engine, the official SDK and the test tools.
func expectLightModule(t *testing.T, user shell) {
	t.Helper()
	for _, graph := range []string{string(readFile(t, user.dir, "go.mod")), user.run(t, "go", "list", "-m", "all")} {
		for line := range strings.Lines(graph) {
			for _, heavy := range []string{
				"github.com/pulumi/pulumi/pkg/", "github.com/pulumi/pulumi-kubernetes/", lazyModule + "/dev", lazyModule + "/heavy",
				"k8s.io/api ", "k8s.io/client-go ", "sigs.k8s.io/controller-runtime ", "helm.sh/", "golangci",
			} {
				if strings.Contains(line, heavy) {
					t.Errorf("the user's module depends on %s", strings.TrimSpace(line))
				}
			}
		}
	}
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	return strings.TrimSpace(shell{}.run(t, "go", "env", name))
}

// A release is the working tree as a git repository with one tagged commit.
type release struct{ repository, version, commit string }

func newRelease(t *testing.T) release {
	t.Helper()
	git := shell{dir: t.TempDir(), env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}}
	names := shell{dir: checkout}.run(t, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		data, err := os.ReadFile(filepath.Join(checkout, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue // deleted, and not yet committed
		}
		check(t, err)
		writeFile(t, filepath.Join(git.dir, name), data)
	}
	git.run(t, "git", "init", "--initial-branch=main")
	git.run(t, "git", "add", "--all", "--force")
	git.run(t, "git", "-c", "user.name=e2e", "-c", "user.email=e2e@example.com", "commit", "--message=Release")
	// The go command trusts a version never to change, so other content needs another version.
	version := "v0.0.0-e2e.tree" + git.run(t, "git", "rev-parse", "HEAD^{tree}")[:12]
	git.run(t, "git", "tag", version)
	return release{git.dir, version, strings.TrimSpace(git.run(t, "git", "rev-parse", "HEAD"))}
}

// gitRoute returns the environment in which the go command fetches the release from its repository.
func (r release) gitRoute() []string {
	return []string{
		"GOPRIVATE=" + lazyModule, "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + r.repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + lazyModule,
	}
}

// proxy returns a folder that serves the release as a GOPROXY.
func (r release) proxy(t *testing.T) string {
	t.Helper()
	var archive bytes.Buffer
	check(t, zip.CreateFromDir(&archive, module.Version{Path: lazyModule, Version: r.version}, r.repository))
	dir := t.TempDir()
	for name, data := range map[string][]byte{
		"list":              []byte(r.version + "\n"),
		r.version + ".info": []byte(`{"Version":"` + r.version + `"}`),
		r.version + ".mod":  readFile(t, r.repository, "go.mod"),
		r.version + ".zip":  archive.Bytes(),
	} {
		writeFile(t, filepath.Join(dir, lazyModule, "@v", name), data)
	}
	return dir
}

// forgetRelease removes every trace of a release from the module cache, and leaves other versions alone.
func forgetRelease(t *testing.T, cache, version string) {
	t.Helper()
	source := filepath.Join(cache, lazyModule+"@"+version)
	err := filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return os.Chmod(path, 0o755) // the go command leaves folders read-only
	})
	if !errors.Is(err, fs.ErrNotExist) {
		check(t, err)
	}
	traces := []string{source}

	downloads := filepath.Join(cache, "cache", "download", lazyModule, "@v")
	for _, extension := range []string{".info", ".mod", ".zip", ".ziphash", ".lock", ".partial"} {
		traces = append(traces, filepath.Join(downloads, version+extension))
	}
	list := filepath.Join(downloads, "list")
	if text, err := os.ReadFile(list); err == nil {
		others := bytes.ReplaceAll(text, []byte(version+"\n"), nil)
		if writeFile(t, list, others); len(others) == 0 {
			traces = append(traces, list)
		}
	}

	// The go command's clone of the repository has the release's tag. It is cloned again when next needed.
	clones, err := fs.Glob(os.DirFS(cache), "cache/vcs/*.info")
	check(t, err)
	for _, info := range clones {
		if bytes.HasSuffix(readFile(t, cache, info), []byte("https://"+lazyModule)) {
			clone := filepath.Join(cache, strings.TrimSuffix(info, ".info"))
			traces = append(traces, clone, clone+".info", clone+".lock")
		}
	}

	for _, trace := range traces {
		check(t, os.RemoveAll(trace))
	}
	for _, dir := range []string{filepath.Dir(source), downloads} {
		for os.Remove(dir) == nil { // it fails at the first folder that is not empty
			dir = filepath.Dir(dir)
		}
	}
}
