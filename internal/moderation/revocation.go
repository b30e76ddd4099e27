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
	if _, err := s.q.GetPublisher(ctx, store.Text(name)); err != nil {
		return nil, store.OrMissing(err, "publisher")
	}
	approved, err := s.q.CountApprovedOfPublisher(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := precondition.Confirm(ctx, "Revoke %s of %s? Each can then be approved again only one at a time.", api.Count(int(approved), "approved version"), name); err != nil {
		return nil, err
	}
	// A caller who stops waiting must not leave half of them published.
	ctx = precondition.With(context.WithoutCancel(ctx), precondition.Given{})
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
	return s.stopEach(ctx, who, targets, reason)
}
