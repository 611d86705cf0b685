package build

import (
	"errors"
	"os"
	"os/exec"
)

// Exec runs the program, and ends this process with its exit code. It returns only if the program does not start.
func (p Program) Exec() error {
	cmd := exec.Command(p.Path)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Start()
	p.Release()
	if err != nil {
		return err
	}
	if err := cmd.Wait(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}
