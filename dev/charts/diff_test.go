package charts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDiffOfAChart(t *testing.T) {
	const stack = "config: {component: %s, chart: ./app, password: hunter2, values: {size: 1}}"
	dir := userModule(t, files{
		"main.go":        readText(t, "testdata/program/main.go"),
		"Pulumi.yaml":    "{name: shop, runtime: go, config: {password: {secret: true}}}",
		"app/Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}",
		"app/templates/a.yaml": `
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {size: "{{ .Values.size }}", level: info, sum: {{ sha1sum .Values.password | quote }}}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}
---
{apiVersion: example.com/v1, kind: Zone, metadata: {name: east}}`,
	})
	command, err := buildCommand()
	check(t, err)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	git := func(args ...string) string {
		out, err := run(dir, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		check(t, err)
		return string(out)
	}
	commit := func(component string) {
		git("checkout", ".")
		check(t, os.WriteFile(filepath.Join(dir, "Pulumi.dev.yaml"), fmt.Appendf(nil, stack, component), 0o600))
		git("add", "--all")
		git("commit", "--allow-empty", "--message="+component)
	}
	edit := func(name, old, replacement string) {
		path := filepath.Join(dir, name)
		check(t, os.WriteFile(path, []byte(strings.Replace(readText(t, path), old, replacement, 1)), 0o600))
	}
	expect := func(want string, flags ...string) string {
		t.Helper()
		before := git("status", "--porcelain", "--ignored")
		report, err := run(dir, command, append([]string{"diff", "--base=HEAD", "--exit-code=false"}, flags...)...)
		if check(t, err); !strings.Contains(string(report), want) || git("status", "--porcelain", "--ignored") != before {
			t.Errorf("the working tree changed, or the report lacks\n%s\nIt is\n%s", want, report)
		}
		return string(report)
	}
	git("init")
	git("add", "--all")

	for _, component := range []string{"v3", "v4", "release"} {
		commit(component)
		expect("no changes, 3 unchanged.")
		edit("app/templates/a.yaml", "info", "debug")
		edit("Pulumi.dev.yaml", "hunter2, values: {size: 1}", "hunter3, values: {size: 2}")
		expect(`
    - data.level: info
    + data.level: debug
    - data.size: "1"
    + data.size: "2"
    ! data.sum: the secret value changed
`)
	}
	expect("no changes, 3 unchanged (1 but for ignored fields).", "--ignore-field=data")
	git("checkout", "Pulumi.dev.yaml")
	expect("Pulumi does not upgrade a Release until its version, values or other inputs change")
	edit("Pulumi.dev.yaml", "release", "v4")
	if report := expect("No alias can move an object out of a Release."); strings.Contains(report, "pulumi.Alias") {
		t.Errorf("an alias is advised:\n%s", report)
	}

	commit("v3")
	edit("Pulumi.dev.yaml", "v3", "v4")
	// Without its CRD nothing says whether a Zone has a namespace, and the provider's two charts guess differently.
	expect("- Zone shop/east (removed)")
	expect("2 refused, 1 removed, 1 added, 0 unchanged.")

	check(t, os.WriteFile(filepath.Join(dir, "app/templates/crd.yaml"), []byte(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: zones.example.com}
spec: {group: example.com, scope: Namespaced, names: {kind: Zone, plural: zones}, versions: [{name: v1, served: true, storage: true}]}`), 0o600))
	commit("v3")
	edit("Pulumi.dev.yaml", "v3", "v4")
	expect("4 refused")
	edit("Pulumi.dev.yaml", "v4", "moved")
	expect("no changes, 4 unchanged.")
}
