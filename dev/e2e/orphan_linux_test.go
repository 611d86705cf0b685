package e2e

import "syscall"

// dieWithTests ends a child even when the tests are killed or time out, and so run no deferred call.
var dieWithTests = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
