// Package proctree runs a command so that none of its descendants outlives it.
//
// [exec.CommandContext] kills only the process that it started, which would
// leave the compilers and the linker of a cancelled "go build" running.
package proctree

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// outputDelay is how long a descendant may hold the command's output open after the command has exited.
const outputDelay = 2 * time.Second

// Run starts cmd and waits for it. When it exits or ctx is done, every process that it started is killed.
// On Unix, a process that leaves its process group escapes.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	cmd.WaitDelay = outputDelay
	tree, err := start(cmd)
	if err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()

	select {
	case err := <-exited:
		if errors.Is(err, exec.ErrWaitDelay) {
			err = nil // the command itself succeeded
		}
		return errors.Join(err, tree.kill())
	case <-ctx.Done():
		if err := tree.kill(); err != nil {
			return errors.Join(ctx.Err(), err)
		}
		<-exited
		return ctx.Err()
	}
}
