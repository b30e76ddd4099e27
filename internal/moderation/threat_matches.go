package moderation

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/threatlist"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
)

func keysOf(entries []threatlist.Entry) []indicator.Key {
	keys := make([]indicator.Key, len(entries))
	for i, e := range entries {
		keys[i] = e.Key
	}
	return keys
}

// matching lists the IDs of the versions that have any of the keys, newest first.
func matching(ctx context.Context, q *store.Queries, keys []indicator.Key) ([]int64, error) {
	var kinds, starts, ends []string
	for _, key := range keys {
		kinds, starts, ends = append(kinds, string(key.Kind)), append(starts, key.Value), append(ends, key.End())
	}
	return q.ListMatchingIDs(ctx, kinds, starts, ends)
}

// FindMatches puts the versions that a change of the list touches in the backlog.
func (s *Service) FindMatches(ctx context.Context, revision int64) error {
	if err := s.q.AwaitIndexing(ctx); err != nil {
		return err
	}
	return s.core.InTx(ctx, func(tx pgx.Tx, q *store.Queries) error {
		changed, err := q.ListChangedThreatEntries(ctx, revision)
		if err != nil {
			return err
		}
		keys := []indicator.Key{{Kind: vetting.IncompleteKey}}
		for _, row := range changed {
			keys = append(keys, vetting.ThreatEntryOf(row).Key)
		}
		ids, err := matching(ctx, q, keys)
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := q.QueueMatches(ctx, ids); err != nil {
			return err
		}
		_, err = s.core.Jobs.InsertTx(ctx, tx, queue.MatchThreats{}, nil)
		return err
	})
}

// ApplyMatches applies the list to that backlog for a few seconds, and reports whether it is empty.
func (s *Service) ApplyMatches(ctx context.Context) (done bool, err error) {
	return s.core.WorkOff(ctx, vetting.MatchTask, 5*time.Second, func(v store.Version) error {
		_, err := s.core.Update(ctx, v, func(c *vetting.Change) error {
			// The row goes before the list is read, so that a later change puts it back.
			if owed, err := c.Queries.LeaveBacklog(ctx, string(vetting.MatchTask), v.ID); err != nil || owed == 0 {
				return err
			}
			return c.Amend(ctx, lifecycle.Indicator, account.System())
		})
		return err
	})
}

// PreviewThreats says what adding the entries would do.
func (s *Service) PreviewThreats(ctx context.Context, who account.Principal, entries []threatlist.Entry) (preview api.ThreatPreview, err error) {
	listed, err := vetting.ThreatEntries(ctx, s.q)
	if err != nil {
		return preview, err
	}
	fresh := unlisted(listed, entries)
	if err := mayList(who, fresh...); err != nil {
		return preview, err
	}
	matches, err := matching(ctx, s.q, keysOf(fresh))
	if err != nil {
		return preview, err
	}
	if preview, err = s.threatEffects(ctx, s.q, threatlist.New(slices.Concat(listed, fresh)), matches); err != nil {
		return preview, err
	}
	preview.ThreatImport = api.ThreatImport{Added: len(fresh), Listed: len(entries) - len(fresh), Matches: len(matches)}
	for _, e := range fresh[:min(len(fresh), api.MaxPageSize)] {
		preview.Entries = append(preview.Entries, requestOf(e))
	}
	preview.Unindexed, err = s.backlog(ctx, vetting.IndexTask)
	return preview, err
}

// mostMatchesJudged bounds the versions that one preview judges.
const mostMatchesJudged = 1000

func (s *Service) threatEffects(ctx context.Context, q *store.Queries, list threatlist.List, ids []int64) (api.ThreatPreview, error) {
	preview := api.ThreatPreview{Items: []api.ThreatEffect{}, Entries: []api.ThreatRequest{}, Complete: len(ids) <= mostMatchesJudged}
	p, _, err := s.core.CurrentPolicy(ctx, q)
	if err != nil {
		return preview, err
	}
	versions, err := q.ListVersionsByIDs(ctx, ids[:min(len(ids), mostMatchesJudged)])
	for _, v := range versions {
		after, err := s.underList(ctx, q, v, list, p)
		if err != nil {
			return preview, err
		}
		preview.Add(api.ThreatEffect{Summary: s.core.Summarise(v), NewVerdict: after.Verdict, NewStatus: after.Status, NewQueued: vetting.NeedsModerator(after)})
	}
	return preview, err
}

// underList returns the version as Change.Amend would leave it.
func (s *Service) underList(ctx context.Context, q *store.Queries, v store.Version, list threatlist.List, p policy.Policy) (store.Version, error) {
	if v.ScanID == nil {
		return v, nil
	}
	scan, differs, err := s.core.Reassemble(ctx, q, v, &list, p)
	if err != nil || !differs {
		return v, err
	}
	// No stored scan has this ID, so the new findings are compared with those that were approved.
	v.ScanID = new(int64(0))
	if v, err = vetting.Restored(ctx, q, v, scan, p, lifecycle.Indicator); err != nil {
		return v, err
	}
	judgement, err := vetting.Assess(ctx, q, &v, scan, p)
	if status := lifecycle.Next(vetting.StateOf(v), judgement, lifecycle.Indicator); status != v.Status {
		v.Status, v.Flagged = status, false
	}
	return v, err
}
