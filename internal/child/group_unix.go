//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// startGroup starts cmd in a process group of its own, and returns what kills the whole group.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Process.Kill() // in case it has left the group
	}, cmd.Start()
}
