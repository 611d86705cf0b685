//go:build !linux

package cluster

import "syscall"

// DieWithTests has no equivalent here. Ctrl-C still reaches the children, which share the tests' process group.
var DieWithTests *syscall.SysProcAttr
