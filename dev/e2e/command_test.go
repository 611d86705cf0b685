package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lazyk8s/lazyk8s/dev/cluster"
)

// A shell runs commands in a folder, with additions to the environment.
type shell struct {
	dir string
	env []string
}

// try returns a command's standard output. Its error holds all that the command printed.
func (s shell) try(t *testing.T, name string, args ...string) (string, error) {
	ctx := t.Context()
	if deadline, ok := t.Deadline(); ok {
		// Give up before "go test" does, while the output can be shown and the clean-up can run.
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-time.Minute))
		defer cancel()
	}
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = s.dir, &stdout, &stderr, cluster.DieWithTests
	cmd.Env = append(cmd.Environ(), s.env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 20 * time.Second

	line, start := filepath.Base(name)+" "+strings.Join(args, " "), time.Now()
	err := cmd.Run()
	if took := time.Since(start); took > time.Second {
		t.Logf("%5.1fs %s", took.Seconds(), line)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", line, err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

// run is try for a command that must succeed.
func (s shell) run(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := s.try(t, name, args...)
	check(t, err)
	return out
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return data
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, data, 0o644))
}

// copyInto copies the contents of each folder into dir.
func copyInto(t *testing.T, dir string, folders ...string) {
	t.Helper()
	for _, folder := range folders {
		check(t, os.CopyFS(dir, os.DirFS(folder)))
	}
}
