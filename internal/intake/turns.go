package intake

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// turns lets each owner do a bounded number of things at once. The rest wait in order.
type turns struct {
	each int

	mu     sync.Mutex
	owners map[string]*owner
}

type owner struct {
	taken chan struct{}
	// users counts those who have a turn or wait for one.
	users int
}

func newTurns(each int) *turns { return &turns{each: each, owners: map[string]*owner{}} }

func (t *turns) take(ctx context.Context, name string) (release func(), err error) {
	own := t.join(name)
	select {
	case own.taken <- struct{}{}:
		return func() { <-own.taken; t.leave(name) }, nil
	case <-ctx.Done():
		t.leave(name)
		return nil, ctx.Err()
	}
}

func (t *turns) join(name string) *owner {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.owners[name] == nil {
		t.owners[name] = &owner{taken: make(chan struct{}, t.each)}
	}
	t.owners[name].users++
	return t.owners[name]
}

func (t *turns) leave(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.owners[name].users--; t.owners[name].users == 0 {
		delete(t.owners, name)
	}
}

// spare is the number of processes, for scans and for checks, that no one owner can fill.
const spare = 1

const forEver = time.Duration(math.MaxInt64)

// ErrNoTurn means that an owner's earlier work is slow. The caller should make way, and come back.
var ErrNoTurn = errors.New("the publisher's scans are all in use")

// processes shares out scan processes, and keeps a spare from any one owner.
type processes struct {
	turns *turns
	all   *semaphore.Weighted
}

func newProcesses(each int) *processes {
	return &processes{turns: newTurns(each), all: semaphore.NewWeighted(int64(each + spare))}
}

// take waits for the owner's turn, no longer than patience, and then for a process.
func (p *processes) take(ctx context.Context, name string, patience time.Duration) (release func(), err error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	endTurn, err := p.turns.take(waiting, name)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), ErrNoTurn)
	}
	if err := p.all.Acquire(ctx, 1); err != nil {
		endTurn()
		return nil, err
	}
	return func() { p.all.Release(1); endTurn() }, nil
}
