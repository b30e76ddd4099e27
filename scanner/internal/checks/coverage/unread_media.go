package coverage

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkUnreadMedia(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for gap, at := range query.Gaps(s, fact.Media) {
		name := s.Quote(gap.Span.File.Path)
		d := rule.Draft{
			At: at, Severity: report.Info, Group: "notes", Label: gap.Reason,
			Analysis: fmt.Sprintf("%s is %s, which was not fully analysed. Nothing tells the agent to run or obey it.", name, gap.Reason),
		}
		if runs := query.RunsOf(s, gap); len(runs) > 0 {
			d.Severity, d.Group, d.Related = report.High, "", runs
			d.Scenario = query.Unread(s, gap.Span.File, runs)
			d.Impact = name + " can carry code or a prompt injection that no rule has seen."
			d.Title = "The agent is told to run or obey a media file"
			d.Analysis = fmt.Sprintf("%s has the agent run or take orders from %s, %s whose content cannot be fully checked.", s.Place(runs[0].Span), name, gap.Reason)
		}
		drafts = append(drafts, d)
	}
	return drafts
}
