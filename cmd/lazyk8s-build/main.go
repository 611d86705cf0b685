// Command lazyk8s-build builds the Pulumi program in the current folder, as "lazyk8s build" does, and runs it.
//
// The script that "lazyk8s build --enable" writes compiles this command on a fresh machine, so it must import nothing large.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
)

const exitInterrupted = 130

func main() {
	if len(os.Args) > 1 {
		fmt.Fprintln(os.Stderr, `lazyk8s-build takes no arguments: it builds and runs the Pulumi program in this folder. See "lazyk8s build --help".`)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	program, err := build.Cached(ctx, build.Options{Dir: ".", Stderr: os.Stderr, NoProgress: true})
	if err == nil && ctx.Err() == nil {
		err = program.Exec()
	}
	if ctx.Err() != nil {
		os.Exit(exitInterrupted)
	}
	fmt.Fprintln(os.Stderr, "error:", err)
	os.Exit(1)
}
