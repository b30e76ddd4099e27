//go:build unix && !linux

package postgres

import "syscall"

const unicodeLocale = "en_US.UTF-8"

// endWithParent can do nothing here. The next start stops the orphan instead.
func endWithParent(*syscall.SysProcAttr) {}

func mayWorkIn(int, string) bool { return true }
