// Package gocmd runs the go command.
package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/proctree"
)

// Go says where and how the go command runs. The zero value runs it as the user's shell would.
type Go struct {
	Dir string
	// Env is added to this process's environment, and overrides it.
	Env []string
}

// An Error is a go command that ran and failed.
type Error struct {
	Command, Dir string
	// Messages is what it printed, without the progress of its downloads.
	Messages []byte
}

func (e *Error) Error() string {
	where := ""
	if e.Dir != "" {
		where = " in " + e.Dir
	}
	return fmt.Sprintf("\"go %s\" failed%s:\n%s", e.Command, where, bytes.TrimSpace(e.Messages))
}

// Command returns the command, for a caller that must start it in its own way.
func (g Go) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = g.Dir
	cmd.Env = append(cmd.Environ(), g.Env...)
	return cmd
}

// Run sends the command's output to the writers. No compiler that it started outlives it.
func (g Go) Run(ctx context.Context, stdout, stderr io.Writer, args ...string) error {
	cmd := g.Command(args...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	return proctree.Run(ctx, cmd)
}

// Output returns the command's standard output, even if it fails with an [*Error].
func (g Go) Output(ctx context.Context, args ...string) ([]byte, error) {
	var output, messages bytes.Buffer
	err := g.Run(ctx, &output, &messages, args...)
	switch {
	case errors.As(err, new(*exec.ExitError)):
		name := args[0]
		if name == "mod" {
			name += " " + args[1]
		}
		err = &Error{name, g.Dir, WithoutDownloads(messages.Bytes())}
	case err != nil && ctx.Err() == nil:
		err = fmt.Errorf("running the go command: %w", err)
	}
	return output.Bytes(), err
}

// Settings returns the named values of "go env", or all of them.
func (g Go) Settings(ctx context.Context, names ...string) (settings map[string]string, err error) {
	text, err := g.Output(ctx, append([]string{"env", "-json"}, names...)...)
	if err != nil {
		return nil, err
	}
	return settings, json.Unmarshal(text, &settings)
}

// Workspace returns the go.work that the go command uses, or "".
func (g Go) Workspace(ctx context.Context) (string, error) {
	settings, err := g.Settings(ctx, "GOWORK")
	if settings["GOWORK"] == "off" {
		return "", nil
	}
	return settings["GOWORK"], err
}

// Within reports whether an import path is root, or below it.
func Within(path, root string) bool {
	rest, found := strings.CutPrefix(path, root)
	return found && (rest == "" || rest[0] == '/')
}

// WithoutDownloads drops the hundred or so lines that would hide the cause of a failed first build.
func WithoutDownloads(messages []byte) (kept []byte) {
	for line := range bytes.Lines(messages) {
		if !bytes.HasPrefix(line, []byte("go: downloading ")) && !bytes.HasPrefix(line, []byte("go: finding module ")) {
			kept = append(kept, line...)
		}
	}
	return kept
}
