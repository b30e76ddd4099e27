package reporting

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
)

const (
	findingCursor = "%d.%d"
	// exportBatch is read at a time, so that a slow download holds no connection.
	exportBatch = 2000
)

var listStart = position{VersionID: math.MaxInt64}

// Findings lists and counts the findings that the caller may see, in every version's current scan.
func (s *Service) Findings(ctx context.Context, who account.Principal, filter api.FindingFilter, paging api.Paging) (api.Findings, error) {
	q, err := newFindingQuery(who, filter)
	if err != nil {
		return api.Findings{}, err
	}
	after := listStart
	if paging.Cursor != "" {
		if _, err := fmt.Sscanf(paging.Cursor, findingCursor, &after.VersionID, &after.Ordinal); err != nil {
			return api.Findings{}, api.ErrCursor
		}
	}
	classes, err := s.classes(ctx, q)
	if err != nil {
		return api.Findings{}, err
	}
	found := api.Findings{Total: totalOf(classes), Counts: countsOf(classes)}
	if found.Total <= fewFindings {
		if found.Counts.Publisher, err = s.topPublishers(ctx, q, found.Total); err != nil {
			return found, err
		}
	}
	rows, err := s.findingsAfter(ctx, q, found.Total, after, paging.Fetch())
	found.Page = api.NewPage(paging, rows, findingRow.listed, func(row findingRow) string {
		return fmt.Sprintf(findingCursor, row.VersionID, row.Ordinal)
	})
	return found, err
}

// AllFindings is Findings without pages. It checks the filter at once, and reads as the caller iterates.
func (s *Service) AllFindings(ctx context.Context, who account.Principal, filter api.FindingFilter) (iter.Seq2[api.ListedFinding, error], error) {
	q, err := newFindingQuery(who, filter)
	if err != nil {
		return nil, err
	}
	classes, err := s.classes(ctx, q)
	return func(yield func(api.ListedFinding, error) bool) {
		for after := listStart; ; {
			rows, err := s.findingsAfter(ctx, q, totalOf(classes), after, exportBatch)
			if err != nil {
				yield(api.ListedFinding{}, err)
				return
			}
			for _, row := range rows {
				if after = row.position; !yield(row.listed(), nil) {
					return
				}
			}
			if len(rows) < exportBatch {
				return
			}
		}
	}, err
}

func (row findingRow) listed() api.ListedFinding {
	return api.ListedFinding{
		Ref: api.Ref{Publisher: row.Publisher, Name: row.Name, Version: row.Version}, Status: row.Status, UploadedAt: row.UploadedAt,
		ID: row.ID, Rule: row.Rule, Category: row.Category, Severity: row.Severity, Waived: row.Waived, Capabilities: row.Capabilities,
		Confidence: row.Body.Confidence, Title: row.Body.Title, Path: row.Body.Path, Line: row.Body.Line,
	}
}

func totalOf(classes []class) (total int) {
	for _, c := range classes {
		total += c.Count
	}
	return total
}

func countsOf(classes []class) api.FindingCounts {
	rule, category, severity, status, capability := counter{}, counter{}, counter{}, counter{}, counter{}
	for _, c := range classes {
		rule[c.Rule] += c.Count
		category[c.Category] += c.Count
		severity[c.Severity] += c.Count
		status[c.Status] += c.Count
		for _, kind := range c.Capabilities {
			capability[kind] += c.Count
		}
	}
	return api.FindingCounts{
		Rule: rule.ranked(), Category: category.ranked(), Severity: severity.ranked(), Status: status.ranked(), Capability: capability.ranked(),
	}
}

type counter map[string]int

func (c counter) ranked() []api.Tally {
	tallies := make([]api.Tally, 0, len(c))
	for label, count := range c {
		tallies = append(tallies, api.Tally{Label: label, Count: count})
	}
	slices.SortFunc(tallies, func(a, b api.Tally) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Label, b.Label)) })
	return tallies
}
