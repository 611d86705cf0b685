//go:build unix

package proctree_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/proctree"
)

func TestNoDescendantOutlivesTheCommand(t *testing.T) {
	for script, want := range map[string]error{"sleep 600 & echo started": nil, "sleep 600 & echo started; wait": context.Canceled} {
		// The pipe ends only when every process that inherited it has.
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("sh", "-c", script)
		cmd.Stdout = writer
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- errors.Join(proctree.Run(ctx, cmd), writer.Close()) }()

		if !bufio.NewScanner(reader).Scan() {
			t.Fatalf("%q did not start", script)
		}
		if want != nil {
			cancel()
		}
		if err := <-ended; !errors.Is(err, want) {
			t.Errorf("%q gave %v, want %v", script, err, want)
		}
		cancel()
		deadlineErr := reader.SetReadDeadline(time.Now().Add(time.Minute))
		if _, err := io.ReadAll(reader); errors.Join(deadlineErr, err, reader.Close()) != nil {
			t.Errorf("%q left a process running: %v", script, err)
		}
	}
}
