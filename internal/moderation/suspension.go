package moderation

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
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
	return s.core.InTx(ctx, func(tx pgx.Tx, q *store.Queries) error {
		row, err := q.LockPublisher(ctx, store.Text(name))
		if err != nil {
			return store.OrMissing(err, "publisher")
		}
		if err := checkPublisherRevision(ctx, row); err != nil {
			return err
		}
		action, detail, already := "publisher.suspended", reason, "suspended already"
		if !suspended {
			action, detail, already = "publisher.reinstated", "Ended the suspension for: "+row.SuspendedReason, "not suspended"
		}
		if suspended == (row.SuspendedAt != nil) {
			return fault.New(fault.Conflict, "no_change", "This publisher is %s.", already)
		}
		if err := q.SetSuspension(ctx, suspended, reason, name); err != nil {
			return err
		}
		if err := q.Audit(ctx, who.Actor, action, name, detail); err != nil {
			return err
		}
		_, err = s.core.Jobs.InsertTx(ctx, tx, queue.Release{Publisher: name}, nil)
		return err
	})
}

func checkPublisherRevision(ctx context.Context, row store.Publisher) error {
	return precondition.Unchanged(ctx, int(row.Revision), "This publisher's suspension changed after you opened the page.")
}
