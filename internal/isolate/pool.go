// Package isolate scans in reusable child processes with caps on memory, stack
// and time, because hostile input can make a parser exhaust any of them.
package isolate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// The defaults of Config.
const (
	DefaultMemoryBytes = 1 << 30
	DefaultTimeout     = 20 * time.Second
)

const (
	maxSkippedFiles = 16
	// timeoutsPerScan bounds all attempts at one skill together.
	timeoutsPerScan = 3
)

// ErrClosed is returned by a scan on a pool that was closed.
var ErrClosed = errors.New("the scan pool is closed")

// Config sets a pool's caps. A zero field takes its default.
type Config struct {
	// Size is the most children at once; one per core by default.
	Size        int
	MemoryBytes int64
	// Timeout bounds one attempt. A scan with its retries takes at most MaxDuration.
	Timeout time.Duration
	Limits  archive.Limits
	// Inventory asks every scan for its report.Inventory.
	Inventory bool
	// Logger, if set, is told of every crash.
	Logger *slog.Logger
}

// MaxDuration is the longest that a scan runs once it has a child.
func (c Config) MaxDuration() time.Duration {
	return timeoutsPerScan * cmp.Or(c.Timeout, DefaultTimeout)
}

// Pool runs scans. It is safe for concurrent use, and starts children on demand.
type Pool struct {
	config Config
	// slots holds one element per child that is not scanning; nil if not started.
	slots     chan *process
	closed    context.Context
	close     context.CancelFunc
	closeOnce sync.Once
}

// NewPool makes a pool. The program must call RunIfChild when it starts.
func NewPool(config Config) *Pool {
	config.Size = cmp.Or(max(config.Size, 0), runtime.GOMAXPROCS(0))
	config.MemoryBytes = cmp.Or(config.MemoryBytes, DefaultMemoryBytes)
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	p := &Pool{config: config, slots: make(chan *process, config.Size)}
	p.closed, p.close = context.WithCancel(context.Background())
	for range config.Size {
		p.slots <- nil
	}
	return p
}

// Size is how many scans can run at once.
func (p *Pool) Size() int { return p.config.Size }

// Close ends the scans in progress, and waits for every child to exit.
func (p *Pool) Close() {
	p.closeOnce.Do(func() {
		p.close()
		for range p.config.Size {
			if child := <-p.slots; child != nil {
				child.stop()
			}
		}
	})
}

// Scan analyses an archive. The report has no verdict yet. A crash or time-out
// is no error: the file that caused it is reported as not analysed, or else
// the report has a Failure. The error is an *archive.Error if the archive was
// refused; any other means that nothing was learned, and a retry may succeed.
func (p *Pool) Scan(ctx context.Context, data []byte) (report.Report, error) {
	return p.scan(ctx, request{Source: fromBytes, Size: len(data)}, data)
}

// ScanPath is Scan for what archive.OpenPath reads.
func (p *Pool) ScanPath(ctx context.Context, path string) (report.Report, error) {
	return p.scan(ctx, request{Source: fromPath, Path: path}, nil)
}

// ScanCheckout is Scan for what archive.OpenCheckout reads.
func (p *Pool) ScanCheckout(ctx context.Context, path string) (report.Report, error) {
	return p.scan(ctx, request{Source: fromCheckout, Path: path}, nil)
}

func (p *Pool) scan(ctx context.Context, req request, data []byte) (report.Report, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.closed, func() { cancel(ErrClosed) })()

	var child *process
	select {
	case child = <-p.slots:
		defer func() { p.slots <- child }()
	case <-ctx.Done():
		return report.Report{}, context.Cause(ctx)
	}

	req.Limits, req.Inventory, req.Skip = p.config.Limits, p.config.Inventory, map[string]string{}
	deadline := time.Now().Add(p.config.MaxDuration())
	retried, hurried := false, false
	for {
		if child == nil {
			started, err := startProcess(p.config.MemoryBytes)
			if err != nil {
				return report.Report{}, fmt.Errorf("start a scan process: %w", err)
			}
			child = started
		}
		timeout := min(p.config.Timeout, time.Until(deadline))
		if req.Reading = timeout * 3 / 4; hurried {
			req.Reading = timeout / 4
		}
		r, crashed, alive := child.exchange(ctx, req, data, timeout)
		if !alive {
			child = nil
		}
		switch {
		case r.Refusal != nil:
			return report.Report{}, r.Refusal
		case r.Report != nil:
			return restoreEmptyLists(*r.Report), nil
		case ctx.Err() != nil:
			return report.Report{}, context.Cause(ctx)
		}
		if log := p.config.Logger; log != nil {
			log.WarnContext(ctx, "scan process died", "cause", crashed.cause, "file", crashed.file, "trace", stackFrames(crashed.stderr))
		}

		_, skippedAlready := req.Skip[crashed.file]
		switch {
		case time.Until(deadline) <= 0:
			return failure(fmt.Sprintf("the scanner ran out of time (%s)", p.config.MaxDuration())), nil
		case crashed.untraced:
			// The next attempt shows where.
		case crashed.doubtful && !retried:
			retried = true
		case crashed.file == "" && crashed.late && !hurried:
			// The rules had too many facts.
		case crashed.file == "" || skippedAlready:
			return failure("the scanner " + crashed.cause), nil
		case len(req.Skip) == maxSkippedFiles:
			return failure(fmt.Sprintf("the scanner failed on more than %d files", maxSkippedFiles)), nil
		default:
			req.Skip[crashed.file] = "the scanner " + crashed.cause + " on this file"
		}
		// The file that time ran out in may be one of too many, so the next attempt reads less.
		hurried = hurried || crashed.late
	}
}

func failure(reason string) report.Report {
	return restoreEmptyLists(report.Report{Failure: reason, RuleSet: rules.Version()})
}
