//go:build unix

package proctree

import (
	"errors"
	"os/exec"
	"syscall"
)

// A tree is a process group.
type tree int

func start(cmd *exec.Cmd) (tree, error) {
	// In a group of our own session, a process that asks the terminal for a password would be stopped for good.
	// In a new session it finds no terminal, and says so.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return tree(cmd.Process.Pid), nil
}

func (t tree) kill() error {
	err := syscall.Kill(-int(t), syscall.SIGKILL)
	// The group may be gone. macOS says EPERM when only zombies are left.
	if errors.Is(err, syscall.ESRCH) || errors.Is(err, syscall.EPERM) {
		return nil
	}
	return err
}
