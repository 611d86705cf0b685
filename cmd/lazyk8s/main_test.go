package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type result struct {
	code           int
	stdout, stderr string
}

func lazyk8s(ctx context.Context, stdin string, args ...string) result {
	var stdout, stderr strings.Builder
	code := run(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return result{code, stdout.String(), stderr.String()}
}

// expect checks the exit code and a part of each stream. An empty stdout must be just that.
func (r result) expect(t *testing.T, code int, stdout, stderr string) {
	t.Helper()
	if r.code != code || !strings.Contains(r.stdout, stdout) || stdout == "" && r.stdout != "" || !strings.Contains(r.stderr, stderr) {
		t.Errorf("got exit code %d, want %d\nstdout, which should have %q:\n%s\nstderr, which should have %q:\n%s", r.code, code, stdout, r.stdout, stderr, r.stderr)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
}

func TestCommandLine(t *testing.T) {
	for line, want := range map[string]result{
		"":                    {0, "Available Commands", ""},
		"--help":              {0, "migrate", ""},
		"help gen":            {0, "Examples:", ""},
		"render -h":           {0, "--show-secrets", ""},
		"--version":           {0, "lazyk8s version", ""},
		"version":             {0, "lazyk8s version", ""},
		"completion bash":     {0, "__start_lazyk8s", ""},
		"__complete render -": {0, "--stack", ""},
		"rendr":               {1, "", "render"},
		"render --nope":       {1, "", "See 'lazyk8s render --help'"},
		"render a b":          {1, "", "at most 1"},
		"gen crd.yaml":        {1, "", `"out" not set`},
	} {
		t.Run(line, func(t *testing.T) {
			lazyk8s(t.Context(), "", strings.Fields(line)...).expect(t, want.code, want.stdout, want.stderr)
		})
	}
}
