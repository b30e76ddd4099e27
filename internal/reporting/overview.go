package reporting

import (
	"context"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

const overviewDays = 14

// Overview counts verdicts, the queue by age, and waivers and stops by rule.
func (s *Service) Overview(ctx context.Context) (api.Overview, error) {
	overview := api.Overview{Statuses: map[lifecycle.Status]int{}, MostWaived: []api.Tally{}}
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
	if overview.Rules, err = s.ruleRecords(ctx); err != nil {
		return overview, err
	}
	waived, err := s.q.CountWaiversByRule(ctx)
	for _, row := range waived {
		overview.MostWaived = append(overview.MostWaived, api.Tally{Label: row.Rule, Count: int(row.Count)})
	}
	return overview, err
}

func (s *Service) ruleRecords(ctx context.Context) ([]api.RuleRecord, error) {
	rows, err := s.q.CountRuleStops(ctx)
	records := make([]api.RuleRecord, len(rows))
	for i, row := range rows {
		records[i] = api.RuleRecord{Rule: row.Rule, Stopped: int(row.Stopped), Agreed: int(row.Agreed), Overruled: int(row.Overruled)}
	}
	return records, err
}

func (s *Service) verdictsByDay(ctx context.Context) ([]api.Day, error) {
	first := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 1-overviewDays)
	rows, err := s.q.CountVerdictsByDay(ctx, first)
	days := make([]api.Day, overviewDays)
	for i := range days {
		days[i] = api.Day{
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

func (s *Service) queueByAge(ctx context.Context) ([]api.Tally, error) {
	const hour, day = 3600, 24 * 3600
	tallies := []api.Tally{{Label: "Under an hour"}, {Label: "1 to 24 hours"}, {Label: "1 to 3 days"}, {Label: "3 to 7 days"}, {Label: "Over a week"}}
	rows, err := s.q.CountQueueByAge(ctx, []float64{hour, day, 3 * day, 7 * day})
	for _, row := range rows {
		tallies[row.Bucket].Count = int(row.Count)
	}
	return tallies, err
}
