package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"gopkg.in/yaml.v3"
)

func workflowFile() string {
	return filepath.Join(checkout, "examples", "github-actions", "lazyk8s.yml")
}

func TestWorkflowPassesActionlint(t *testing.T) {
	t.Parallel()
	shell{dir: t.TempDir()}.run(t, "actionlint", workflowFile())
}

// runWorkflow takes a pull request through two pushes, in a repository whose module is in a subfolder.
func runWorkflow(t *testing.T, r release) {
	team := newStranger(t)
	team.env = append(team.env, r.gitRoute()...)
	git := func(args ...string) {
		team.run(t, "git", append([]string{"-c", "user.name=e2e", "-c", "user.email=e2e@example.com"}, args...)...)
	}
	commit := func(name, text string) {
		writeFile(t, filepath.Join(team.dir, name), []byte(text))
		git("add", "--all")
		git("commit", "--message", name)
	}
	git("init", "--initial-branch=main")
	team.run(t, "go", "run", lazyModule+"/cmd/lazyk8s@"+r.version, "init", "deploy/web")
	commit("deploy/web/Pulumi.prod.yaml", "config: {web:replicas: 5}\n")
	git("switch", "--create", "change")
	commit("deploy/web/Pulumi.prod.yaml", "config: {web:replicas: 0}\n")
	git("switch", "main")
	commit("deploy/web/Pulumi.dev.yaml", "config: {web:replicas: 77}\n") // not a change of the pull request's
	git("switch", "change")

	hub := newGitHub(t)
	failed, _ := hub.push(t, team.dir, r)
	if comment := hub.ownComment(t); failed != nil || !strings.Contains(comment, "spec.replicas: 0") || strings.Contains(comment, "replicas: 77") {
		t.Errorf("the steps %q failed, and the comment is:\n%s", failed, comment)
	}

	commit("deploy/web/Pulumi.prod.yaml", "config: {web:replicas: -1}\n")
	failed, files := hub.push(t, team.dir, r)
	if comment := hub.ownComment(t); !slices.Equal(failed, []string{"Check"}) || !strings.Contains(comment, "spec.replicas: -1") {
		t.Errorf("the steps %q failed, and the comment is:\n%s", failed, comment)
	}
	if report := readFile(t, files, "check.sarif"); !json.Valid(report) || !strings.Contains(string(report), `"deploy/web/main.go"`) {
		t.Errorf("the report names no file of the repository:\n%s", report)
	}

	commit("deploy/web/broken.go", "package main\n\nvar _ = missing\n")
	failed, _ = hub.push(t, team.dir, r)
	if comment := hub.ownComment(t); len(failed) != 3 || !strings.Contains(comment, "comparison failed") || strings.Contains(comment, "replicas") {
		t.Errorf("the steps %q failed, and the comment is:\n%s", failed, comment)
	}
}

// A gitHub runs the workflow's shell steps, and serves the comments of pull request 7 to the gh command.
type gitHub struct {
	// config is gh's folder of settings, which send all its requests to this server.
	config string

	mu       sync.Mutex
	comments []comment
}

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Type string `json:"type"`
	} `json:"user"`
}

const othersComments = 2

func newGitHub(t *testing.T) *gitHub {
	hub := &gitHub{config: t.TempDir()}
	add := func(author, body string) {
		c := comment{ID: len(hub.comments), Body: body}
		c.User.Type = author
		hub.comments = append(hub.comments, c)
	}
	add("User", "<!-- lazyk8s -->\nA quotation")
	add("Bot", "Another workflow's report")

	mux := http.NewServeMux()
	handle := func(pattern string, change func(r *http.Request, body string)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			hub.mu.Lock()
			defer hub.mu.Unlock()
			var sent comment
			if json.NewDecoder(r.Body).Decode(&sent) == nil {
				change(r, sent.Body)
			}
			w.Header().Set("Content-Type", "application/json")
			if err := json.NewEncoder(w).Encode(hub.comments); err != nil {
				t.Error(err)
			}
		})
	}
	handle("/repos/acme/shop/issues/7/comments", func(_ *http.Request, body string) { add("Bot", body) })
	handle("PATCH /repos/acme/shop/issues/comments/{id}", func(r *http.Request, body string) {
		if id, err := strconv.Atoi(r.PathValue("id")); err == nil && id >= othersComments {
			hub.comments[id].Body = body
		} else {
			t.Errorf("the workflow edited %s", r.URL)
		}
	})

	socket := filepath.Join(scratch, "github")
	listener, err := net.Listen("unix", socket)
	check(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: mux}}
	server.Start()
	t.Cleanup(server.Close)
	writeFile(t, filepath.Join(hub.config, "config.yml"), fmt.Appendf(nil, "version: 1\nhttp_unix_socket: %q\n", socket))
	return hub
}

func (hub *gitHub) ownComment(t *testing.T) string {
	t.Helper()
	hub.mu.Lock()
	defer hub.mu.Unlock()
	if len(hub.comments) != othersComments+1 {
		t.Fatalf("the workflow should have one comment, but the pull request has %+v", hub.comments)
	}
	return hub.comments[othersComments].Body
}

// push runs every shell step on a new machine, and returns the names of those that failed, and the machine's temporary folder.
func (hub *gitHub) push(t *testing.T, origin string, r release) (failed []string, temp string) {
	t.Helper()
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	check(t, yaml.Unmarshal(readFile(t, workflowFile()), &workflow))

	runner, temp := newStranger(t), t.TempDir()
	runner.run(t, "git", "clone", "--depth=1", "--single-branch", "--branch=change", "file://"+origin, ".")
	runner.run(t, "git", "switch", "--detach")
	runner.env = append(runner.env, "LAZYK8S_URL=file://"+r.repository, "LAZYK8S_VERSION="+r.version,
		"RUNNER_TEMP="+temp, "GITHUB_BASE_REF=main", "GITHUB_REPOSITORY=acme/shop", "NUMBER=7",
		"GH_CONFIG_DIR="+hub.config, "GH_HOST=github.localhost", "GH_TOKEN=e2e", "GH_NO_UPDATE_NOTIFIER=1", "DO_NOT_TRACK=1")
	for _, name := range []string{"GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"} {
		writeFile(t, filepath.Join(temp, name), nil)
		runner.env = append(runner.env, name+"="+filepath.Join(temp, name))
	}
	for _, step := range workflow.Jobs["review"].Steps {
		if step.Run == "" {
			continue
		}
		path := append(strings.Fields(string(readFile(t, temp, "GITHUB_PATH"))), os.Getenv("PATH"))
		env := slices.Concat(runner.env, strings.Fields(string(readFile(t, temp, "GITHUB_ENV"))), []string{"PATH=" + strings.Join(path, ":")})
		script := filepath.Join(temp, step.Name)
		writeFile(t, script, []byte(step.Run))
		if _, err := (shell{runner.dir, env}).try(t, "bash", "--noprofile", "--norc", "-eo", "pipefail", script); err != nil {
			t.Log(err)
			failed = append(failed, step.Name)
		}
	}
	return failed, temp
}
