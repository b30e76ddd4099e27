package moderation

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/format/sheet"
	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/threatlist"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/scanner/report"
)

// ParseThreat checks one entry.
func ParseThreat(req api.ThreatRequest) (threatlist.Entry, error) {
	entry, err := threatlist.NewEntry(string(req.Kind), req.Value, string(req.Action), req.Reason)
	if err != nil {
		return entry, fault.New(fault.Invalid, "bad_indicator", "This cannot be listed: %s.", err)
	}
	return entry, nil
}

// ParseThreats reads a list in CSV.
func ParseThreats(data []byte) ([]threatlist.Entry, error) {
	entries, err := threatlist.ReadCSV(data)
	if err != nil {
		return nil, fault.New(fault.Invalid, "bad_indicators", "Nothing was imported: %s.", err)
	}
	return entries, nil
}

func requestOf(e threatlist.Entry) api.ThreatRequest {
	return api.ThreatRequest{Kind: e.Kind, Value: e.Text, Action: e.Action, Reason: e.Reason}
}

func threatOf(row store.ThreatEntry) api.Threat {
	return api.Threat{
		ID: row.ID, ThreatRequest: requestOf(vetting.ThreatEntryOf(row)), Revision: row.Revision,
		Author: row.CreatedBy, CreatedAt: row.CreatedAt, RemovedBy: row.RemovedBy, RemovedAt: row.RemovedAt,
	}
}

// Threats lists the entries in force, or the removed ones, newest first.
func (s *Service) Threats(ctx context.Context, filter api.ThreatFilter) (list api.ThreatList, err error) {
	params := store.ListThreatEntriesParams{
		Removed: filter.Removed, Kind: store.Text(string(filter.Kind)), Action: store.Text(string(filter.Action)),
		Patterns: store.Words(filter.Search), Keys: coveringKeys(filter.Search), PageSize: filter.Fetch(),
	}
	if params.Before, err = filter.Before(); err != nil {
		return list, err
	}
	rows, err := s.q.ListThreatEntries(ctx, params)
	if err != nil {
		return list, err
	}
	list.Page = api.NewPage(filter.Paging, rows, threatOf, func(row store.ThreatEntry) string { return api.IDCursor(row.ID) })
	if list.Applying, err = s.backlog(ctx, vetting.MatchTask); err != nil {
		return list, err
	}
	list.Unindexed, err = s.backlog(ctx, vetting.IndexTask)
	return list, err
}

// coveringKeys lists the keys of the entries that would match a pasted value.
func coveringKeys(text string) (values []string) {
	pasted, err := indicator.Parse("", store.Text(text))
	if err != nil {
		return nil
	}
	keys := []indicator.Key{pasted.Key}
	if pasted.Kind == report.HostIndicator || pasted.Kind == report.URLIndicator {
		keys = indicator.Keys(report.Mention{Kind: report.URLIndicator, Value: pasted.Value})
	}
	for _, key := range keys {
		for covering := range key.Covering() {
			values = append(values, covering.Value)
		}
	}
	return values
}

func (s *Service) backlog(ctx context.Context, task vetting.Task) (int, error) {
	count, err := s.q.CountOwed(ctx, string(task))
	return int(count), err
}

// ExportThreats writes the entries in force as CSV that an import reads.
func (s *Service) ExportThreats(ctx context.Context, out io.Writer) error {
	rows, err := s.q.ListLiveThreatEntries(ctx)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(out, sheet.BOM); err != nil {
		return err
	}
	w := sheet.NewWriter(out)
	if err := w.Write(slices.Concat(threatlist.Columns, []string{"author", "created_at"})...); err != nil {
		return err
	}
	for _, row := range rows {
		if err := w.Write(row.Kind, row.Value, row.Action, row.Reason, row.CreatedBy, row.CreatedAt.UTC().Format(time.RFC3339)); err != nil {
			return err
		}
	}
	return w.Flush()
}

