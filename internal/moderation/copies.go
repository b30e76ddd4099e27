package moderation

import (
	"context"
	"errors"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

const maxBulk = 500

// RejectAll stops each version in the way that its status allows: a held one is
// rejected, an approved one revoked, and a scan's rejection upheld. Each is its
// own transaction, so one refusal does not stop the rest.
func (s *Service) RejectAll(ctx context.Context, who account.Principal, targets []api.Target, reason string) ([]api.Outcome, error) {
	if len(targets) == 0 || len(targets) > maxBulk {
		return nil, fault.New(fault.Invalid, "bad_versions", "Choose 1 to %d versions.", maxBulk)
	}
	reason, err := input.Text("reason", reason)
	if err != nil {
		return nil, err
	}
	if err := precondition.Confirm(ctx, "Reject or revoke %s? Each can then be approved again only one at a time.", api.Count(len(targets), "version")); err != nil {
		return nil, err
	}
	return s.stopEach(ctx, who, targets, reason)
}

func (s *Service) stopEach(ctx context.Context, who account.Principal, targets []api.Target, reason string) ([]api.Outcome, error) {
	outcomes := make([]api.Outcome, len(targets))
	for i, target := range targets {
		v, err := s.core.Find(ctx, who, target.Ref)
		var action api.Action
		if err == nil {
			v, err = s.moderate(ctx, who, v, target.Revision, func(c *vetting.Change) error {
				if action = stopAction(c.Version); action == "" {
					return nil
				}
				return s.decide(ctx, c, who, action, reason)
			})
		}
		outcomes[i] = api.Outcome{Ref: target.Ref, Status: v.Status}
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			outcomes[i].Refused = refusal.Message
		} else if err != nil {
			return nil, err
		} else {
			outcomes[i].Action = action
		}
	}
	return outcomes, nil
}

// stopAction is empty for a version that a moderator has stopped already.
func stopAction(v store.Version) api.Action {
	switch {
	case v.Status == lifecycle.Held:
		return api.Reject
	case v.Status == lifecycle.Approved:
		return api.Revoke
	case !v.ByModerator:
		return api.Uphold
	default:
		return ""
	}
}

// CountRemaining counts the versions with an indicator that no moderator has rejected or revoked.
func (s *Service) CountRemaining(ctx context.Context, filter api.CopyFilter) (remaining int, err error) {
	for {
		page, err := s.Copies(ctx, filter)
		for _, v := range page.Items {
			if !v.Barred() {
				remaining++
			}
		}
		if filter.Cursor = page.Next; err != nil || page.Next == "" {
			return remaining, err
		}
	}
}
