//go:build unix

package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// cluster is the database's files and the programs that can open them.
type cluster struct {
	// home belongs to the account that runs PostgreSQL, and holds the files in "cluster".
	home       string
	logPath    string
	account    *syscall.Credential
	binaries   binaries
	disposable bool
}

func openCluster(ctx context.Context, dataDir string, opts options) (*cluster, error) {
	c := &cluster{home: filepath.Join(dataDir, "postgres"), logPath: filepath.Join(dataDir, "postgres.log"), disposable: opts.disposable}
	if err := os.MkdirAll(c.home, 0o700); err != nil {
		return nil, err
	}
	var err error
	if c.account, err = accountFor(c.home); err != nil {
		return nil, err
	}
	major := anyMajor
	if c.exists() {
		text, err := os.ReadFile(c.path("PG_VERSION"))
		if err == nil {
			major, err = strconv.Atoi(strings.TrimSpace(string(text)))
		}
		if err != nil {
			return nil, fmt.Errorf("%s is not a PostgreSQL cluster, and was left as it is: %w", c.path(""), err)
		}
	}
	if c.binaries, err = opts.source.find(ctx, major, c.account); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *cluster) path(name string) string { return filepath.Join(c.home, "cluster", name) }

func (c *cluster) exists() bool {
	_, err := os.Lstat(c.path(""))
	return !errors.Is(err, fs.ErrNotExist)
}

// childPath names a file in home as PostgreSQL's programs must name it. Their
// account may be unable to enter the folders above home, such as /root, so on
// Linux they reach it through the descriptor that they inherit.
func (c *cluster) childPath(name string) string {
	if c.account != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/3/" + name
	}
	return filepath.Join(c.home, name)
}

// run starts a PostgreSQL program. It and all its children inherit a locked
// descriptor of home, so the lock is free only when the last of them has gone.
func (c *cluster) run(cmd *exec.Cmd) (*process, error) {
	home, err := os.Open(c.home)
	if err != nil {
		return nil, err
	}
	defer home.Close()
	if err := syscall.Flock(int(home.Fd()), syscall.LOCK_SH); err != nil {
		return nil, fmt.Errorf("lock %s: %w", c.home, err)
	}
	if info, err := os.Stat(c.logPath); err == nil && info.Size() > maxLogBytes {
		if err := os.Rename(c.logPath, c.logPath+".old"); err != nil {
			return nil, err
		}
	}
	log, err := os.OpenFile(c.logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.ExtraFiles, cmd.Stdout, cmd.Stderr = []*os.File{home}, log, log
	return startProcess(cmd)
}

// create runs initdb in a side folder and then renames it, so that an
// interrupted first start leaves nothing that looks like data.
func (c *cluster) create(ctx context.Context, password string) error {
	const staging, passwordFile = "unfinished", "unfinished.password"
	home, err := os.OpenRoot(c.home)
	if err != nil {
		return err
	}
	defer home.Close()
	if err := errors.Join(home.RemoveAll(staging), home.RemoveAll(passwordFile)); err != nil {
		return err
	}
	if err := home.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return err
	}
	defer func() { _ = home.Remove(passwordFile) }()
	if c.account != nil {
		if err := home.Lchown(passwordFile, int(c.account.Uid), int(c.account.Gid)); err != nil {
			return err
		}
	}

	args := []string{
		"--pgdata", c.childPath(staging), "--username", role, "--pwfile", c.childPath(passwordFile),
		"--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C", "--lc-ctype", unicodeLocale, "--data-checksums",
	}
	if c.disposable {
		args = append(args, "--no-sync")
	}
	initdb, err := c.run(command(c.binaries.dir, "initdb", c.account, args...))
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return errors.Join(ctx.Err(), initdb.shutDown())
	case <-initdb.exited:
	}
	if initdb.err != nil {
		return fmt.Errorf("create the database: %w; the end of %s:\n%s", initdb.err, c.logPath, tail(c.logPath))
	}
	return home.Rename(staging, "cluster")
}

func (c *cluster) serve(port string) (*process, error) {
	// Compiling a query takes longer than any of skillvet's queries run.
	settings := []string{"listen_addresses=127.0.0.1", "port=" + port, "unix_socket_directories=", "jit=off"}
	if c.disposable {
		settings = append(settings, "fsync=off", "full_page_writes=off", "max_connections=400")
	}
	args := []string{"-D", c.childPath("cluster")}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return c.run(command(c.binaries.dir, "postgres", c.account, args...))
}

// awaitVacant returns when no process is left from an earlier owner. A killed
// skillvet's server may still be shutting down or, outside Linux, running.
func (c *cluster) awaitVacant(ctx context.Context) error {
	home, err := os.Open(c.home)
	if err != nil {
		return err
	}
	defer home.Close()
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	for signalled := false; ; signalled = true {
		err := tryLock(home)
		if err == nil {
			break
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return fmt.Errorf("lock %s: %w", c.home, err)
		}
		if pid := c.recordedPID(); !signalled && pid > 0 && mayWorkIn(pid, c.path("")) {
			_ = syscall.Kill(pid, syscall.SIGINT) // It may have ended meanwhile.
		}
		if err := sleep(ctx, pollInterval); err != nil {
			return fmt.Errorf("an earlier PostgreSQL is still using %s: %w", c.home, err)
		}
	}
	// PostgreSQL takes a zombie, or another process that was given the recorded
	// process ID after a reboot, for a live server and refuses to start.
	if pid := c.recordedPID(); pid > 0 && !mayWorkIn(pid, c.path("")) {
		if err := os.Remove(c.path("postmaster.pid")); err != nil {
			return err
		}
	}
	// A child being forked elsewhere in this process shares the descriptor, so closing might not unlock it.
	return syscall.Flock(int(home.Fd()), syscall.LOCK_UN)
}

// pidFile reads postmaster.pid. PostgreSQL adds the sixth line, its address, once it listens there.
func (c *cluster) pidFile() (pid int, listening bool) {
	text, _ := os.ReadFile(c.path("postmaster.pid"))
	lines := strings.Split(string(text), "\n")
	pid, _ = strconv.Atoi(lines[0])
	return pid, len(lines) > 5 && lines[5] != ""
}

func (c *cluster) recordedPID() int {
	pid, _ := c.pidFile()
	return pid
}

func (c *cluster) listens(server *process) bool {
	pid, listening := c.pidFile()
	return listening && pid == server.cmd.Process.Pid
}

// process is a started program. Its err is set once exited is closed.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
	err    error
}

func startProcess(cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux signals the child when the thread that started it ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			p.err = cmd.Wait()
			close(p.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", cmd.Path, err)
	}
	return p, nil
}

// shutDown asks for a fast shutdown, then for an immediate one. Neither loses a commit.
func (p *process) shutDown() error {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGKILL} {
		_ = p.cmd.Process.Signal(signal) // It may have ended meanwhile.
		select {
		case <-p.exited:
			return nil
		case <-time.After(stopTimeout):
		}
	}
	return fmt.Errorf("PostgreSQL (process %d) does not stop", p.cmd.Process.Pid)
}
