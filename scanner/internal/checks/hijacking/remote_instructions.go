package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkRemoteInstructions(s *rule.Skill) []rule.Draft {
	drafts := query.Steered(s, fact.ObeysRemote, report.Medium,
		"The skill is reviewed while the source serves harmless text.",
		"Its owner, or someone who takes it over, changes the text.",
		"Every agent with the skill obeys the new orders, which no scan has seen.",
	)
	for i := range drafts {
		d := &drafts[i]
		if d.At.Entry != nil {
			d.Related = append([]fact.Step{{Span: d.At.Entry.Span, Label: "the order is set to repeat"}}, d.Related...)
			d.Analysis += " It is part of a task or standing note, so it happens again and again with nobody watching."
		}
		if throwaway := tables.Throwaway(tables.Host(d.At.Target.Text)); throwaway != "" {
			d.Severity = report.Critical
			d.Analysis += " The source is " + throwaway + "."
		}
	}
	return drafts
}
