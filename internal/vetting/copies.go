package vetting

import (
	"cmp"
	"context"
	"errors"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/input"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/report"
)

const maxBulk = 500

// CopyFilter names a host, payload or file.
type CopyFilter struct {
	store.Paging
	Kind  report.IndicatorKind `query:"kind"`
	Value string               `query:"value"`
}

// Copies lists the versions, of any publisher, that share an indicator.
func (s *Service) Copies(ctx context.Context, filter CopyFilter) (store.Page[Summary], error) {
	// Copies come in hundreds, and a page is rejected at once.
	filter.Limit = cmp.Or(filter.Limit, store.MaxPageSize)
	before, err := filter.Before()
	if err != nil {
		return store.Page[Summary]{}, err
	}
	rows, err := s.q.ListCopies(ctx, store.ListCopiesParams{
		Kind: store.Text(string(filter.Kind)), Value: indicatorValue(filter.Value), Before: before, PageSize: filter.Fetch(),
	})
	return s.pageOf(filter.Paging, rows), err
}

// Target is a version to reject, and optionally the revision that the moderator saw.
type Target struct {
	Ref
	Revision int `json:"revision,omitempty"`
}

// Outcome is what RejectAll did with one version.
type Outcome struct {
	Ref
	Status lifecycle.Status `json:"status,omitempty"`
	// Refused says why the version was left as it was.
	Refused string `json:"refused,omitempty"`
}

// RejectAll stops each version in the way that its status allows: a held one is
// rejected, an approved one revoked, and a scan's rejection upheld. Each is its
// own transaction, so one refusal does not spare the rest.
func (s *Service) RejectAll(ctx context.Context, who account.Principal, targets []Target, reason string) ([]Outcome, error) {
	if len(targets) == 0 || len(targets) > maxBulk {
		return nil, fault.New(fault.Invalid, "bad_versions", "Choose 1 to %d versions.", maxBulk)
	}
	reason, err := input.Text("reason", reason)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(targets))
	for i, target := range targets {
		v, err := s.Find(ctx, who, target.Ref)
		if err == nil {
			v, err = s.moderate(ctx, who, v, target.Revision, func(c *change) error { return c.stop(ctx, who, reason) })
		}
		outcomes[i] = Outcome{Ref: target.Ref, Status: v.Status}
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			outcomes[i].Refused = refusal.Message
		} else if err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

func (c *change) stop(ctx context.Context, who account.Principal, reason string) error {
	switch {
	case c.v.Status == lifecycle.Held:
		return c.decide(ctx, who, Reject, reason)
	case c.v.Status == lifecycle.Approved:
		return c.decide(ctx, who, Revoke, reason)
	case !c.v.ByModerator:
		return c.decide(ctx, who, Uphold, reason)
	default:
		return nil
	}
}
