package reporting

import (
	"context"
	"log/slog"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
)

const (
	// pollEvery covers a lost notification, and a pooler that passes none on.
	pollEvery = time.Second
	// historyGrace bounds the extra wait for earlier uploads.
	historyGrace = 5 * time.Second
)

// waiters are the requests that wait for a change to a skill.
type waiters struct {
	mu      sync.Mutex
	skills  map[chan struct{}]int64
	stopped chan struct{}
}

func (w *waiters) add(skillID int64) (woken <-chan struct{}, remove func()) {
	ch := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.skills == nil {
		w.skills = map[chan struct{}]int64{}
	}
	w.skills[ch] = skillID
	return ch, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.skills, ch)
	}
}

func (w *waiters) wake(skillID int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ch, id := range w.skills {
		if id == skillID && len(ch) == 0 {
			ch <- struct{}{}
		}
	}
}

// Listen wakes the callers of Wait when any process changes their version.
// When ctx ends it releases them all. Call it once.
func (s *Service) Listen(ctx context.Context) {
	defer close(s.waiters.stopped)
	for {
		err := s.listen(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollEvery):
			slog.WarnContext(ctx, "listening for changes again", "error", err)
		}
	}
}

func (s *Service) listen(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, s.core.Pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	if _, err := conn.Exec(ctx, "LISTEN "+vetting.SkillChannel); err != nil {
		return err
	}
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		if skillID, err := strconv.ParseInt(notification.Payload, 10, 64); err == nil {
			s.waiters.wake(skillID)
		}
	}
}

// Wait returns the version once its scan or rescan is done, or as it stands
// after limit. It also waits briefly for the skill's earlier uploads, so that
// the history in the reply is final.
func (s *Service) Wait(ctx context.Context, v store.Version, limit time.Duration) (store.Version, error) {
	woken, remove := s.waiters.add(v.SkillID)
	defer remove()
	deadline := time.Now().Add(limit)
	for {
		fresh, err := s.q.GetVersionByID(ctx, v.ID)
		if err != nil {
			return v, err
		}
		if !vetting.AwaitsScan(fresh) {
			earlier, err := s.q.EarlierPending(ctx, v.SkillID, v.ID)
			if err != nil || !earlier || time.Since(fresh.StatusAt) > historyGrace {
				return fresh, err
			}
		}
		left := time.Until(deadline)
		if left <= 0 {
			return fresh, nil
		}
		select {
		case <-woken:
		case <-time.After(min(left, pollEvery)):
		case <-s.waiters.stopped:
			return fresh, nil
		case <-ctx.Done():
			return fresh, ctx.Err()
		}
	}
}
