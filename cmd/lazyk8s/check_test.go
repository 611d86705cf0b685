//go:build heavy

package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckPointsAtGoManifestsAndTemplates(t *testing.T) {
	got := lazyk8s(t.Context(), "", "check", "testdata/mistakes")
	for _, want := range []string{
		"main.go:28: Pod web: metadata.labels: Invalid value: [secret]: a valid label",
		`main.go:36: Pod web: spec.containers[0].name: Invalid value: "Web"`,
		`settings.yaml:5: ConfigMap default/settings: date: there is no such field; did you mean "data"?`,
		filepath.Join("testdata", "mistakes", "limits.yaml") + ":14: ResourceQuota shop/limits: spec.hard[pods]: must be a quantity",
		"templates/service.yaml: Service default/cache: spec.ports[0].port: Invalid value: 0",
		"1 unknown value skipped",
	} {
		got.expect(t, 1, want, "the check found errors")
	}
	if strings.Contains(got.stdout+got.stderr, "hunter2") {
		t.Error("the secret is shown")
	}
}

func TestCheckPassesTheExamples(t *testing.T) {
	projects, _ := filepath.Glob("../../examples/*/Pulumi.yaml")
	if len(projects) == 0 {
		t.Fatal("there are no examples")
	}
	for _, project := range projects {
		lazyk8s(t.Context(), "", "check", filepath.Dir(project), "--config", "password=hunter2", "--strict").expect(t, 0, "0 errors, 0 warnings", "")
	}
}

func TestCheckExitCodes(t *testing.T) {
	const warns = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {memory: 2000m}}}"
	for line, want := range map[string]result{
		"-":                               {0, "[warning: memory-unit]", ""},
		"- --strict":                      {1, "[warning: memory-unit]", "--strict is set"},
		"- --strict --ignore memory-unit": {0, "0 warnings", ""},
		"- --format json":                 {0, `"rule": "memory-unit"`, ""},
		"- --format sarif":                {0, `"ruleId": "memory-unit"`, ""},
		"- --kube-version v1.30.2":        {0, "for Kubernetes 1.30", ""},
		"- --format xml":                  {1, "", "use text, json or sarif"},
		"- --feature-gates Nonsense=true": {1, "", "unrecognized feature gate: Nonsense"},
		"- --stack prod":                  {1, "", "--stack is for a Pulumi program"},
		"- testdata/mistakes":             {1, "", "in separate commands"},
		"missing.yaml":                    {1, "", "missing.yaml does not exist"},
	} {
		t.Run(line, func(t *testing.T) {
			lazyk8s(t.Context(), warns, strings.Fields("check "+line)...).expect(t, want.code, want.stdout, want.stderr)
		})
	}
	lazyk8s(t.Context(), "", "check", "-").expect(t, 1, "", "there are no Kubernetes objects in standard input")
}

func TestCheckOfAnObjectThatItCannotValidate(t *testing.T) {
	const custom = "{apiVersion: example.com/v1, kind: Toy, metadata: {name: a}}"
	for line, want := range map[string]result{
		"":                                      {0, "Checked 0 of 1 object", ""},
		"--strict":                              {1, "stdin:1: Toy a: it is not checked", "the check is incomplete"},
		"--strict --allow-unknown":              {1, "1 gap not allowed", ""},
		"--strict --ignore not-validated=Toy/a": {0, "not checked: 1 Toy", ""},
		"--format json":                         {0, `"kind": "not-validated"`, ""},
		"--format sarif":                        {0, `"level": "note"`, ""},
		"--format sarif --strict":               {1, `"ruleId": "not-validated"`, ""},
	} {
		t.Run(line, func(t *testing.T) {
			lazyk8s(t.Context(), custom, strings.Fields("check - "+line)...).expect(t, want.code, want.stdout, want.stderr)
		})
	}
}

func TestCheckKnowsHowPulumiDeploys(t *testing.T) {
	const clean = "0 errors, 0 warnings."
	for line, want := range map[string]result{
		"output":        {1, "env[0].value: it uses an output of ConfigMap site, which Pulumi deletes and creates again", "--strict"},
		"named-service": {1, "it uses an output of Service site", "--strict"},
		"autonamed":     {0, clean, ""},
		"constant":      {0, clean, ""},
		"output -c kubernetes:enableConfigMapMutable=true": {0, clean, ""},

		"wait":       {1, "but creates Deployment web only after the Service", "--strict"},
		"skip-await": {0, clean, ""},

		"repeated": {1, "server-side apply refuses that", "errors"},
		"repeated -c kubernetes:enableServerSideApply=false": {1, "0 errors, 1 warning", "--strict"},
		"list":                              {1, "the provider refuses a list as a resource", "errors"},
		"patch":                             {1, "metadata.name: the provider refuses a Patch with no name", "errors"},
		"dev -c kubernetes:strictMode=true": {1, "strictMode forbids the default provider", "errors"},
		`dev -c pulumi:disable-default-providers=["*"]`: {1, "disable-default-providers forbids", "errors"},

		"log":                       {1, "Pulumi.yaml: take care [warning: program]", "--strict"},
		"hook":                      {1, "ServiceAccount in twice/templates/second.yaml", "--strict"},
		"hook --ignore chart-hooks": {0, clean, ""},
		"twice-v4":                  {1, "", "second.yaml: ServiceAccount shop/runner is already defined at twice/templates/first.yaml"},
		"twice-v3":                  {1, "", "second.yaml: ServiceAccount default/runner is already defined at twice/templates/first.yaml"},

		"address":                              {1, "[gap: unknown-value]", "incomplete"},
		"address --strict=false":               {0, "1 unknown value skipped", ""},
		"apply --strict=false":                 {1, "[gap: missing-objects]", "incomplete"},
		"apply --strict=false --allow-unknown": {0, "[gap: missing-objects]", ""},
	} {
		t.Run(line, func(t *testing.T) {
			lazyk8s(t.Context(), "", strings.Fields("check testdata/team/web --strict -c case="+line)...).expect(t, want.code, want.stdout, want.stderr)
		})
	}
}

func TestCheckOfSeveralProjects(t *testing.T) {
	t.Chdir("testdata/team")
	all := lazyk8s(t.Context(), "", "check", "./...")
	for _, want := range []string{
		"db (prod)\n  Checked 1 object for Kubernetes 1.37: 0 errors",
		"web (broken)\n  error: the program failed",
		"web (dev)\n  Checked 1 object",
		"web (prod)\n  " + filepath.Join("web", "main.go") + ":",
		"\nChecked 3 objects in 4 stacks for Kubernetes 1.37: 2 errors, 0 warnings.\n",
	} {
		all.expect(t, 1, want, "web (broken): error: an unhandled error occurred")
	}
	for line, want := range map[string]result{
		"./... -s dev":                                   {0, "1 object in 1 stack", ""},
		"./... -s prod --format json":                    {1, "\"project\": \"db\",\n      \"stack\": \"prod\",\n      \"objects\": 1,\n      \"passed\": true", ""},
		"web -s dev -s prod -c case=prod --format sarif": {1, "In web (dev, prod).", ""},
		"web":           {0, "Checked 1 object", "only stack dev of web is checked, and not broken, prod"},
		"web -s prd":    {1, "", `did you mean "prod"?`},
		"--strict":      {1, "", "has projects below it: db, web"},
		"web/twice/...": {1, "", "matches no Pulumi Go project"},
	} {
		t.Run(line, func(t *testing.T) {
			lazyk8s(t.Context(), "", strings.Fields("check "+line)...).expect(t, want.code, want.stdout, want.stderr)
		})
	}
}
