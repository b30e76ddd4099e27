package drill

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/skillvet/skillvet/internal/postgres/loopback"
)

// process is one skillvet serve or worker. It keeps its address across restarts.
type process struct {
	site    *Site
	args    []string
	env     []string
	port    loopback.Reservation
	url     string
	logPath string
	// attributes, if set, name another account to run as.
	attributes *syscall.SysProcAttr
	cmd        *exec.Cmd
	exited     chan struct{}
}

// start runs skillvet with args, and waits until it is ready.
func (s *Site) start(ctx context.Context, args ...string) (*process, error) {
	p, err := s.prepare(args...)
	if err != nil {
		return nil, err
	}
	return p, p.run(ctx)
}

func (s *Site) prepare(args ...string) (*process, error) {
	port, err := loopback.Reserve(loopback.AnyPort)
	if err != nil {
		return nil, err
	}
	address, listen := port.Address.String(), "--listen="
	if args[0] == "worker" {
		listen = "--metrics-listen="
	}
	p := &process{
		site: s, args: append(args, listen+address), port: port, url: "http://" + address,
		logPath: filepath.Join(s.dir, fmt.Sprintf("%s-%d.log", args[0], len(s.processes))),
		env: []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "DATABASE_URL=" + s.databaseURL, "SKILLVET_ADMIN_TOKEN=" + s.token,
			"SKILLVET_WEBHOOK_URL=" + s.receiver.server.URL, "SKILLVET_WEBHOOK_SECRET=" + s.receiver.secret,
		},
	}
	s.processes = append(s.processes, p)
	return p, nil
}

func (p *process) run(ctx context.Context) error {
	log, err := os.OpenFile(p.logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	out, err := os.Create(p.logPath + ".out")
	if err != nil {
		return err
	}
	defer out.Close()
	cmd, exited := exec.Command(p.site.binary, p.args...), make(chan struct{})
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = p.site.dir, p.env, out, log, p.attributes
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // The outcome is in cmd.ProcessState.
		close(exited)
	}()
	err = until(ctx, 2*time.Minute, p.args[0]+" to be ready", func() bool {
		answer, _ := p.request(ctx, http.MethodGet, "/readyz", nil)
		return answer.status == http.StatusOK || !p.alive()
	})
	if !p.alive() {
		return fmt.Errorf("%s ended at once:\n%s", p.args[0], p.log())
	}
	return err
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return p.cmd != nil
	}
}

func (p *process) kill() {
	if p.alive() {
		_ = p.cmd.Process.Kill() // It may have ended meanwhile.
		<-p.exited
	}
}

// terminate sends SIGTERM, and fails unless the process then ends cleanly.
func (p *process) terminate(ctx context.Context) error {
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	if err := until(ctx, 2*time.Minute, p.args[0]+" to drain", func() bool { return !p.alive() }); err != nil {
		return err
	}
	if !p.cmd.ProcessState.Success() {
		return fmt.Errorf("after SIGTERM, %s ended with %s", p.args[0], p.cmd.ProcessState)
	}
	return nil
}

func (p *process) log() string {
	text, _ := os.ReadFile(p.logPath)
	return string(text)
}

// residentBytes is the memory of a process and, apart, of its children. It is zero outside Linux.
func residentBytes(pid string) (own, children int) {
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	if fields := strings.Fields(string(statm)); len(fields) > 1 {
		pages, _ := strconv.Atoi(fields[1])
		own = pages * os.Getpagesize()
	}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(text)) {
			size, _ := residentBytes(child)
			children += size
		}
	}
	return own, children
}
