package intake

import (
	"context"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

const backfillTurn = time.Second

// ContinueBackfill indexes, for about a second, versions that have no
// inventory. If some are left, it says how long to pause.
func (s *Service) ContinueBackfill(ctx context.Context) (done bool, pause time.Duration, err error) {
	done, err = s.core.WorkOff(ctx, vetting.IndexTask, backfillTurn, func(v store.Version) error { return s.IndexVersion(ctx, v) })
	if err != nil {
		return false, 0, err
	}
	if done {
		more, err := s.q.QueueUnindexed(ctx)
		return more == 0, 0, err
	}
	if busy, err := s.q.AnyPending(ctx); err != nil || !busy {
		return false, 0, err
	}
	return false, 4 * backfillTurn, nil
}

// IndexVersion reads a stored archive for its inventory, and applies the threat
// list to it. What today's rules find is dropped: only a rescan may change that.
func (s *Service) IndexVersion(ctx context.Context, v store.Version) error {
	fresh, err := s.Analyse(ctx, v)
	if err != nil {
		return err
	}
	_, err = s.core.Update(ctx, v, func(c *vetting.Change) error {
		if owed, err := c.Queries.LeaveBacklog(ctx, string(vetting.IndexTask), v.ID); err != nil || owed == 0 {
			return err
		}
		if _, err := c.Queries.GetSketch(ctx, v.ID); !store.Missing(err) {
			return err // A rescan has indexed it.
		}
		if fresh.Inventory == nil {
			stored, err := vetting.LoadScan(ctx, c.Queries, *c.Version.ScanID)
			if err != nil {
				return err
			}
			fresh = stored.Report
			fresh.Inventory = &report.Inventory{Mentions: reportedHosts(fresh)}
		}
		if err := c.Index(ctx, &fresh); err != nil {
			return err
		}
		return c.Amend(ctx, lifecycle.Indicator, account.System())
	})
	return err
}

// reportedHosts is all that is known of the addresses in an archive that is gone or cannot be read.
func reportedHosts(rep report.Report) (mentions []report.Mention) {
	add := func(host, path string, line int) {
		// How it is used is not known, so no trust covers it.
		mentions = append(mentions, report.Mention{Kind: report.URLIndicator, Value: indicator.Address(host, "", ""), Path: path, Line: line, Unsafe: true})
	}
	for _, capability := range rep.Capabilities {
		if capability.Kind == report.ContactsHost {
			add(capability.Value, capability.Path, capability.Line)
		}
	}
	for _, f := range rep.Findings {
		for _, each := range f.Indicators {
			if each.Kind == report.HostIndicator && f.Step == "" {
				add(each.Value, f.Path, f.Line)
			}
		}
	}
	return mentions
}
