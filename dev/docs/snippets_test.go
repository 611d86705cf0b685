// Package docs checks the manual: its Go snippets compile, and its links lead somewhere.
package docs

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const sdk = "github.com/lazyk8s/lazyk8s/"

// imports holds the names that a snippet may use without importing them.
var imports = map[string]string{
	"pulumi": "github.com/pulumi/pulumi/sdk/v3/go/pulumi", "testing": "testing",
	"kubernetes": sdk + "kubernetes", "native": sdk + "kubernetes/native", "kubetest": sdk + "kubetest",
	"appsv1": sdk + "apps/v1", "corev1": sdk + "core/v1", "metav1": sdk + "meta/v1", "yaml": sdk + "yaml", "helmv3": sdk + "helm/v3", "helmv4": sdk + "helm/v4",
	"stablev1":  sdk + "examples/crds/types/stable.example.com/v1",
	"k8sappsv1": "k8s.io/api/apps/v1", "k8scorev1": "k8s.io/api/core/v1", "k8smetav1": "k8s.io/apimachinery/pkg/apis/meta/v1",
	"scheme": "k8s.io/client-go/kubernetes/scheme",
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"../../*.md", "../../docs/*.md"} {
		paths, err := filepath.Glob(pattern)
		check(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			check(t, err)
			texts[path] = string(text)
		}
	}
	return texts
}

// asFile makes a snippet the body of a function, unless it is a whole file.
func asFile(snippet, position string) string {
	if strings.HasPrefix(snippet, "package ") {
		return position + snippet
	}
	body := "func _(ctx *pulumi.Context, t *testing.T, program pulumi.RunFunc) error {\n" + position + snippet + "return nil\n}\n"
	file := "package snippet\n"
	for name, path := range imports {
		if regexp.MustCompile(`[^\w./]` + name + `\.[A-Z]`).MatchString(body) {
			file += fmt.Sprintf("import %s %q\n", name, path)
		}
	}
	return file + body
}

func TestSnippetsCompile(t *testing.T) {
	scratch, replace := t.TempDir(), map[string]string{}
	args := []string{"build", "-overlay", filepath.Join(scratch, "overlay.json")}
	for page, text := range pages(t) {
		for _, at := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatchIndex(text, -1) {
			dir := fmt.Sprint("snippet", len(replace))
			virtual, err := filepath.Abs(filepath.Join(dir, "snippet.go"))
			check(t, err)
			position := fmt.Sprintf("//line %s:%d\n", filepath.Base(page), 1+strings.Count(text[:at[2]], "\n"))
			replace[virtual], args = filepath.Join(scratch, dir+".go"), append(args, "./"+dir)
			check(t, os.WriteFile(replace[virtual], []byte(asFile(text[at[2]:at[3]], position)), 0o600))
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	check(t, err)
	check(t, os.WriteFile(args[2], overlay, 0o600))
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil || len(replace) < 10 {
		t.Errorf("compiling %d snippets: %v\n%s", len(replace), err, output)
	}
}

func TestLinks(t *testing.T) {
	texts := pages(t)
	for page, text := range texts {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(regexp.MustCompile("(?s)```.*?```").ReplaceAllString(text, ""), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(link[2], "-", "[ -]") + "$")
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(texts[target]) {
				t.Errorf("%s: the link %s leads nowhere", page, link[0])
			}
		}
	}
}
