//go:build unix

package gitrepo

import (
	"os/exec"
	"syscall"
)

// cancelAsGroup ends a command's children with it. They lose the terminal.
func cancelAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
