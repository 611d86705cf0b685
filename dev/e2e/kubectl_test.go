package e2e

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

// A namespace reads and writes its objects with kubectl. Each test has its own.
type namespace string

func newNamespace(t *testing.T, name string) namespace {
	t.Helper()
	shell{}.run(t, "kubectl", "create", "namespace", name)
	return namespace(name)
}

func (n namespace) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	return shell{}.run(t, "kubectl", append([]string{"--namespace", string(n)}, args...)...)
}

// get fills a JSONPath template from an object, which is named as "kind/name".
func (n namespace) get(t *testing.T, object, template string) string {
	t.Helper()
	return n.kubectl(t, "get", object, "--output=jsonpath="+template)
}

func (n namespace) expect(t *testing.T, object, template, want string) {
	t.Helper()
	if got := n.get(t, object, template); got != want {
		t.Errorf("%s in %s: %s is %q, want %q", object, n, template, got, want)
	}
}

func (n namespace) expectSecret(t *testing.T, secret, key, want string) {
	t.Helper()
	n.expect(t, "secret/"+secret, "{.data."+key+"}", base64.StdEncoding.EncodeToString([]byte(want)))
}

// expectObjects checks which objects there are of some kinds, given with commas. Each is wanted as "Kind/name".
func (n namespace) expectObjects(t *testing.T, kinds string, want ...string) {
	t.Helper()
	got := strings.Fields(n.get(t, kinds, "{range .items[*]}{.kind}/{.metadata.name} {end}"))
	slices.Sort(got)
	if want = slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		t.Errorf("%s holds %v, want %v", n, got, want)
	}
}

// identities returns a text that changes when an object of some kinds is created, deleted or replaced.
func (n namespace) identities(t *testing.T, kinds string) string {
	t.Helper()
	list := n.get(t, kinds, `{range .items[*]}{.kind}/{.metadata.name} {.metadata.uid}{"\n"}{end}`)
	if list == "" {
		t.Fatalf("%s holds no %s", n, kinds)
	}
	return list
}

func (n namespace) expectIdentities(t *testing.T, kinds, want string) {
	t.Helper()
	if got := n.identities(t, kinds); got != want {
		t.Errorf("objects in %s were created, deleted or replaced\nbefore:\n%safter:\n%s", n, want, got)
	}
}
