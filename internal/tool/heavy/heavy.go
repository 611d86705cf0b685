// Package heavy builds and runs the programs of the nested module in heavy/.
//
// They hold Helm, Kustomize and Kubernetes' validators, which must stay out of users' modules.
// A program is built on first use into the user's cache folder. It runs as a child process that
// reads one JSON request from standard input and writes one JSON response to standard output.
package heavy

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/proctree"
)

// A Program is one of the programs under heavy/cmd.
type Program struct {
	// Name is the name of its folder, such as "charts".
	Name string
	// Dir is the user's project, and the program's working directory. Empty means the current directory.
	Dir string
	// Progress is told how the first build is going. It may be nil.
	Progress io.Writer
}

// An Executable is a [Program] that has been built.
type Executable struct {
	Program
	Path string
}

// Call builds the program if need be, and runs it once. To run it many times, call [Program.Build] first.
func (p Program) Call(ctx context.Context, request, response any) error {
	executable, err := p.Build(ctx)
	if err != nil {
		return err
	}
	return executable.Call(ctx, request, response)
}

// Call runs the program with the JSON form of request, and decodes its answer into response.
// If the program fails, the error holds what it wrote to standard error.
func (e Executable) Call(ctx context.Context, request, response any) error {
	input, err := json.Marshal(request)
	if err != nil {
		return fmt.Errorf("encoding the request for the %s program: %w", e.Name, err)
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(e.Path)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = e.Dir, bytes.NewReader(input), &stdout, &stderr
	if err := proctree.Run(ctx, cmd); err != nil {
		return failure("lazyk8s's "+e.Name+" program failed", err, stderr.Bytes())
	}
	if err := json.Unmarshal(stdout.Bytes(), response); err != nil {
		return fmt.Errorf("reading the answer of the %s program: %w", e.Name, err)
	}
	return nil
}

// failure describes a child process that failed, with its output if it had any.
func failure(what string, err error, output []byte) error {
	if output = bytes.TrimSpace(output); len(output) == 0 {
		return fmt.Errorf("%s: %w", what, err)
	}
	return fmt.Errorf("%s: %w\n%s", what, err, output)
}
