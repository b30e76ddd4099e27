package intake

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"
)

const (
	// spare is the number of processes, for scans and for checks, that no one owner can fill.
	spare = 1
	// grace is how long an owner without a process waits before taking another's. Quick scans end within it.
	grace   = 50 * time.Millisecond
	forEver = time.Duration(math.MaxInt64)
)

// ErrNoTurn means that an owner has its share of the processes. The caller should make way, and come back.
var ErrNoTurn = errors.New("the publisher's scans are all in use")

// processes shares out scan processes. An owner who has none takes one from an
// owner who has several. An owner's oldest scan is never preempted, so all make progress.
type processes struct {
	each int

	mu sync.Mutex
	// Both are oldest first.
	running, waiting []*claim
}

type claim struct {
	owner     string
	granted   chan struct{}
	cancel    context.CancelCauseFunc
	preempted bool
}

func (p *processes) size() int { return p.each + spare }

// run calls scan once a process is free. It gives ErrNoTurn if scan was
// preempted, or after patience if the owner has another process.
func (p *processes) run(ctx context.Context, owner string, patience time.Duration, scan func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := &claim{owner: owner, granted: make(chan struct{}), cancel: cancel}
	p.join(c)
	defer p.leave(c)
	for start := time.Now(); ; {
		select {
		case <-c.granted:
			if err := scan(ctx); err != nil {
				return cmp.Or(context.Cause(ctx), err)
			}
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(grace):
			if !p.insist(c) && time.Since(start) >= patience {
				return ErrNoTurn
			}
		}
	}
}

func (p *processes) join(c *claim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting = append(p.waiting, c)
	p.grant()
}

func (p *processes) leave(c *claim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	same := func(other *claim) bool { return other == c }
	p.running, p.waiting = slices.DeleteFunc(p.running, same), slices.DeleteFunc(p.waiting, same)
	p.grant()
}

// grant gives each free process to the waiting owner who has the fewest.
func (p *processes) grant() {
	for len(p.running) < p.size() && len(p.waiting) > 0 {
		next := slices.MinFunc(p.waiting, p.byShare)
		if p.share(next.owner) == p.each {
			return
		}
		p.running, p.waiting = append(p.running, next), slices.DeleteFunc(p.waiting, func(c *claim) bool { return c == next })
		close(next.granted)
	}
}

// insist reports whether a claim should go on waiting. If its owner has no
// process, it preempts the newest scan of the owner who has the most.
func (p *processes) insist(c *claim) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.share(c.owner) > 0 {
		return slices.Contains(p.running, c)
	}
	if slices.ContainsFunc(p.running, func(other *claim) bool { return other.preempted }) {
		return true // A process is about to be free.
	}
	newestFirst := slices.Clone(p.running)
	slices.Reverse(newestFirst)
	if victim := slices.MaxFunc(newestFirst, p.byShare); p.share(victim.owner) > 1 {
		victim.preempted = true
		victim.cancel(ErrNoTurn)
	}
	return true
}

func (p *processes) byShare(a, b *claim) int { return cmp.Compare(p.share(a.owner), p.share(b.owner)) }

func (p *processes) share(owner string) (n int) {
	for _, c := range p.running {
		if c.owner == owner {
			n++
		}
	}
	return n
}
