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
		"- testdata/mistakes":             {1, "", "must be checked on its own"},
		"missing.yaml":                    {1, "", "missing.yaml does not exist"},
	} {
		t.Run(line, func(t *testing.T) {
			lazyk8s(t.Context(), warns, strings.Fields("check "+line)...).expect(t, want.code, want.stdout, want.stderr)
		})
	}
	lazyk8s(t.Context(), "", "check", "-").expect(t, 1, "", "there are no Kubernetes objects in standard input")
}