// mayList checks who may add or remove entries. They reach every publisher.
func mayList(who account.Principal, entries ...threatlist.Entry) error {
	if who.Only != "" {
		return fault.New(fault.Forbidden, "forbidden", "This token is confined to one publisher, and the threat list applies to all.")
	}
	if i := slices.IndexFunc(entries, func(e threatlist.Entry) bool { return e.Action == indicator.Trust }); i >= 0 && !who.Can(account.Administer) {
		return fault.New(fault.Forbidden, "forbidden", "Only an admin can give or take back trust, as for %s.", entries[i].Text)
	}
	return nil
}

// unlisted leaves out the entries that are on the list, or that repeat an earlier one.
func unlisted(listed, entries []threatlist.Entry) []threatlist.Entry {
	type identity struct {
		indicator.Key
		indicator.Action
	}
	seen := map[identity]bool{}
	for _, e := range listed {
		seen[identity{e.Key, e.Action}] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e threatlist.Entry) bool {
		repeated := seen[identity{e.Key, e.Action}]
		seen[identity{e.Key, e.Action}] = true
		return repeated
	})
}

// editThreats changes the list under its lock, and queues the job that applies the change.
func (s *Service) editThreats(ctx context.Context, edit func(q *store.Queries, revision int64) error) error {
	return s.core.InTx(ctx, func(tx pgx.Tx, q *store.Queries) error {
		if err := q.LockThreatList(ctx); err != nil {
			return err
		}
		revision, err := q.ThreatListRevision(ctx)
		if err != nil {
			return err
		}
		if err := edit(q, revision+1); err != nil {
			return err
		}
		_, err = s.core.Jobs.InsertTx(ctx, tx, queue.MatchThreats{Revision: revision + 1}, nil)
		return err
	})
}

// addThreats stores those of the entries that are new, and counts the versions that they match.
func addThreats(ctx context.Context, q *store.Queries, who account.Principal, entries []threatlist.Entry, revision int64) ([]store.ThreatEntry, int, error) {
	listed, err := vetting.ThreatEntries(ctx, q)
	if err != nil {
		return nil, 0, err
	}
	entries = unlisted(listed, entries)
	if err := mayList(who, entries...); err != nil {
		return nil, 0, err
	}
	params := store.InsertThreatEntriesParams{CreatedBy: who.Name, Revision: revision}
	for _, e := range entries {
		params.Kinds, params.Vals, params.Keys = append(params.Kinds, string(e.Kind)), append(params.Vals, e.Text), append(params.Keys, e.Value)
		params.Actions, params.Reasons = append(params.Actions, string(e.Action)), append(params.Reasons, e.Reason)
	}
	rows, err := q.InsertThreatEntries(ctx, params)
	if err != nil {
		return nil, 0, err
	}
	matches, err := matching(ctx, q, keysOf(entries))
	return rows, len(matches), err
}

func errListed(e threatlist.Entry) error {
	return fault.New(fault.Conflict, "indicator_exists", "%s is on the list already, with the action %s.", e.Text, e.Action)
}

func auditThreat(ctx context.Context, q *store.Queries, who account.Principal, action string, row store.ThreatEntry, matches int) error {
	return q.Audit(ctx, who.Actor, action, fmt.Sprintf("%s %s #%d", row.Kind, row.Value, row.ID),
		fmt.Sprintf("%s\nThe action is %s. It matches %s.", row.Reason, row.Action, api.Count(matches, "stored version")))
}

// AddThreat lists one entry, and starts to apply it to the stored versions.
func (s *Service) AddThreat(ctx context.Context, who account.Principal, entry threatlist.Entry) (added api.AddedThreat, err error) {
	err = s.editThreats(ctx, func(q *store.Queries, revision int64) error {
		rows, matches, err := addThreats(ctx, q, who, []threatlist.Entry{entry}, revision)
		if err != nil {
			return err
		} else if len(rows) == 0 {
			return errListed(entry)
		}
		added = api.AddedThreat{Threat: threatOf(rows[0]), Matches: matches}
		return auditThreat(ctx, q, who, "indicator.added", rows[0], matches)
	})
	return added, err
}

