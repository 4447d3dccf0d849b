package servertest

import "syscall"

// dieWithParent leaves no server behind a test that times out or is killed.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
