package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// TestDiffsAdviceKeepsObjectsInEveryStack pastes the aliases that diff prints for one stack, and deploys two.
func TestDiffsAdviceKeepsObjectsInEveryStack(t *testing.T) {
	t.Parallel()
	project := shell{dir: newModule(t, "."), env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}}
	project.run(t, "go", "mod", "edit", "-require="+lazyModule+"@v0.0.0", "-replace="+lazyModule+"="+checkout)
	copyInto(t, project.dir, filepath.Join("programs", "testdata", "renamed"))
	preparePrebuilt(t, project.dir)
	writeFile(t, filepath.Join(project.dir, ".gitignore"), []byte(binaryName+"\n"))

	namespaces := map[string]namespace{"e2e": newNamespace(t, "diff"), "other": newNamespace(t, "diff-other")}
	s := newStack(t, project, namespaces["e2e"])
	s.pulumi(t, "stack", "init", "other")
	s.set(t, "kubernetes:namespace", string(namespaces["other"]))
	deploy := func() map[string]string {
		project.run(t, lazyk8s.path(t), "build", "-o", binaryName)
		identities := map[string]string{}
		for name, ns := range namespaces {
			s.pulumi(t, "up", "--yes", "--skip-preview", "--stack="+name)
			identities[name] = ns.identities(t, "configmaps")
		}
		return identities
	}
	before := deploy()
	project.run(t, "git", "init")
	project.run(t, "git", "add", "--all")
	project.run(t, "git", "-c", "user.name=e2e", "-c", "user.email=e2e@example.com", "commit", "--message=Deploy")

	writeFile(t, filepath.Join(project.dir, "after"), nil)
	var report struct {
		Stacks []struct {
			Advice []struct {
				URN     resource.URN
				Aliases []string
			}
		}
	}
	out := project.run(t, lazyk8s.path(t), "diff", "--base=HEAD", "--stack=e2e", "--format=json", "--exit-code=false")
	check(t, json.Unmarshal([]byte(out), &report))
	var names []string
	var code strings.Builder
	for _, advice := range report.Stacks[0].Advice {
		name := strings.TrimSuffix(advice.URN.Name(), "-e2e")
		names = append(names, name)
		fmt.Fprintf(&code, "%q: {%s},\n", name, strings.Join(advice.Aliases, ", "))
	}
	if slices.Sort(names); strings.Join(names, " ") != "across into is manifests new out release shop typed" {
		t.Errorf("a component should take one alias for all its children, but these take one: %v", names)
	}
	main := filepath.Join(project.dir, "main.go")
	writeFile(t, main, []byte(strings.Replace(string(readFile(t, main)), "[]pulumi.Alias{}", "[]pulumi.Alias{\n"+code.String()+"}", 1)))

	project.run(t, lazyk8s.path(t), "diff", "./...", "--base=HEAD") // its exit code is 0
	for name, identities := range deploy() {
		if identities != before[name] {
			t.Errorf("with the aliases\n%sthe objects of stack %s were\n%sand are\n%s", &code, name, before[name], identities)
		}
	}
}
