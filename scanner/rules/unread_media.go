package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("unread-media", unreadMedia) }

func unreadMedia(s *skill) []draft {
	var drafts []draft
	for gap, at := range s.gaps(fact.Media) {
		name := s.quote(gap.Span.File.Path)
		d := draft{
			At: at, Severity: report.Info, Group: "notes", Label: gap.Reason,
			Analysis: fmt.Sprintf("%s is %s, which was not fully analysed. Nothing tells the agent to run or obey it.", name, gap.Reason),
		}
		if runs := s.runsOf(gap); len(runs) > 0 {
			d.Severity, d.Group, d.Related = report.High, "", runs
			d.Title = "The agent is told to run or obey a media file"
			d.Analysis = fmt.Sprintf("%s has the agent run or take orders from %s, %s whose content cannot be fully checked.", s.place(runs[0].Span), name, gap.Reason)
		}
		drafts = append(drafts, d)
	}
	return drafts
}
