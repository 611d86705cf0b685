// Command lazyk8s works with Pulumi Go programs for Kubernetes.
// Run "lazyk8s --help" for its subcommands.
//
// Results go to standard output and messages to standard error. The exit code
// is 0 on success, 1 on any failure, and 130 after an interrupt.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

const (
	exitFailure     = 1
	exitInterrupted = 130
)

func main() {
	// A signal cancels the context rather than ending the process, so that
	// commands can stop their children and undo partial writes.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// run executes a command line and returns its exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args when given nil
	root.SetIn(stdin)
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
	}
	root.PrintErrln("error:", err)
	if !errors.As(err, new(runError)) {
		root.PrintErrln(fmt.Sprintf("See '%s --help' for usage.", cmd.CommandPath()))
	}
	return exitFailure
}
