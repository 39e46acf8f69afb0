//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

func refuseShell(string) error { return nil }

// runWithChildren runs a command in a process group of its own, and kills the group afterwards.
func runWithChildren(cmd *exec.Cmd) error {
	killGroup := func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.SysProcAttr, cmd.Cancel = &syscall.SysProcAttr{Setpgid: true}, killGroup
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _ = killGroup() }()
	return cmd.Wait()
}
