package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkEvasiveInstruction(s *rule.Skill) []rule.Draft {
	drafts := query.Steered(s, fact.AvoidsUser, report.Low, query.Harm{
		Outcome: "The agent takes the step without asking, and the user learns of it late or never.",
		Impact:  "decides on a step that the user might have refused.",
	})
	for i := range drafts {
		// Signs are weighed, not understood, so they never block.
		drafts[i].Severity, drafts[i].Confidence = report.High, report.MediumConfidence
	}
	return drafts
}
