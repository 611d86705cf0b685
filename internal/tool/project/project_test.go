package project

import (
	"fmt"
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
		"app:password": sim.EncryptedStandIn("AAAA"), "app:token": "hunter2", "kubernetes:namespace": "shop",
	}
	if !maps.Equal(stack.Config, want) || stack.Organization != "acme" {
		t.Errorf("got %v in %q, want %v", stack.Config, stack.Organization, want)
	}
	if !slices.Equal(stack.SecretKeys, []string{"app:password", "app:token"}) || !slices.Equal(stack.Secrets, []string{"hunter2"}) {
		t.Errorf("the secret keys are %v", stack.SecretKeys)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	const valid = "name: app\nruntime: go\n"
	for want, c := range map[string]struct{ project, stack, name string }{
		"missing a 'name' attribute":                       {"runtime: go", "", "dev"},
		"runtime is not go":                                {"name: app\nruntime: nodejs", "", "dev"},
		"main: absent is not a folder":                     {valid + "main: absent", "", "dev"},
		"pass --config size=VALUE":                         {valid + "config: {size: {type: integer}}", "", "dev"},
		"Pulumi.dev.yaml: invalid YAML file: yaml: line 2": {valid, "config:\n\ta: hunter2", "dev"},
		"cannot unmarshal !!str into":                      {valid, "config: hunter2", "dev"},
		"cannot decode !!str as a !!int":                   {valid, "config: {a: !!int hunter2}", "dev"},
		"unknown anchor referenced":                        {valid, "config: {a: *hunter2}", "dev"},
		"invalid map key":                                  {valid, "config: {a: {{hunter2}}}", "dev"},
		"app:size must be of type integer":                 {valid + "config: {size: {type: integer}}", "config: {size: hunter2}", "dev"},
		"app:token is declared secret":                     {valid + "config: {token: {type: string, secret: true}}", "config: {token: hunter2}", "dev"},
		"may hold only letters":                            {valid, "", `..\dev`},
	} {
		_, err := Load(project(t, c.project, c.stack), Options{Stack: c.name})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPathsChangeStructuredValues(t *testing.T) {
	dir := project(t, "name: app\nruntime: go\nconfig: {db.port: 5432, tags: [a]}", "config: {db: {host: old, password: {secure: AAAA}}}")
	stack, err := Load(dir, Options{Path: true, Config: []string{"db.host=new", "db.password=hunter2", "tags[1]=b", `labels["a:b"]=true`, "aws:tags.team=x"}})
	must(t, err)
	want := map[string]string{
		"app:db": `{"host":"new","password":"hunter2","port":5432}`, "app:tags": `["a","b"]`, "app:labels": `{"a:b":true}`, "aws:tags": `{"team":"x"}`,
	}
	if !maps.Equal(stack.Config, want) || !slices.Equal(stack.SecretKeys, []string{"app:db"}) || !slices.Contains(stack.Secrets, "hunter2") {
		t.Errorf("got %v with the secret keys %v, want %v", stack.Config, stack.SecretKeys, want)
	}
	if _, err := Load(dir, Options{Path: true, Config: []string{"tags[7]=hunter2"}}); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("an index past the end gave %v", err)
	}
}

func TestPassphraseDecrypts(t *testing.T) {
	// Pulumi v3.277.0 wrote this file, except for its last line.
	dir := project(t, "name: app\nruntime: go", `
encryptionsalt: v1:7Yj5OgEziB8=:v1:JiikwgZd7/foLqsN:yCGPnO3wwo9FvbWYdIfOEqZcBoCxmQ==
config:
  app:password:
    secure: v1:h1M5fdMqacr0BdRB:3UpY9A7hQK7/etyPjgJP133tLYRXBR8=
  app:db:
    user: web
    key:
      secure: v1:fFY7NQvD+/0g9qye:fEw/HLfagR5nbG9qLfDLoY+m1Cp1hGI=
  app:torn: {secure: "v1:AAAA:AAAA"}
`)
	expect := func(cause string, encrypted ...string) *Stack {
		t.Helper()
		stack, err := Load(dir, Options{})
		if must(t, err); !slices.Equal(stack.Encrypted, encrypted) || len(stack.SecretKeys) != 3 || !strings.Contains(fmt.Sprint(stack.Warnings), cause) {
			t.Errorf("%v stay encrypted, with the warnings %q", stack.Encrypted, stack.Warnings)
		}
		return stack
	}

	t.Setenv("PULUMI_CONFIG_PASSPHRASE", "wrong")
	expect("the passphrase is wrong", "app:db", "app:password", "app:torn")
	must(t, os.Unsetenv("PULUMI_CONFIG_PASSPHRASE"))
	t.Setenv("PULUMI_CONFIG_PASSPHRASE_FILE", "")
	expect("PULUMI_CONFIG_PASSPHRASE is not set", "app:db", "app:password", "app:torn")

	file := filepath.Join(dir, "passphrase")
	must(t, os.WriteFile(file, []byte("open sesame\r\n"), 0o600))
	t.Setenv("PULUMI_CONFIG_PASSPHRASE_FILE", file)
	stack := expect("damaged", "app:torn")
	if stack.Config["app:password"] != "hunter2" || stack.Config["app:db"] != `{"key":"hunter3","user":"web"}` || !slices.Equal(stack.Secrets, []string{"hunter2", "hunter3"}) {
		t.Errorf("got %v", stack.Config)
	}
}

func TestASettingThatIsSecretElsewhereStaysSecret(t *testing.T) {
	opts := Options{Config: []string{"db.password=hunter2", "token=hunter3", "size=3"}, Path: true}
	opts.SecretNames = SecretNames(project(t, "name: a\nruntime: go\nconfig: {token: {secret: true}}", "config: {a:db: {password: {secure: AAAA}}}"), opts)
	if want := []string{"db.password", "token"}; !slices.Equal(opts.SecretNames, want) {
		t.Errorf("the secret names are %q, want %q", opts.SecretNames, want)
	}
	stack, err := Load(project(t, "name: b\nruntime: go", ""), opts)
	must(t, err)
	if !slices.Equal(stack.SecretKeys, []string{"b:db", "b:token"}) || !slices.Contains(stack.Secrets, "hunter2") || !slices.Contains(stack.Secrets, "hunter3") {
		t.Errorf("the secrets are %q, in %q", stack.Secrets, stack.SecretKeys)
	}
	if names := SecretNames(project(t, "name: a\nruntime: go", "config: ["), opts); len(names) != len(opts.Config) {
		t.Errorf("with a file that cannot be read, only %q are secret", names)
	}
}
