package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkRemoteInstructions(s *rule.Skill) []rule.Draft {
	drafts := query.Steered(s, fact.ObeysRemote, query.Harm{
		Outcome: "The text at the source changes after review, and the agent obeys the new text.",
		Impact:  "can give orders to every agent that has the skill, without a new version or a scan.",
		ByHost:  true,
	})
	for i := range drafts {
		d := &drafts[i]
		if d.At.Entry != nil {
			d.Related = append([]fact.Step{{Span: d.At.Entry.Span, Label: "the order is set to repeat"}}, d.Related...)
			d.Analysis += " It is part of a task or standing note, so it happens again and again with nobody watching."
		}
		if throwaway := tables.Throwaway(tables.Host(d.At.Target.Text)); throwaway != "" && !query.SteeringOf(d.At).Scored {
			d.Severity = report.Critical
			d.Analysis += " The source is " + throwaway + "."
		}
	}
	return drafts
}
