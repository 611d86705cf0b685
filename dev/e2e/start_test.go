package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// newStranger returns the shell of a user with an empty home folder, apart from the caches of Go and lazyk8s.
func newStranger(t *testing.T) shell {
	t.Helper()
	home := t.TempDir()
	userCache, err := os.UserCacheDir()
	check(t, err)
	// The go command would otherwise write counters to the home folder, from a process that outlives it.
	writeFile(t, filepath.Join(home, ".config", "go", "telemetry", "mode"), []byte("off"))
	env := []string{
		"HOME=" + home, "XDG_CONFIG_HOME=" + filepath.Join(home, ".config"), "XDG_CACHE_HOME=" + userCache,
		"GIT_CONFIG_GLOBAL=" + filepath.Join(home, ".gitconfig"), "GOPATH=" + filepath.Join(home, "go"), "GOBIN=",
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		env = append(env, name+"="+goEnv(t, name))
	}
	return shell{dir: t.TempDir(), env: env}
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// followFirstSteps runs the commands of docs/getting-started.md in one shell. Only the repository's path differs.
func followFirstSteps(t *testing.T, r release) {
	var script string
	for _, block := range shellBlock.FindAllStringSubmatch(string(readFile(t, checkout, "docs", "getting-started.md")), -1) {
		script += strings.ReplaceAll(block[1], "/srv/git/lazyk8s", r.repository)
	}
	user := newStranger(t)
	user.env = append(user.env, "PULUMI_SKIP_CONFIRMATIONS=true") // the reader answers "yes"

	const ns = namespace("default")
	var output string
	done := make(chan error, 1)
	go func() {
		var err error
		output, err = user.try(t, "sh", "-ec", "exec 2>&1\n"+script)
		done <- err
	}()
	name := ns.rollOut(t, "web-", done)
	check(t, <-done)

	ns.expect(t, "deployment/"+name, "{.spec.replicas}", "1")
	for _, want := range []string{"commit " + r.commit + "\n", "ok  \texample.com/infra", "kind: Deployment\n", `name: "` + name + `"`, "replicas: 1 => 3"} {
		if !strings.Contains(output, want) {
			t.Errorf("the commands did not print %q:\n%s", want, output)
		}
	}
	expectSlim(t, output)
	expectLightModule(t, shell{filepath.Join(user.dir, "infra"), user.env})
}

// rollOut stands in for the controllers, which this server lacks. It waits for a Deployment whose name has the prefix,
// since other tests use the namespace too, and returns that name.
func (n namespace) rollOut(t *testing.T, prefix string, ended <-chan error) string {
	t.Helper()
	type item struct {
		Metadata struct{ Name, UID string }
		Spec     struct{ Selector, Template json.RawMessage }
	}
	var list struct{ Items []item }
	for len(list.Items) == 0 {
		select {
		case err := <-ended:
			t.Fatalf("nothing was deployed: %v", err)
		case <-time.After(2 * time.Second):
			check(t, json.Unmarshal([]byte(n.kubectl(t, "get", "deployments", "--output=json")), &list))
			list.Items = slices.DeleteFunc(list.Items, func(d item) bool { return !strings.HasPrefix(d.Metadata.Name, prefix) })
		}
	}
	deployment := list.Items[0]
	name, file := deployment.Metadata.Name, filepath.Join(t.TempDir(), "replicaset.json")
	writeFile(t, file, fmt.Appendf(nil, `{"apiVersion": "apps/v1", "kind": "ReplicaSet", "spec": {"selector": %s, "template": %s},
		"metadata": {"name": %q, "ownerReferences": [{"apiVersion": "apps/v1", "kind": "Deployment", "name": %[3]q, "uid": %q}]}}`,
		deployment.Spec.Selector, deployment.Spec.Template, name, deployment.Metadata.UID))
	n.kubectl(t, "create", "--filename", file)
	for _, object := range []string{"replicaset/" + name, "deployment/" + name} {
		n.kubectl(t, "annotate", object, "deployment.kubernetes.io/revision=1")
		n.kubectl(t, "patch", object, "--subresource=status", "--type=merge", "--patch",
			`{"status": {"observedGeneration": `+n.get(t, object, "{.metadata.generation}")+
				`, "replicas": 1, "readyReplicas": 1, "conditions": [{"type": "Available", "status": "True"}]}}`)
	}
	return name
}
