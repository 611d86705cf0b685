package build

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// Exec hands this process over to the program, so that Pulumi's signals reach it and its exit code is Pulumi's to read.
// It returns only if the program does not start.
func (p Program) Exec() error {
	if !p.isTemporary {
		// The system releases the program as it starts. Windows cannot replace a process.
		if err := syscall.Exec(p.Path, []string{p.Path}, os.Environ()); !errors.Is(err, errors.ErrUnsupported) {
			p.Release()
			return &os.PathError{Op: "run", Path: p.Path, Err: err}
		}
	}
	cmd := exec.Command(p.Path)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := cmd.Start()
	if err != nil || !p.isTemporary {
		p.Release()
	}
	if err != nil {
		return err
	}
	go func() {
		for received := range signals {
			_ = cmd.Process.Signal(received) // it may have ended
		}
	}()
	if err = cmd.Wait(); p.isTemporary {
		p.Release()
	}
	if err == nil || errors.As(err, new(*exec.ExitError)) {
		os.Exit(cmd.ProcessState.ExitCode())
	}
	return err
}
