package postgres

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"syscall"
)

const unicodeLocale = "C.UTF-8"

func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGINT }

// mayWorkIn is false only if the process certainly does not have dir as its working directory.
func mayWorkIn(pid int, dir string) bool {
	current, err := os.Stat("/proc/" + strconv.Itoa(pid) + "/cwd")
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	wanted, err := os.Stat(dir)
	return err != nil || os.SameFile(current, wanted)
}
