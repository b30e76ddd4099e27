//go:build unix

package postgres

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// accountFor picks who runs PostgreSQL, which refuses to run as root, and gives
// home to that account. It is nil for an ordinary user, who runs it directly.
func accountFor(home string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	var info syscall.Stat_t
	if err := syscall.Stat(home, &info); err != nil {
		return nil, err
	}
	if info.Uid != 0 {
		return &syscall.Credential{Uid: info.Uid, Gid: info.Gid}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		found, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.Atoi(found.Uid)
		gid, gidErr := strconv.Atoi(found.Gid)
		if err := errors.Join(uidErr, gidErr); err != nil {
			return nil, err
		}
		if err := os.Chown(home, uid, gid); err != nil {
			return nil, fmt.Errorf("give the database's folder to %s: %w", name, err)
		}
		return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
	}
	return nil, errors.New("PostgreSQL does not run as root, and there is no postgres or nobody account: " +
		"run skillvet as an ordinary user, or set DATABASE_URL")
}

// command prepares one of PostgreSQL's programs. It sees none of skillvet's
// environment, which holds secrets, and has its own process group, so that
// Ctrl-C does not take the database away from the work that is draining.
func command(binDir, name string, account *syscall.Credential, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(binDir, name), args...)
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C", "TZ=UTC"}
	if libraries := os.Getenv("LD_LIBRARY_PATH"); libraries != "" {
		cmd.Env = append(cmd.Env, "LD_LIBRARY_PATH="+libraries)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: account, Setpgid: true}
	endWithParent(cmd.SysProcAttr)
	return cmd
}
