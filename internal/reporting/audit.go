package reporting

import (
	"context"
	"slices"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/store"
)

// Audit searches the audit log, newest first.
func (s *Service) Audit(ctx context.Context, filter api.AuditFilter) (api.Page[api.AuditEntry], error) {
	before, err := filter.Before()
	if err != nil {
		return api.Page[api.AuditEntry]{}, err
	}
	patterns := append(store.Words(filter.Search), "%")
	longest := slices.MaxFunc(patterns, func(a, b string) int { return len(a) - len(b) })
	rows, err := s.q.SearchAudit(ctx, store.SearchAuditParams{
		Before: before, PeopleOnly: filter.PeopleOnly, Longest: longest, Patterns: patterns, PageSize: filter.Fetch(),
	})
	return api.NewPage(filter.Paging, rows, func(row store.AuditLog) api.AuditEntry {
		return api.AuditEntry{Actor: row.Actor, Action: row.Action, Target: row.Target, Detail: row.Detail, At: row.CreatedAt}
	}, func(row store.AuditLog) string { return api.IDCursor(row.ID) }), err
}
