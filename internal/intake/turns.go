package intake

import (
	"context"
	"hash/crc32"
)

// turnsPerPublisher is how many of one publisher's uploads are stored at once.
// Without a bound, a flood would take every connection from the workers and from everyone else.
const turnsPerPublisher = 3

// turns is a fixed set of semaphores, which publishers share by the hash of their name.
type turns [256]chan struct{}

func newTurns() *turns {
	var t turns
	for i := range t {
		t[i] = make(chan struct{}, turnsPerPublisher)
	}
	return &t
}

func (t *turns) take(ctx context.Context, publisher string) (release func(), err error) {
	own := t[uint8(crc32.ChecksumIEEE([]byte(publisher)))]
	select {
	case own <- struct{}{}:
		return func() { <-own }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
