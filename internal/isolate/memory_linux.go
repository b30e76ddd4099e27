//go:build !race

package isolate

import "syscall"

// capMemory limits the data segment, which covers C's heap as well as Go's.
// A limit on the address space would break the Go runtime.
func capMemory(bytes int64) error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	limit.Cur = min(limit.Cur, uint64(bytes))
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	// A core file would hold the upload, secrets and all.
	return syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
}
