package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

func git(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return string(out)
}

func commitAll(t *testing.T) {
	git(t, "add", "--all")
	git(t, "commit", "--message=change")
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

// enterDiffRepository makes a repository the working directory. The tag "empty" has no project, and the branch main has one in infra.
// Its go.mod reaches lazyk8s by a relative path that leaves the repository.
func enterDiffRepository(t *testing.T) {
	checkout, err := filepath.Abs(filepath.Join("..", ".."))
	check(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	toCheckout, err := filepath.Rel(filepath.Join(dir, "infra"), checkout)
	check(t, err)
	mod, err := gomod.Read(checkout) // its versions are in the build cache
	check(t, err)
	check(t, mod.AddModuleStmt("example.com/infra"))
	check(t, mod.AddReplace(gomod.SDK, "", filepath.ToSlash(toCheckout), ""))
	mod.EnsureRequire(gomod.SDK, gomod.Unpublished)
	files := map[string]string{
		"go.mod": string(mod.Text()), "go.sum": readText(t, filepath.Join(checkout, "go.sum")), "main.go": readText(t, "testdata/diff/main.go"),
		"Pulumi.yaml":     "name: shop\nruntime: go\nconfig: {password: {secret: true}}\n",
		"Pulumi.dev.yaml": "config:\n  shop:password: hunter2\n",
		"Pulumi.ci.yaml":  "config:\n  shop:password: {secure: b25l}\n",
		"maps.json":       `[{"Resource": "web", "Name": "web"}, {"Resource": "kept", "Name": "kept", "Retain": true}]`,
		"namespace.yaml":  "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}",
	}

	t.Chdir(dir)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"} { // as when a hook runs the tests
		t.Setenv(name, "")
		check(t, os.Unsetenv(name))
	}
	git(t, "init", "--initial-branch=main")
	write(t, ".gitignore", "Pulumi.local.yaml\n")
	commitAll(t)
	git(t, "tag", "empty")
	for name, text := range files {
		write(t, filepath.Join("infra", name), text)
	}
	commitAll(t)
}

func TestDiff(t *testing.T) {
	enterDiffRepository(t)
	edit := func(name, old, replacement string) {
		write(t, name, strings.Replace(readText(t, name), old, replacement, 1))
	}
	diff := func(t *testing.T, args string, code int, stdout ...string) result {
		t.Helper()
		before := git(t, "status", "--porcelain", "--ignored")
		got := lazyk8s(t.Context(), "", strings.Fields("diff "+args)...)
		for _, part := range stdout {
			got.expect(t, code, part, "")
		}
		if strings.Contains(got.stdout+got.stderr, "hunter") {
			t.Errorf("the password is shown:\n%s%s", got.stdout, got.stderr)
		}
		if after := git(t, "status", "--porcelain", "--ignored"); after != before {
			t.Errorf("the status was\n%sand is now\n%s", before, after)
		}
		return got
	}
	// Each case starts on a new branch.
	branch := func(name string, test func(t *testing.T)) {
		git(t, "reset", "--hard")
		git(t, "clean", "-dfx")
		git(t, "checkout", "-B", "feature", "main")
		t.Run(name, test)
	}

	branch("only main has moved on", func(t *testing.T) {
		git(t, "checkout", "-b", "ahead")
		edit("infra/maps.json", `"Name": "web"`, `"Name": "www"`)
		commitAll(t)
		git(t, "checkout", "feature")
		diff(t, "infra --base ahead -s dev", 0, "no changes, 3 unchanged.")
		diff(t, "infra --base ahead -s dev --exact --exit-code=false --format markdown", 0, "<b>replaced, creating first</b> <code>ConfigMap web</code>")
	})
	branch("renamed resources", func(t *testing.T) {
		edit("infra/maps.json", `"Resource": "web"`, `"Resource": "frontend"`)
		edit("infra/maps.json", `"Resource": "kept"`, `"Resource": "retained"`)
		diff(t, "infra --base main -s dev", 1, "! ConfigMap web (refused)", "! ConfigMap kept (refused)", `pulumi.Alias{Name: pulumi.String("web")}`)
		diff(t, "infra --base main -s dev --fail-on delete", 1, "2 refused")
		edit("infra/maps.json", `"Resource": "frontend"`, `"Resource": "frontend", "Alias": "web"`)
		edit("infra/maps.json", `"Resource": "retained"`, `"Resource": "retained", "Alias": "kept"`)
		diff(t, "infra --base main -s dev", 0, "no changes")
	})
	branch("JSON, and a gate", func(t *testing.T) {
		write(t, "infra/maps.json", `[{"Resource": "web", "Name": "web", "URL": "$password"}, {"Resource": "new", "Name": "new"}]`)
		var got struct {
			Stacks []struct {
				Project, Stack string
				Gaps           []any
				Steps          []struct{ Op, Kind, Namespace, Name, URN string }
			}
		}
		check(t, json.Unmarshal([]byte(diff(t, "infra --base main -s dev --format json", 1, `"gaps": []`).stdout), &got))
		const urn = "urn:pulumi:dev::shop::kubernetes:core/v1:ConfigMap::"
		if want := "{[{shop dev [] [{replace ConfigMap  web " + urn + "web} {forget ConfigMap  kept " + urn + "kept} {create ConfigMap  new " + urn + "new}]}]}"; fmt.Sprint(got) != want {
			t.Errorf("got  %v\nwant %s", got, want)
		}
		diff(t, "infra --base main -s dev --fail-on delete", 0, "1 replaced")
		diff(t, "infra --base main -s dev --fail-on delete,replace --ignore-field data --exit-code=false", 1, "! data.url: the secret value changed")
	})
	branch("several stacks and projects", func(t *testing.T) {
		for _, name := range []string{"go.mod", "go.sum", "main.go", "maps.json", "namespace.yaml", "Pulumi.dev.yaml"} {
			write(t, "second/"+name, readText(t, "infra/"+name))
		}
		write(t, "second/Pulumi.yaml", "name: second\nruntime: go\nconfig: {password: {secret: true}}\n")
		edit("second/Pulumi.dev.yaml", "shop:", "second:")
		commitAll(t)
		edit("infra/Pulumi.ci.yaml", "b25l", "dHdv")
		diff(t, "infra --base HEAD", 1, "Project shop, stack ci (in infra): 1 refused, 1 replaced", "stack dev (in infra): no changes")
		diff(t, "infra --base HEAD -s dev", 0, "no changes")

		git(t, "rm", "-r", "second")
		diff(t, "second --base HEAD", 1, "- Namespace shop (removed; CAN LOSE DATA)", "The branch deletes the project")
		write(t, "infra/Pulumi.dev.yaml", "")
		diff(t, "./... --base HEAD", 2, "stack dev (in infra): failed", "Project second, stack dev: 2 removed, 1 forgotten", "stack ci (in infra): 1 refused").
			expect(t, 2, "failed", "infra (dev): the configuration value shop:password")
		git(t, "reset", "--hard")
		git(t, "rm", "infra/Pulumi.ci.yaml")
		diff(t, "./... --base HEAD -s ci", 1, "deletes the project or Pulumi.ci.yaml", "2 removed")
		diff(t, "./... --base HEAD -s ci -s dev", 1, "stack ci (in infra): 2 removed", "stack dev (in infra): no changes")
		diff(t, "./... --base HEAD -s ci -s dve", 2).expect(t, 2, "", `did you mean "dev"`)
		diff(t, "./... --base HEAD -s dve", 2).expect(t, 2, "", `did you mean "dev"`)
	})
	branch("two projects share a program, and a file that it reads changes", func(t *testing.T) {
		write(t, "twin/Pulumi.yaml", "name: twin\nruntime: go\nmain: ../infra\nconfig: {password: {secret: true}}\n")
		write(t, "twin/Pulumi.dev.yaml", "config:\n  twin:password: hunter2\n")
		commitAll(t)
		edit("infra/maps.json", `"Name": "web"`, `"Name": "www"`)
		diff(t, "./... --base HEAD -s dev", 1, "stack dev (in infra): 1 replaced", "Project twin, stack dev: 1 replaced")
	})
	branch("a setting is secret in one stack alone", func(t *testing.T) {
		edit("infra/Pulumi.ci.yaml", "config:\n", "config:\n  shop:token: {secure: dG9rZW4=}\n")
		edit("infra/maps.json", `"Name": "web"`, `"Name": "web", "URL": "db://$token"`)
		diff(t, "./... --base HEAD -c token=hunter9", 1, "stack dev (in infra): 1 replaced", "! data.url: the secret value")
		commitAll(t)
		git(t, "rm", "infra/Pulumi.ci.yaml")
		edit("infra/maps.json", "db://", "sql://")
		diff(t, "infra --base HEAD -c token=hunter9", 1, "! data.url: the secret value")
	})
	branch("a stack imports environments", func(t *testing.T) {
		edit("infra/Pulumi.ci.yaml", "config:\n", "environment: [small]\nconfig:\n")
		commitAll(t)
		diff(t, "infra --base HEAD -s ci", 0, "no changes", "Pulumi.ci.yaml imports Pulumi ESC environments")
		edit("infra/Pulumi.ci.yaml", "small", "large")
		diff(t, "infra --base HEAD", 2, "Pulumi.ci.yaml: the branch changes the stack's Pulumi ESC environments")
		diff(t, "infra --base HEAD --allow-unknown --fail-on delete", 1, "the branch changes the stack's Pulumi ESC environments")
	})
	branch("a file is read by its absolute path", func(t *testing.T) {
		path, err := filepath.Abs("infra/maps.json")
		check(t, err)
		edit("infra/main.go", `filepath.Join(os.Getenv("MAPS_DIR"), "maps.json")`, strconv.Quote(filepath.ToSlash(path)))
		commitAll(t)
		edit("infra/maps.json", `"Name": "web"`, `"Name": "www"`)
		diff(t, "infra --base HEAD -s dev", 1, "± ConfigMap www")
	})
	branch("a file is read through a link to the working tree", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("only Linux tells which files are opened")
		}
		root, err := os.Getwd()
		check(t, err)
		link := filepath.Join(t.TempDir(), "link")
		check(t, os.Symlink(root, link))
		t.Setenv("MAPS_DIR", filepath.Join(link, "infra"))
		write(t, "infra/unrelated.txt", "")
		diff(t, "infra --base HEAD -s dev", 0, "no changes")
		edit("infra/maps.json", `"Name": "web"`, `"Name": "www"`)
		diff(t, "infra --base HEAD -s dev", 2).expect(t, 2, "there may be more", "maps.json in the working tree")
		diff(t, "infra --base HEAD -s dev --allow-unknown --fail-on delete", 1, "maps.json in the working tree")
	})
	branch("the branch breaks a stack that was not asked for", func(t *testing.T) {
		edit("infra/maps.json", `"Name": "web"`, `"Name": "web", "FailsIn": "ci"`)
		diff(t, "infra --base HEAD", 2, "stack ci (in infra): failed", "stack dev (in infra): no changes")
	})
	branch("an encrypted value is set again", func(t *testing.T) {
		edit("infra/Pulumi.ci.yaml", "b25l", "dHdv")
		diff(t, "infra --base main --stack ci", 1, "! data.password: the secret value may have changed")
	})
	branch("a text holds encrypted values", func(t *testing.T) {
		edit("infra/maps.json", `"Name": "web"`, `"Name": "web", "URL": "db://$password:$token@east"`)
		edit("infra/Pulumi.ci.yaml", "config:\n", "config:\n  shop:token: {secure: dG9rZW4=}\n")
		commitAll(t)
		const args, changed = "infra --base HEAD --stack ci", "! data.url: the secret value may have changed"
		edit("infra/Pulumi.ci.yaml", "config:\n", "config:\n  shop:added: {secure: bmV3}\n")
		diff(t, args, 0, "ConfigMap web: data.password, data.url is unknown, in the same way on both sides")
		edit("infra/Pulumi.ci.yaml", "dG9rZW4=", "b3RoZXI=")
		diff(t, args, 1, changed)
		git(t, "reset", "--hard")
		edit("infra/maps.json", "@east", "@west")
		diff(t, args, 1, changed)
	})
	branch("a text holds an unknown value", func(t *testing.T) {
		edit("infra/maps.json", `"Name": "web"`, `"Name": "web", "URL": "db://%v?ssl=on", "Output": "host"`)
		commitAll(t)
		write(t, "infra/unrelated.txt", "")
		diff(t, "infra --base HEAD -s dev", 0, "no changes", "data.url is unknown, in the same way on both sides")
		edit("infra/maps.json", "ssl=on", "ssl=off")
		diff(t, "infra --base HEAD -s dev", 1, "(may be replaced, deleting first)", "! data.url: the value is unknown, and may have changed")
		edit("infra/maps.json", `ssl=off", "Output": "host"`, `ssl=on", "Output": "replica"`)
		diff(t, "infra --base HEAD -s dev", 1, "! data.url: the value is unknown, and may have changed")
	})
	branch("GOWORK names the workspace", func(t *testing.T) {
		workFile, err := filepath.Abs("go.work")
		check(t, err)
		write(t, workFile, regexp.MustCompile(`(?m)^go .*`).FindString(readText(t, "infra/go.mod"))+"\nuse ./infra\n")
		commitAll(t)
		t.Setenv("GOWORK", workFile)
		edit("infra/main.go", `"first"`, `"second"`)
		diff(t, "infra --base HEAD -s dev", 1, "- data.release: first")
	})
	branch("a component cannot be expanded", func(t *testing.T) {
		edit("infra/maps.json", `"Name": "web"`, `"Name": "web", "Plugin": "eks:index:Cluster"`)
		for _, format := range diffFormats {
			diff(t, "infra --base main -s dev --allow-unknown --fail-on delete --format "+format, 1, "eks:index:Cluster", "objects are missing")
		}
		commitAll(t)
		write(t, "infra/unrelated.txt", "")
		diff(t, "infra --base HEAD -s dev --allow-unknown", 0, "no changes", "eks:index:Cluster")
		diff(t, "infra --base HEAD -s dev", 2).expect(t, 2, "", "--allow-unknown")
	})
	branch("new projects and stacks", func(t *testing.T) {
		diff(t, "infra --base empty -s dev", 1, "+ Namespace shop (added)", "The project does not exist at empty", "3 added")
		write(t, "infra/Pulumi.new.yaml", "config:\n  shop:password: hunter2\n")
		diff(t, "infra --base main --stack new", 1, "The stack is taken to be new", "3 added")
		diff(t, "infra --base main -c password=hunter2", 1, "stack new (in infra): 3 added") // the base would run too
		check(t, os.Rename("infra/Pulumi.new.yaml", "infra/Pulumi.local.yaml"))
		diff(t, "infra --base main --stack local", 0, "Git ignores Pulumi.local.yaml", "no changes")
		git(t, "rm", "--cached", "infra/Pulumi.dev.yaml")
		git(t, "commit", "--message=untrack")
		diff(t, "infra --base HEAD -c password=hunter2", 0, "no changes")
	})
	branch("the base lacks a file", func(t *testing.T) {
		git(t, "rm", "--cached", "infra/maps.json")
		git(t, "commit", "--message=untrack")
		got := diff(t, "infra --base HEAD", 2)
		got.expect(t, 2, "", "base: error: ")
		got.expect(t, 2, "", "name them with --share")
		diff(t, "infra --base HEAD --share infra/maps.json -s dev", 0, "no changes")
	})
	branch("code and secrets change, and the project moves", func(t *testing.T) {
		git(t, "mv", "infra", "deploy")
		edit("deploy/main.go", `"first"`, `"second"`)
		commitAll(t)
		edit("deploy/Pulumi.dev.yaml", "hunter2", "hunter3")
		diff(t, "deploy --base main -s dev", 1, `± ConfigMap web (replaced, deleting first)
    ! A change of data forces a replacement.
    ! data.password: the secret value changed
    - data.release: first
    + data.release: second
`, "the project was in the folder infra", "1 refused, 1 replaced, 1 unchanged.")
		diff(t, "./... --base main -s dev --format json", 1, `"dir": "deploy"`).expect(t, 1, `"unchanged": 1`, "")
	})
	branch("a project that moves loses a stack, or leaves the folder that is named", func(t *testing.T) {
		git(t, "mv", "infra", "deploy")
		diff(t, "infra/... --base main -s dev --fail-on delete", 1, "If it has moved to deploy, name that folder")
		git(t, "rm", "--force", "deploy/Pulumi.ci.yaml")
		diff(t, "./... --base main --fail-on delete", 1, "stack ci (in deploy): 2 removed", "stack dev (in deploy): no changes")
	})
	branch("mistakes", func(t *testing.T) {
		for args, want := range map[string]string{
			"infra": `"base" not set`, "infra --base nope": `no branch, tag or commit "nope"`, "nope --base main": "nope is not a folder",
			"infra --base main --format html": "text, markdown or json", "infra --base main --fail-on remove": "takes any of refused, delete",
			"infra --base main --ignore-field a[": "not the path of a field", "infra --base main --provider eu": "Its providers are: default", t.TempDir() + " --base main": "must be in a Git repository",
		} {
			diff(t, args, 2).expect(t, 2, "", want)
		}
	})
}
