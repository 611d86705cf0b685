package answers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

type m = map[string]any

func load(t *testing.T, texts ...string) (*Set, error) {
	var paths []string
	for _, text := range texts {
		paths = append(paths, filepath.Join(t.TempDir(), "values"))
		if err := os.WriteFile(paths[len(paths)-1], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(paths, &project.Stack{Project: "app", Name: "dev"})
}

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func reference(name string) *engine.Resource {
	return &engine.Resource{URN: "ref", Type: engine.StackReferenceType, Name: "ref", ID: name}
}

func TestShortForm(t *testing.T) {
	s, err := load(t, `
stacks:
  acme/network/prod: {vpc: old}
  staging: {day: 2026-01-02, 80: web, pin: !secret 0123}
resources:
  - {type: "aws:rds:Instance", name: db, outputs: {port: 5432}}
  - {type: "aws:rds:Instance", name: typo}
functions:
  - {token: "aws:index:getAmi", result: {id: any}}
  - {token: "aws:index:getAmi", args: {filter: {os: arm}}, result: {id: arm}}
`, "stacks: {acme/network/prod: {vpc: new}}", "# empty")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, s.Outputs(reference("acme/network/prod"))["outputs"], "map[vpc:new]")
	expect(t, s.Outputs(reference("other/network/prod")), "map[]")
	expect(t, s.Outputs(reference("acme/staging"))["outputs"], "map[80:web day:2026-01-02 pin:{0123}]")
	expect(t, s.Outputs(&engine.Resource{URN: "urn", Type: "aws:rds:Instance", Name: "db"}), "map[port:5432]")
	for os, want := range map[string]string{"arm": "arm", "x86": "any"} {
		result, _ := s.Result(engine.Call{Token: "aws:index:getAmi", Args: m{"filter": m{"os": os, "more": true}}})
		expect(t, result["id"], want)
	}
	if warnings := s.Warnings(); len(warnings) != 2 || !strings.Contains(warnings[1], `:7: resource aws:rds:Instance "typo" was not used`) {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestExport(t *testing.T) {
	const secret = `"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270"`
	const text = `{"version": 3, "deployment": {"resources": [
	{"urn": "urn:pulumi:STACK::app::pulumi:pulumi:Stack::app-STACK", "outputs": {
		"plain": 1, "shown": {` + secret + `, "plaintext": "{\"a\":\"b\"}"}, "locked": {` + secret + `, "ciphertext": "v1:x:y"}}},
	{"urn": "urn:pulumi:STACK::app::aws:rds:Instance::db", "custom": true, "id": "db-STACK", "inputs": {"size": "s"}, "outputs": {"size": "s", "host": "\ud83d\ude00"}},
	{"urn": "urn:pulumi:STACK::app::aws:rds:Instance::db", "custom": true, "id": "replaced", "delete": true},
	{"urn": "urn:pulumi:STACK::app::kubernetes:yaml/v2:ConfigGroup::group", "outputs": {"resources": []}},
	{"urn": "urn:pulumi:STACK::app::kubernetes:core/v1:Service::web", "custom": true, "outputs": {"status": {}}}]}}`
	s, err := load(t, strings.ReplaceAll(text, "STACK", "dev"), "\ufeff"+strings.NewReplacer("STACK", "prod", `\ud83d\ude00`, "").Replace(text))
	if err != nil {
		t.Fatal(err)
	}
	const urn = "urn:pulumi:dev::app::"
	expect(t, s.Outputs(reference("acme/app/prod"))["outputs"], "map[plain:1 shown:{map[a:b]}]")
	expect(t, s.Outputs(&engine.Resource{URN: urn + "aws:rds:Instance::db", Type: "t", Inputs: m{"size": "xl"}}), "map[host:😀 id:db-dev]")
	expect(t, s.Outputs(&engine.Resource{URN: urn + "kubernetes:yaml/v2:ConfigGroup::group", Type: "t"}) == nil, "true")
	expect(t, s.Deployed, "map["+urn+"kubernetes:core/v1:Service::web:map[status:map[]]]")
	if warnings := s.Warnings(); len(warnings) != 2 || !strings.Contains(warnings[0], "cannot decrypt") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	bomb := "stacks: {a: {v0: &v0 [hunter2, x]"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf(", v%d: &v%[1]d [*v%d, *v%[2]d]", i, i-1)
	}
	for text, want := range map[string]string{
		"":                         "is empty",
		"stack: {}":                `line 1: the key "stack" is not one of`,
		"hunter2":                  "line 1: cannot unmarshal !!str into a map or list",
		"stacks: {a: hunter2}":     "line 1: this must be a map",
		"resources: {a: b}":        "line 1: cannot unmarshal !!map into a map or list",
		"resources:\n- {name: db}": "line 2: this entry needs a type",
		"functions: [{token: a, result: hunter2}]":     "result must be a map",
		"functions: [{token: a, results: {}}]":         `"results" is not one of`,
		"cluster: [{kind: Service}]":                   "needs an apiVersion",
		"stacks: {a: {b: !hunter2 c}}":                 "the only tag allowed is !secret",
		"stacks: {a: {b: .nan}}":                       "no JSON form",
		"stacks: {a: {b: 1, b: 2}}":                    "already defined",
		`{"deployment": {"resources": [{"id": "a"}]}}`: "no valid URN",
		bomb + "}}": "excessive aliasing",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40s gave %v, want %q", text, err, want)
		}
	}
}
