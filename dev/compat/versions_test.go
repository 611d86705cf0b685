package compat

import (
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/semver"
)

// The oldest versions that a user may have. Go's and Pulumi's are what the official SDK asks for.
const (
	oldestGo           = "1.25.11"
	oldestPulumi       = "v3.259.0"
	oldestAPIMachinery = "v0.30.0"
)

const (
	pulumiModule       = "github.com/pulumi/pulumi/sdk/v3"
	officialModule     = "github.com/pulumi/pulumi-kubernetes/sdk/v4"
	apimachineryModule = "k8s.io/apimachinery"
	clientGoModule     = "k8s.io/client-go"
)

func TestOldestVersionsAreTheOfficialSDKs(t *testing.T) {
	official := readGoMod(t, strings.TrimSpace(shell{}.run(t, "go", "list", "-m", "-f", "{{.GoMod}}", officialModule)))
	asked := map[string]string{}
	for _, r := range official.Require {
		asked[r.Mod.Path] = r.Mod.Version
	}
	if version.Compare("go"+official.Go.Version, "go"+oldestGo) < 0 || semver.Compare(asked[pulumiModule], oldestPulumi) < 0 {
		t.Errorf("the official SDK asks for only Go %s and Pulumi %s", official.Go.Version, asked[pulumiModule])
	}
}

// Go raises a user's dependency to the highest version that any go.mod asks for, imported or not.
func TestRootModuleAsksForTrueMinimums(t *testing.T) {
	root := readGoMod(t, filepath.Join(checkout, "go.mod"))
	if version.Compare("go"+root.Go.Version, "go"+oldestGo) > 0 {
		t.Errorf("go.mod asks for Go %s, which is above %s", root.Go.Version, oldestGo)
	}
	if root.Toolchain != nil || len(root.Replace) > 0 || len(root.Exclude) > 0 {
		t.Error("go.mod has a toolchain, replace or exclude line; users get none of them, and \"go install\" refuses the last two")
	}
	// The go command reads more go.mod files, and so finds more versions, once a program imports packages.
	user := newModule(t, pulumiModule+"@"+oldestPulumi, apimachineryModule+"@"+oldestAPIMachinery)
	program := fmt.Sprintf("package user\nimport _ %q\nimport _ %q\n", pulumiModule+"/go/pulumi", apimachineryModule+"/pkg/runtime")
	check(t, os.WriteFile(filepath.Join(user.dir, "user.go"), []byte(program), 0o644))
	user.run(t, "go", "mod", "tidy")
	brought := user.versions(t)
	for _, r := range root.Require {
		if limit, ok := brought[r.Mod.Path]; !ok {
			t.Errorf("go.mod asks for %s, which neither Pulumi nor apimachinery brings", r.Mod)
		} else if semver.Compare(r.Mod.Version, limit) > 0 {
			t.Errorf("go.mod asks for %s, but Pulumi and apimachinery bring only %s", r.Mod, limit)
		}
	}
}

func TestConsumersKeepTheirVersions(t *testing.T) {
	t.Run("client-go v0.33 and the oldest Go", func(t *testing.T) {
		user := newModule(t, pulumiModule+"@"+oldestPulumi, clientGoModule+"@v0.33.3")
		user.env = []string{"GOTOOLCHAIN=go" + oldestGo + "+path"}
		if got, err := user.try("go", "env", "GOVERSION"); strings.TrimSpace(got) != "go"+oldestGo {
			t.Fatalf("go%s is not on PATH: run \"make compat\", which installs it (%s%v)", oldestGo, got, err)
		}
		user.adoptSDK(t)
	})
	t.Run("client-go v0.30", func(t *testing.T) {
		newModule(t, pulumiModule+"@"+oldestPulumi, clientGoModule+"@v0.30.0").adoptSDK(t)
	})
	t.Run("client-go v0.37 and the newest Pulumi", func(t *testing.T) {
		user := newestModule(t, checkout)
		user.run(t, "go", "mod", "edit", "-droprequire="+lazyModule)
		if got := user.versions(t)[clientGoModule]; semver.MajorMinor(got) < "v0.37" {
			t.Fatalf("dev/go.mod has client-go %s", got)
		}
		user.adoptSDK(t)
	})
}

// newModule returns an empty module at the oldest Go.
func newModule(t *testing.T, requirements ...string) shell {
	t.Helper()
	user := shell{dir: t.TempDir()}
	user.run(t, "go", "mod", "init", "example.com/user")
	user.run(t, "go", "mod", "edit", "-go="+oldestGo)
	for _, requirement := range requirements {
		user.run(t, "go", "mod", "edit", "-require="+requirement)
	}
	return user
}

// versions returns the version of each module in the build list, and that of "go".
func (s shell) versions(t *testing.T) map[string]string {
	t.Helper()
	versions := map[string]string{}
	for line := range strings.Lines(s.run(t, "go", "list", "-mod=mod", "-m", "-f", "{{.Path}} {{.Version}}", "go", "all")) {
		path, version, _ := strings.Cut(strings.TrimSpace(line), " ")
		versions[path] = version
	}
	return versions
}

// adoptSDK adds lazyk8s to a module that uses Pulumi and client-go, and runs a program that uses all three.
func (s shell) adoptSDK(t *testing.T) {
	t.Helper()
	before := s.versions(t)
	check(t, os.CopyFS(s.dir, os.DirFS(filepath.Join("testdata", "consumer"))))
	s.run(t, "go", "mod", "edit", "-require="+lazyModule+"@v0.0.0", "-replace="+lazyModule+"="+checkout)
	s.run(t, "go", "mod", "tidy")
	after := s.versions(t)
	for _, path := range []string{"go", pulumiModule, clientGoModule, apimachineryModule} {
		if before[path] == "" || after[path] != before[path] {
			t.Errorf("%s moved from %q to %q", path, before[path], after[path])
		}
	}
	if got, want := s.run(t, "go", "run", "."), "kubernetes:core/v1:ConfigMap https://cluster.example\n"; got != want {
		t.Errorf("the program printed %q, want %q", got, want)
	}
}
