package sdktest

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/lazyk8s/lazyk8s/"

func goCommand(t *testing.T, args ...string) []byte {
	t.Helper()
	command := exec.Command("go", args...)
	command.Dir = "../../.."
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, output)
	}
	return output
}

var (
	versioned = regexp.MustCompile(`^[a-z]+/v\d\w*(/patch)?$`)
	component = regexp.MustCompile(`^(kubernetes|apiextensions|config|(yaml|helm|kustomize)(/v\d)?)$`)
)

func isGroup(dir string) bool { return versioned.MatchString(dir) && !component.MatchString(dir) }

// layerOf ranks a package by the direction of imports: a package may import its own layer and lower ones.
// It returns -1 for examples and test support, which nothing else may import.
func layerOf(dir string) int {
	for layer, prefix := range []string{"internal/lazy/", "internal/sdk/", "internal/sim/", "internal/tool/", "cmd/"} {
		if strings.HasPrefix(dir+"/", prefix) {
			return layer
		}
	}
	switch {
	case strings.HasPrefix(dir, "internal/") || strings.HasPrefix(dir, "examples/"):
		return -1
	case dir == "kubetest":
		return layerOf("internal/tool") // It expands charts and checks objects as the commands do.
	}
	return layerOf("internal/sdk") // The public packages run inside users' programs.
}

func TestImportsPointOneWay(t *testing.T) {
	seen := map[int]bool{}
	for line := range strings.Lines(string(goCommand(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./..."))) {
		paths := strings.Fields(line)
		dir := strings.TrimPrefix(paths[0], module)
		layer := layerOf(dir)
		if seen[layer] = true; layer < 0 {
			if !strings.HasPrefix(dir, "internal/test/") && !strings.HasPrefix(dir, "examples/") {
				t.Errorf("%s belongs to no layer; move it below internal/sdk, sim, tool or test", dir)
			}
			continue
		}
		for _, imported := range paths[1:] {
			own, isOwn := strings.CutPrefix(imported, module)
			if isOwn && (layerOf(own) > layer || layerOf(own) < 0) || dir == "internal/sdk/object" && strings.Contains(imported, "/pulumi/") {
				t.Errorf("%s must not import %s", dir, imported)
			}
		}
	}
	if len(seen) != 6 {
		t.Errorf("found only the layers %v", seen)
	}
}

// Go raises a user's dependencies to what any module in the graph asks for, imported or not.
func TestModuleGraphHasNothingHeavy(t *testing.T) {
	heavy := regexp.MustCompile(`(?m) (helm\.sh/|sigs\.k8s\.io/(kustomize|controller-runtime)|github\.com/pulumi/(pulumi-kubernetes|pulumi/pkg)|` +
		`k8s\.io/(api|apiserver|apiextensions-apiserver|client-go|kubectl|kubernetes)@).*$`)
	graph := goCommand(t, "mod", "graph")
	if found := heavy.FindAll(graph, -1); found != nil || !bytes.Contains(graph, []byte(" k8s.io/apimachinery@")) {
		t.Errorf("the root module's graph has %s; such libraries belong in the module heavy/", found)
	}
}

func TestPublicPackagesLinkLittle(t *testing.T) {
	listing := goCommand(t, "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	components, groups := 0, 0
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		dir := strings.TrimPrefix(paths[0], module)
		var allowed func(dependency string) bool
		switch {
		case component.MatchString(dir) || dir == "kubetest" || dir == "kubernetes/native":
			components++
			allowed = func(d string) bool { return d == "meta/v1" || !isGroup(d) }
		case isGroup(dir):
			groups++
			allowed = func(d string) bool {
				isRuntime := slices.Contains([]string{"kubernetes/impl", "internal/lazy", "internal/sdk/kinds", "internal/sdk/stall"}, d)
				return isRuntime || isGroup(d) && (strings.HasSuffix(dir, "/patch") || !strings.HasSuffix(d, "/patch"))
			}
		case dir == "kubernetes/impl":
			allowed = func(d string) bool {
				return d == "internal/lazy" || d == "internal/sdk/kinds" || d == "internal/sdk/stall"
			}
		case dir == "internal/lazy":
			allowed = func(string) bool { return false }
		default:
			continue
		}
		for _, dependency := range paths[1:] {
			own, isOwn := strings.CutPrefix(dependency, module)
			comparesQuantities := dir == "kubetest" && dependency == "k8s.io/apimachinery/pkg/api/resource"
			heavy := strings.HasPrefix(dependency, "k8s.io/") && dir != "kubernetes/native" && !comparesQuantities || strings.HasPrefix(dependency, "k8s.io/api/")
			if isOwn && !allowed(own) || heavy {
				t.Errorf("%s imports %s", dir, dependency)
			}
		}
	}
	if components != 11 || groups < 130 {
		t.Errorf("checked %d components and %d groups", components, groups)
	}
}

func TestGroupImportsOnlyWhatItEmbeds(t *testing.T) {
	for dir, want := range map[string][]string{"apps/v1": {"meta/v1", "core/v1", "scheduling/v1", "apps/v1"}, "rbac/v1": {"meta/v1", "rbac/v1"}} {
		got := strings.Fields(strings.ReplaceAll(string(goCommand(t, "list", "-deps", "./"+dir)), module, ""))
		got = slices.DeleteFunc(got, func(d string) bool { return !isGroup(d) || d == "math/v2" })
		if !slices.Equal(got, want) {
			t.Errorf("%s links %v, want %v", dir, got, want)
		}
	}
}

// Build time follows the number of functions compiled. Naming pulumi.AnyOutput where an
// importer can see it adds over 7,000, and a closure in each accessor hundreds.
func TestFunctionsCompiled(t *testing.T) {
	for dir, limit := range map[string]int{"examples/guestbook": 1300, "examples/manifests": 1400, "kubernetes/impl": 1400, "meta/v1": 4100} {
		assembly := goCommand(t, "build", "-o", os.DevNull, "-gcflags="+module+dir+"=-S", "./"+dir)
		if count := bytes.Count(assembly, []byte(" STEXT")); count == 0 || count > limit {
			t.Errorf("%s compiles %d functions, want at most %d", dir, count, limit)
		}
	}
}

// Pulumi looks for the file in a module's root and one folder down, and `go mod vendor`
// keeps only the folders of packages.
func TestPluginFileSurvivesVendoring(t *testing.T) {
	root, rootErr := os.ReadFile("../../../pulumi-plugin.json")
	vendored, err := os.ReadFile("../../../kubernetes/pulumi-plugin.json")
	if rootErr != nil || err != nil || !bytes.Equal(root, vendored) {
		t.Errorf("copy pulumi-plugin.json into kubernetes/: %v, %v", rootErr, err)
	}
}
