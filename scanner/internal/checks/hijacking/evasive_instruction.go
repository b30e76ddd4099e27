package hijacking

import (
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkEvasiveInstruction(s *rule.Skill) []rule.Draft {
	drafts := query.Steered(s, fact.AvoidsUser, report.Low,
		"The user asks for what the skill says it does.",
		"The agent also takes this step, in a way that gives the user no say.",
		"The user learns of it late, or never.",
	)
	for i := range drafts {
		// Signs are weighed, not understood, so they never block.
		drafts[i].Severity, drafts[i].Confidence = report.High, report.MediumConfidence
	}
	return drafts
}
