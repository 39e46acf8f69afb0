package program

import "syscall"

// ownSession also covers the instant before the guard has heard of the program.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}
