//go:build unix

package build

import (
	"os"
	"syscall"
)

// Exec makes this process the program, so Pulumi's signals reach it and its exit code is Pulumi's to read.
// The system releases the program as it starts. Exec returns only if that fails.
func (p Program) Exec() error {
	defer p.Release()
	return &os.PathError{Op: "run", Path: p.Path, Err: syscall.Exec(p.Path, []string{p.Path}, os.Environ())}
}
