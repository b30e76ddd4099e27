package moderation

import (
	"context"
	"errors"
	"fmt"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/store"
)

// RevokePublisher revokes every approved version of a publisher's. Each is its
// own transaction, so sending it again after a failure does the rest.
func (s *Service) RevokePublisher(ctx context.Context, who account.Principal, name string, req api.RevocationRequest) ([]api.Outcome, error) {
	if !who.Moderates(name) {
		return nil, errOwnSkill
	}
	reason, err := input.Text("reason", req.Reason)
	if err != nil {
		return nil, err
	}
	publisher, err := s.q.GetPublisher(ctx, store.Text(name))
	if err != nil {
		return nil, store.OrMissing(err, "publisher")
	}
	if err := checkPublisherRevision(ctx, publisher); err != nil {
		return nil, err
	}
	approved, err := s.q.CountApprovedOfPublisher(ctx, name)
	if err != nil {
		return nil, err
	}
	act := fmt.Sprintf("Revoke %s of %s", api.Count(int(approved), "approved version"), name)
	if req.Suspend {
		act += ", and suspend them"
	}
	if err := precondition.Confirm(ctx, "%s? Each can then be approved again only one at a time.", act); err != nil {
		return nil, err
	}
	// A caller who stops waiting must not leave half of them published.
	ctx = context.WithoutCancel(ctx)
	if req.Suspend {
		err := s.Suspend(ctx, who, name, reason)
		if refusal, ok := errors.AsType[*fault.Error](err); err != nil && (!ok || refusal.Code != "no_change") {
			return nil, err
		}
	}
	versions, err := s.q.ListLiveOfPublisher(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.q.Audit(ctx, who.Actor, "publisher.revoked", name, fmt.Sprintf("%s\nIt had %s.", reason, api.Count(int(approved), "approved version"))); err != nil {
		return nil, err
	}
	targets := make([]api.Target, len(versions))
	for i, v := range versions {
		targets[i].Ref = api.Ref{Publisher: v.Publisher, Name: v.Name, Version: v.Version}
	}
	// The revision was the publisher's, and is not that of any version.
	return s.stopEach(precondition.With(ctx, precondition.Given{}), who, targets, reason)
}
