package isolate

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// A child is quiet for this fraction of its time: 100 ms by default.
const quietShare = 200

// process is the parent's handle on one child.
type process struct {
	cmd      *exec.Cmd
	input    *bufio.Writer
	requests *gob.Encoder
	replies  *gob.Decoder
	stderr   headBuffer
	used     bool
	// heard is true once the scan in progress has sent a reply.
	heard bool
}

func startProcess(memory int64) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(self)}
	p.cmd.Args = []string{self, "scan-process"}
	if runtime.GOOS == "linux" {
		// This stays the running program even after an upgrade replaces the file.
		p.cmd.Path = "/proc/self/exe"
	}
	// The child parses hostile input, so it is given none of the parent's secrets.
	p.cmd.Env = []string{fmt.Sprintf("%s=%d", childVariable, memory), "GOMAXPROCS=1", "MALLOC_ARENA_MAX=1"}
	p.cmd.Stderr = &p.stderr
	stdin, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.input = bufio.NewWriter(stdin)
	p.requests, p.replies = gob.NewEncoder(p.input), gob.NewDecoder(stdout)
	return p, start(p.cmd)
}

// crash describes a child that died during a scan.
type crash struct {
	// file is the one it was working on, or empty.
	file  string
	cause string
	// doubtful is true if the input may not be the cause: the child was killed from
	// outside, or had earlier scans behind it.
	doubtful bool
	// untraced is true if it died before it had to name a file.
	untraced bool
	late     bool
	stderr   string
}

// exchange runs one scan. The process is still usable only if alive is true;
// otherwise it has been waited for.
func (p *process) exchange(ctx context.Context, req request, data []byte, timeout time.Duration) (r reply, c *crash, alive bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = p.cmd.Process.Kill() })

	// The attempt after a crash has a new child, which names every file.
	if p.used {
		req.Quiet = timeout / quietShare
	}
	p.heard = false
	r, err := p.converse(req, data)
	inTime := spare()
	if err == nil && inTime && !r.Bloated {
		p.used = true
		return r, nil, true
	}
	p.stop()
	if err == nil {
		return r, nil, false
	}
	c = &crash{file: r.File, cause: "crashed", late: !inTime, doubtful: inTime && (p.used || len(p.stderr) == 0), stderr: string(p.stderr)}
	c.untraced = req.Quiet > 0 && !p.heard
	switch {
	case !inTime:
		c.cause = fmt.Sprintf("ran out of time (%s)", timeout.Round(time.Millisecond))
	case p.stderr.mentions("stack overflow", "stack exceeds"):
		c.cause, c.doubtful = "ran out of stack", false
	case p.stderr.mentions("out of memory", "cannot allocate memory", "failed to allocate", "failed to reallocate"):
		c.cause = "ran out of memory"
	}
	return r, c, false
}

// converse returns the final reply or, with an error, the last one before it.
func (p *process) converse(req request, data []byte) (last reply, err error) {
	if err := p.requests.Encode(req); err != nil {
		return last, err
	}
	if _, err := p.input.Write(data); err != nil {
		return last, err
	}
	if err := p.input.Flush(); err != nil {
		return last, err
	}
	for last.Report == nil && last.Refusal == nil {
		var next reply
		if err := p.replies.Decode(&next); err != nil {
			return last, err
		}
		last, p.heard = next, true
	}
	return last, nil
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// headBuffer keeps the start of a child's standard error, where a crash names its cause.
type headBuffer []byte

func (h *headBuffer) Write(p []byte) (int, error) {
	const limit = 4096
	*h = append(*h, p[:min(len(p), limit-len(*h))]...)
	return len(p), nil
}

func (h *headBuffer) mentions(phrases ...string) bool {
	for _, phrase := range phrases {
		if bytes.Contains(*h, []byte(phrase)) {
			return true
		}
	}
	return false
}

// stackFrames keeps a trace's source positions and drops its message, which
// could quote the upload.
func stackFrames(stderr string) []string {
	var frames []string
	for line := range strings.Lines(stderr) {
		if position, _, _ := strings.Cut(line, " +0x"); strings.HasPrefix(line, "\t") && strings.Contains(position, ".go:") {
			frames = append(frames, strings.TrimSpace(position))
		}
	}
	return frames[:min(len(frames), 12)]
}
