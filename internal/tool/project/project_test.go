package project

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func project(t *testing.T, projectText, stackText string) string {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "Pulumi.yaml"), []byte(projectText), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, "Pulumi.dev.yaml"), []byte(stackText), 0o644))
	return dir
}

func TestSettingsAreLayered(t *testing.T) {
	dir := project(t, `
name: app
runtime: {name: go}
config:
  size: {type: integer, default: 1}
  colour: red
  token: {secret: true}
  kubernetes:namespace: {value: shop}
`, `
config:
  app:size: 2
  app:config:old: text
  app:hosts: [a, {port: 80}]
  app:password: {secure: AAAA}
  app:token: {secure: BBBB}
`)
	stack, err := Load(dir, Options{Stack: "acme/app/dev", Config: []string{"colour=blue", "token=hunter2"}})
	must(t, err)
	want := map[string]string{
		"app:size": "2", "app:colour": "blue", "app:old": "text", "app:hosts": `["a",{"port":80}]`,
		"app:password": sim.EncryptedStandIn(0), "app:token": "hunter2", "kubernetes:namespace": "shop",
	}
	if !maps.Equal(stack.Config, want) || stack.Organization != "acme" {
		t.Errorf("got %v in %q, want %v", stack.Config, stack.Organization, want)
	}
	if !slices.Equal(stack.SecretKeys, []string{"app:password", "app:token"}) || !slices.Equal(stack.SecretValues(), []string{"hunter2"}) {
		t.Errorf("the secret keys are %v", stack.SecretKeys)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	const valid = "name: app\nruntime: go\n"
	for want, c := range map[string]struct{ project, stack, name string }{
		"Pulumi.yaml: the project has no name": {"runtime: go", "", "dev"},
		"runtime is not go":                    {"name: app\nruntime: nodejs", "", "dev"},
		"main: absent is not a folder":         {valid + "main: absent", "", "dev"},
		"does not set: app:size":               {valid + "config: {size: {type: integer}}", "", "dev"},
		"Pulumi.dev.yaml: yaml: line 2":        {valid, "config:\n\ta: hunter2", "dev"},
		"line 1: cannot unmarshal !!str into":  {valid, "config: hunter2", "dev"},
		"cannot decode !!str as a !!int":       {valid, "config: {a: !!int hunter2}", "dev"},
		"unknown anchor referenced":            {valid, "config: {a: *hunter2}", "dev"},
		"invalid map key":                      {valid, "config: {a: {{hunter2}}}", "dev"},
		"may hold only letters":                {valid, "", `..\dev`},
	} {
		_, err := Load(project(t, c.project, c.stack), Options{Stack: c.name})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
