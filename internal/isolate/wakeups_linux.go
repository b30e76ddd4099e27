package isolate

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// After any system call or call to C, the monitor thread of a Go program with
// one processor wakes every 20 µs for a while. Slack lets the kernel put that off.
const timerSlack = 4 * time.Millisecond

// start runs a child with timerSlack, which it inherits from the calling thread.
// If the kernel refuses, the child only costs more.
func start(cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	setTimerSlack(timerSlack)
	defer setTimerSlack(0) // the thread's default
	return cmd.Start()
}

func setTimerSlack(slack time.Duration) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(slack), 0)
}

// standardInput does not block, since a blocked read would hold the child's
// one processor until the monitor thread woke.
func standardInput() *os.File {
	_ = syscall.SetNonblock(syscall.Stdin, true)
	return os.NewFile(uintptr(syscall.Stdin), "standard input")
}
