//go:build unix

package main

import "syscall"

// ownSession frees a process from its terminal, so that closing that does not end it.
func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
