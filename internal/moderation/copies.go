package moderation

import (
	"cmp"
	"context"
	"errors"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

const maxBulk = 500

// Copies lists the versions, of any publisher, that share an indicator.
func (s *Service) Copies(ctx context.Context, filter api.CopyFilter) (api.Page[api.Summary], error) {
	// Copies come in hundreds, and a page is rejected at once.
	filter.Limit = cmp.Or(filter.Limit, api.MaxPageSize)
	before, err := filter.Before()
	if err != nil {
		return api.Page[api.Summary]{}, err
	}
	rows, err := s.q.ListCopies(ctx, store.ListCopiesParams{
		Kind: store.Text(string(filter.Kind)), Value: vetting.IndicatorValue(filter.Value), Before: before, PageSize: filter.Fetch(),
	})
	return s.core.PageOf(filter.Paging, rows), err
}

// RejectAll stops each version in the way that its status allows: a held one is
// rejected, an approved one revoked, and a scan's rejection upheld. Each is its
// own transaction, so one refusal does not spare the rest.
func (s *Service) RejectAll(ctx context.Context, who account.Principal, targets []api.Target, reason string) ([]api.Outcome, error) {
	if len(targets) == 0 || len(targets) > maxBulk {
		return nil, fault.New(fault.Invalid, "bad_versions", "Choose 1 to %d versions.", maxBulk)
	}
	reason, err := input.Text("reason", reason)
	if err != nil {
		return nil, err
	}
	outcomes := make([]api.Outcome, len(targets))
	for i, target := range targets {
		v, err := s.core.Find(ctx, who, target.Ref)
		if err == nil {
			v, err = s.moderate(ctx, who, v, target.Revision, func(c *vetting.Change) error { return s.stop(ctx, c, who, reason) })
		}
		outcomes[i] = api.Outcome{Ref: target.Ref, Status: v.Status}
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			outcomes[i].Refused = refusal.Message
		} else if err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

func (s *Service) stop(ctx context.Context, c *vetting.Change, who account.Principal, reason string) error {
	switch {
	case c.Version.Status == lifecycle.Held:
		return s.decide(ctx, c, who, api.Reject, reason)
	case c.Version.Status == lifecycle.Approved:
		return s.decide(ctx, c, who, api.Revoke, reason)
	case !c.Version.ByModerator:
		return s.decide(ctx, c, who, api.Uphold, reason)
	default:
		return nil
	}
}
