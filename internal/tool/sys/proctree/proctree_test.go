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

	"golang.org/x/sys/unix"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/proctree"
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

// A process of our session that read from the terminal, as git does for a password, would be stopped and never end.
func TestCommandHasNoTerminal(t *testing.T) {
	cmd := exec.Command(os.Args[0], "-test.run=^TestCommandHasNoTerminal$")
	cmd.Env = append(cmd.Environ(), "IS_CHILD=1")
	if os.Getenv("IS_CHILD") == "" {
		if err := proctree.Run(t.Context(), cmd); err != nil {
			t.Errorf("the command does not lead a session: %v", err)
		}
	} else if session, err := unix.Getsid(0); err != nil || session != os.Getpid() {
		t.Fail()
	}
}
