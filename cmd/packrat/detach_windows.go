package main

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// ownSession frees a process from its console, so that closing that does not end it.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
