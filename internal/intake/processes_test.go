package intake

import (
	"context"
	"errors"
	"maps"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// play starts a scan of a minute for each owner, a second apart, and gives each one's end.
func play(t *testing.T, patience time.Duration, owners ...string) (ends map[int]time.Duration, refused map[int]bool) {
	p, start := &processes{each: 2}, time.Now()
	ends, refused = map[int]time.Duration{}, map[int]bool{}
	var mu sync.Mutex
	var scans sync.WaitGroup
	for i, owner := range owners {
		scans.Go(func() {
			err := p.run(t.Context(), owner, patience, func(ctx context.Context) error {
				select {
				case <-time.After(time.Minute):
				case <-ctx.Done():
				}
				return ctx.Err()
			})
			mu.Lock()
			defer mu.Unlock()
			if ends[i] = time.Since(start).Truncate(time.Second); errors.Is(err, ErrNoTurn) {
				refused[i] = true
			} else if err != nil {
				t.Error(err)
			}
		})
		time.Sleep(time.Second)
	}
	scans.Wait()
	return ends, refused
}

func TestWhoGetsAProcess(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		patience time.Duration
		owners   []string
		refused  map[int]bool
		// lastEnds is when the last owner's scan ends, in seconds.
		lastEnds time.Duration
	}{
		"the spare is for another owner":          {turnPatience, []string{"a", "a", "a", "b"}, map[int]bool{2: true}, 63},
		"the newer of two scans is preempted":     {turnPatience, []string{"a", "a", "b", "c"}, map[int]bool{1: true}, 63},
		"an owner with a process preempts nobody": {turnPatience, []string{"a", "a", "b", "b"}, map[int]bool{3: true}, 3},
		"an owner's only scan is not preempted":   {turnPatience, []string{"a", "b", "c", "d"}, nil, 120},
		"the owner with the fewest goes first":    {forEver, []string{"a", "b", "c", "b", "c", "d"}, nil, 120},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ends, refused := play(t, c.patience, c.owners...)
				if last := ends[len(c.owners)-1]; !maps.Equal(refused, c.refused) || last != c.lastEnds*time.Second {
					t.Errorf("refused %v, and the last ended at %s; want %v and %d s", refused, last, c.refused, c.lastEnds)
				}
			})
		})
	}
}
