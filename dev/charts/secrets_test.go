package charts

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// TestNoOutputDependsOnASecret runs every command twice, with different secrets of one shape.
func TestNoOutputDependsOnASecret(t *testing.T) {
	random := rand.New(rand.NewPCG(18, 2))
	steps := []string{"b64enc", "b32enc", "sha256sum", "toJson", "indent 2", `cat "bob"`, "quote", "urlquery", "upper"}
	chains := make([][]string, 20)
	template := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }}}\ndata:\n  level: {{ .Values.level }}\n"
	for i := range chains {
		for range i % 5 {
			chains[i] = append(chains[i], steps[random.IntN(len(steps))])
		}
		template += fmt.Sprintf("  c%d: {{ %s | toJson }}\n", i, strings.Join(append([]string{".Values.secret"}, chains[i]...), " | "))
	}
	dir := userModule(t, files{
		"main.go":              readText(t, "testdata/secrets/main.go"),
		"Pulumi.yaml":          "{name: shop, runtime: go, config: {password: {secret: true}, login: {secret: true}}}",
		"app/Chart.yaml":       "{apiVersion: v2, name: app, version: 1.0.0}",
		"app/templates/a.yaml": template,
		"app/templates/b.yaml": "{apiVersion: v1, kind: ServiceAccount, metadata: {name: {{ .Release.Name }}-{{ sha1sum .Values.secret }}}, typo: true}",
	})
	configure := func(level string) {
		secret := func() string {
			return strings.Map(func(r rune) rune {
				if r == 'x' {
					return 'g' + random.Int32N(20)
				}
				return r
			}, "xxxxxxxx&xxxxxx\"xxxx/xxxx+x xxxx\nxxxxxx@<xxxx>")
		}
		login := toJSON(t, map[string]any{"password": secret(), "pin": 1e8 + random.IntN(9e8)})
		config := map[string]any{"level": level, "chains": chains, "password": secret(), "literal": secret(), "login": string(login)}
		check(t, os.WriteFile(filepath.Join(dir, "Pulumi.dev.yaml"), toJSON(t, map[string]any{"config": config}), 0o600))
		check(t, os.WriteFile(filepath.Join(dir, "values.yaml"), fmt.Appendf(nil, "stacks: {vault: {token: !secret %q}}", secret()), 0o600))
	}
	command, err := buildCommand()
	check(t, err)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	configure("info")
	for _, line := range []string{"init", "add --all", "-c user.name=test -c user.email=test@example.com commit --message=base"} {
		_, err := run(dir, "git", strings.Fields(line)...)
		check(t, err)
	}

	progress := regexp.MustCompile(`(?m)^(base: )?(compiling|building|built|go:) .*\n`)
	output := func(line string) string {
		cmd := exec.Command(command, append(strings.Fields(line), "--values=values.yaml")...)
		cmd.Dir = dir
		text, _ := cmd.CombinedOutput() // the exit code is compared too
		written, _ := filepath.Glob(filepath.Join(dir, "out", "*"))
		for _, file := range written {
			text = append(text, readText(t, file)...)
		}
		check(t, os.RemoveAll(filepath.Join(dir, "out")))
		return fmt.Sprint(progress.ReplaceAllString(string(text), ""), cmd.ProcessState)
	}
	for _, c := range []struct {
		line, shown string
		times       int
	}{
		{"render", "level: debug", 11},
		{"render --out=out", "level: debug", 11},
		{"check", "imagePullPolicy", 60},
		{"check --format=json", "imagePullPolicy", 60},
		{"check --format=sarif", "imagePullPolicy", 60},
		{"diff --base=HEAD", "level: debug", 8},
		{"diff --base=HEAD --format=markdown", "level: debug", 8},
		{"diff --base=HEAD --format=json", "debug", 8},
	} {
		configure("debug")
		first := output(c.line)
		configure("debug")
		if second := output(c.line); first != second {
			t.Errorf("%s prints what follows from a secret:\n%.3000s", c.line, udiff.Unified("first", "second", first, second))
		}
		if got := strings.Count(first, c.shown); got < c.times {
			t.Errorf("%s shows %q %d times, want at least %d:\n%.3000s", c.line, c.shown, got, c.times, first)
		}
	}
}
