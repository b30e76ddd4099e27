package moderation

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

// Suspend holds a publisher's new uploads. What is approved stays approved.
func (s *Service) Suspend(ctx context.Context, who account.Principal, name, reason string) error {
	reason, err := input.Text("reason", reason)
	if err != nil {
		return err
	}
	return s.setSuspension(ctx, who, name, reason, true)
}

// Reinstate ends a suspension, and releases the versions that only it was holding.
func (s *Service) Reinstate(ctx context.Context, who account.Principal, name string) error {
	return s.setSuspension(ctx, who, name, "", false)
}

func (s *Service) setSuspension(ctx context.Context, who account.Principal, name, reason string, suspended bool) error {
	if !who.Moderates(name) {
		return errOwnSkill
	}
	action, already := "publisher.suspended", "suspended already"
	if !suspended {
		action, already = "publisher.reinstated", "not suspended"
	}
	return s.core.InTx(ctx, func(tx pgx.Tx, q *store.Queries) error {
		if _, err := q.GetPublisher(ctx, store.Text(name)); err != nil {
			return store.OrMissing(err, "publisher")
		}
		if changed, err := q.SetSuspension(ctx, suspended, reason, name); err != nil {
			return err
		} else if changed == 0 {
			return fault.New(fault.Conflict, "no_change", "This publisher is %s.", already)
		}
		if err := q.Audit(ctx, who.Actor, action, name, reason); err != nil || suspended {
			return err
		}
		_, err := s.core.Jobs.InsertTx(ctx, tx, queue.Release{Publisher: name}, nil)
		return err
	})
}

// Release judges again the versions of a publisher that have a hold on them.
func (s *Service) Release(ctx context.Context, publisher string) error {
	versions, err := s.q.ListHeldOfPublisher(ctx, publisher)
	if err != nil {
		return err
	}
	for _, v := range versions {
		_, err := s.core.Update(ctx, v, func(c *vetting.Change) error { return c.Rejudge(ctx, lifecycle.Reinstatement, account.System()) })
		if err != nil {
			return err
		}
	}
	return nil
}
