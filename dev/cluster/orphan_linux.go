package cluster

import "syscall"

// DieWithTests ends a child even when the tests are killed or time out, and so run no deferred call.
var DieWithTests = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
