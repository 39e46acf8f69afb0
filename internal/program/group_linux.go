package program

import "syscall"

// ownGroup also covers the instant before the guard has heard of the program.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
