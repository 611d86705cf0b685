// Command lazyk8s works with Pulumi Go programs for Kubernetes.
// Run "lazyk8s --help" for its subcommands and exit codes.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
)

const (
	exitFailure     = 1
	exitInterrupted = 130
	// A command that compares exits as diff(1) does.
	exitDiffers, exitComparisonFailure = 1, 2
)

// comparesAnnotation marks a command that returns errDiffers, so that its failures get another exit code.
const comparesAnnotation = "compares"

// errDiffers is the result of a comparison that has printed its differences.
var errDiffers = errors.New("there are differences")

func main() {
	// A signal cancels the context rather than ending the process, so that
	// commands can stop their children and undo partial writes.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// run executes a command line and returns its exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args when given nil
	root.SetIn(interruptibleReader{ctx, stdin})
	root.SetOut(stdout)
	root.SetErr(stderr)
	markRunErrors(root)

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		root.PrintErrln("interrupted")
		return exitInterrupted
	case errors.Is(err, errDiffers):
		return exitDiffers
	}
	if code := exitCode(0); errors.As(err, &code) {
		return int(code)
	}
	root.PrintErrln("error:", err)
	if !errors.As(err, new(runError)) {
		root.PrintErrf("See '%s --help' for usage.\n", cmd.CommandPath())
	}
	if _, compares := cmd.Annotations[comparesAnnotation]; compares {
		return exitComparisonFailure
	}
	return exitFailure
}

// An interruptibleReader stops waiting for input, such as a terminal's, when its context is done.
type interruptibleReader struct {
	ctx context.Context
	r   io.Reader
}

func (r interruptibleReader) Read(p []byte) (int, error) {
	var n int
	done := make(chan error, 1)
	buffer := make([]byte, len(p)) // an abandoned read must not write to p
	go func() {
		var err error
		n, err = r.r.Read(buffer)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(p, buffer[:n]), err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}
