//go:build !linux

package e2e

import "syscall"

// dieWithTests has no equivalent here. Ctrl-C still reaches the children, which share the tests' process group.
var dieWithTests *syscall.SysProcAttr
