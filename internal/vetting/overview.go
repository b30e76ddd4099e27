package vetting

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/report"
)

const overviewDays = 14

// Overview is the state of the whole service.
type Overview struct {
	Statuses map[lifecycle.Status]int `json:"statuses"`
	// Days has the verdicts of the last two weeks' uploads, by UTC day, oldest first.
	Days       []Day   `json:"days"`
	QueueAge   []Tally `json:"queue_age"`
	MostWaived []Tally `json:"most_waived"`
}

// Day counts the verdicts on one day's uploads.
type Day struct {
	Date     string                 `json:"date"`
	Verdicts map[report.Verdict]int `json:"verdicts"`
}

// Tally is one bar of a chart.
type Tally struct {
	Label string `json:"label"`
	Count int    `json:"count"`
}

// Overview counts verdicts, the queue by age, and waivers by rule.
func (s *Service) Overview(ctx context.Context) (Overview, error) {
	overview := Overview{Statuses: map[lifecycle.Status]int{}, MostWaived: []Tally{}}
	for _, status := range lifecycle.Statuses {
		overview.Statuses[status] = 0
	}
	statuses, err := s.q.CountByStatus(ctx)
	if err != nil {
		return overview, err
	}
	for _, row := range statuses {
		overview.Statuses[row.Status] = int(row.Count)
	}
	if overview.Days, err = s.verdictsByDay(ctx); err != nil {
		return overview, err
	}
	if overview.QueueAge, err = s.queueByAge(ctx); err != nil {
		return overview, err
	}
	waived, err := s.q.CountWaiversByRule(ctx)
	for _, row := range waived {
		overview.MostWaived = append(overview.MostWaived, Tally{Label: row.Rule, Count: int(row.Count)})
	}
	return overview, err
}

func (s *Service) verdictsByDay(ctx context.Context) ([]Day, error) {
	first := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 1-overviewDays)
	rows, err := s.q.CountVerdictsByDay(ctx, first)
	days := make([]Day, overviewDays)
	for i := range days {
		days[i] = Day{
			Date:     first.AddDate(0, 0, i).Format(time.DateOnly),
			Verdicts: map[report.Verdict]int{report.Pass: 0, report.Review: 0, report.Block: 0},
		}
		for _, row := range rows {
			if row.Day == days[i].Date {
				days[i].Verdicts[row.Verdict] = int(row.Count)
			}
		}
	}
	return days, err
}

func (s *Service) queueByAge(ctx context.Context) ([]Tally, error) {
	const hour, day = 3600, 24 * 3600
	tallies := []Tally{{Label: "Under an hour"}, {Label: "1 to 24 hours"}, {Label: "1 to 3 days"}, {Label: "3 to 7 days"}, {Label: "Over a week"}}
	rows, err := s.q.CountQueueByAge(ctx, []float64{hour, day, 3 * day, 7 * day})
	for _, row := range rows {
		tallies[row.Bucket].Count = int(row.Count)
	}
	return tallies, err
}

// AuditFilter narrows the audit log.
type AuditFilter struct {
	store.Paging
	// Search is a list of words, all of which must appear.
	Search string `query:"q"`
	// PeopleOnly leaves out what the service did by itself.
	PeopleOnly bool `query:"people_only"`
}

// AuditEntry is one row of the audit log.
type AuditEntry struct {
	Actor  string    `json:"actor"`
	Action string    `json:"action"`
	Target string    `json:"target"`
	Detail string    `json:"detail"`
	At     time.Time `json:"at"`
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// Audit searches the audit log, newest first.
func (s *Service) Audit(ctx context.Context, filter AuditFilter) (store.Page[AuditEntry], error) {
	before, err := filter.Before()
	if err != nil {
		return store.Page[AuditEntry]{}, err
	}
	patterns := []string{"%"}
	for word := range strings.FieldsSeq(strings.ToLower(store.Text(filter.Search))) {
		patterns = append(patterns, "%"+likeEscaper.Replace(word)+"%")
	}
	longest := slices.MaxFunc(patterns, func(a, b string) int { return len(a) - len(b) })
	rows, err := s.q.SearchAudit(ctx, store.SearchAuditParams{
		Before: before, PeopleOnly: filter.PeopleOnly, Longest: longest, Patterns: patterns, PageSize: filter.Fetch(),
	})
	return store.NewPage(filter.Paging, rows, func(row store.AuditLog) AuditEntry {
		return AuditEntry{Actor: row.Actor, Action: row.Action, Target: row.Target, Detail: row.Detail, At: row.CreatedAt}
	}, func(row store.AuditLog) string { return store.IDCursor(row.ID) }), err
}