// ImportThreats is AddThreat for many entries, all or none. It skips those that are listed.
func (s *Service) ImportThreats(ctx context.Context, who account.Principal, entries []threatlist.Entry) (result api.ThreatImport, err error) {
	err = s.editThreats(ctx, func(q *store.Queries, revision int64) error {
		rows, matches, err := addThreats(ctx, q, who, entries, revision)
		if result = (api.ThreatImport{Added: len(rows), Listed: len(entries) - len(rows), Matches: matches}); err != nil || len(rows) == 0 {
			return err
		}
		return q.Audit(ctx, who.Actor, "indicators.imported", "threat list", fmt.Sprintf("Added %s, #%d to #%d, and skipped %d that were listed. They match %s.",
			api.Count(len(rows), "indicator"), rows[0].ID, rows[len(rows)-1].ID, result.Listed, api.Count(matches, "stored version")))
	})
	return result, err
}

// RemoveThreat takes an entry out of force, and undoes what it did. The entry is kept.
func (s *Service) RemoveThreat(ctx context.Context, who account.Principal, id int64) error {
	_, err := s.switchThreat(ctx, who, id, true)
	return err
}

// RestoreThreat puts a removed entry in force again.
func (s *Service) RestoreThreat(ctx context.Context, who account.Principal, id int64) (api.Threat, error) {
	return s.switchThreat(ctx, who, id, false)
}

func (s *Service) switchThreat(ctx context.Context, who account.Principal, id int64, remove bool) (threat api.Threat, err error) {
	err = s.editThreats(ctx, func(q *store.Queries, revision int64) error {
		row, err := q.GetThreatEntry(ctx, id)
		if err != nil {
			return store.OrMissing(err, "indicator")
		}
		entry := vetting.ThreatEntryOf(row)
		if err := mayList(who, entry); err != nil {
			return err
		}
		if err := precondition.Unchanged(ctx, int(row.Revision), "This indicator was removed or restored after you opened the page."); err != nil {
			return err
		}
		if removed := row.RemovedAt != nil; removed && remove {
			return fault.New(fault.Conflict, "no_change", "%s has removed this indicator already.", row.RemovedBy)
		} else if !removed && !remove {
			return errListed(entry)
		}
		matches, err := matching(ctx, q, []indicator.Key{entry.Key})
		if err != nil {
			return err
		}
		action, removedBy := "indicator.restored", ""
		if remove {
			action, removedBy = "indicator.removed", who.Name
			if err := checkImpartial(ctx, q, who, matches); err != nil {
				return err
			}
		}
		if row, err = q.SetThreatEntryRemoved(ctx, removedBy, revision, id); store.Duplicate(err) {
			return errListed(entry)
		} else if err != nil {
			return err
		}
		if err := s.confirmSwitch(ctx, q, row, matches); err != nil {
			return err
		}
		threat = threatOf(row)
		return auditThreat(ctx, q, who, action, row, len(matches))
	})
	return threat, err
}

// checkImpartial keeps a moderator from releasing their own versions by removing an entry.
func checkImpartial(ctx context.Context, q *store.Queries, who account.Principal, versionIDs []int64) error {
	if who.Role == account.Admin {
		return nil
	}
	if own, err := q.AnyOwnVersion(ctx, versionIDs, who.Grants, who.UserID); err != nil || !own {
		return err
	}
	return fault.New(fault.Forbidden, "own_skill", "This indicator matches a version of your own, so another moderator has to remove it.")
}

// confirmSwitch asks with the consequences of the list as the transaction has it.
func (s *Service) confirmSwitch(ctx context.Context, q *store.Queries, row store.ThreatEntry, matches []int64) error {
	if !precondition.Asks(ctx) {
		return nil
	}
	entries, err := vetting.ThreatEntries(ctx, q)
	if err != nil {
		return err
	}
	p, err := s.threatEffects(ctx, q, threatlist.New(entries), matches)
	if err != nil {
		return err
	}
	verb, atLeast := "Restore", ""
	if row.RemovedAt != nil {
		verb = "Remove"
	}
	if !p.Complete {
		atLeast = "at least "
	}
	return precondition.Confirm(ctx, "%s %s? Of the %s that it matches, that approves %s%d, revokes %d and rejects %d.",
		verb, row.Value, api.Count(len(matches), "version"), atLeast, p.Approved, p.Revoked, p.Rejected)
}
