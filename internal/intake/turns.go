package intake

import (
	"context"
	"sync"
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
