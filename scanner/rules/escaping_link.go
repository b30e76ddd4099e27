package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("escaping-link", escapingLink) }

func escapingLink(s *skill) []draft {
	var drafts []draft
	for gap, at := range s.gaps(fact.Escaping) {
		at.Target = fact.Literal(gap.Reason)
		d := draft{
			At: at, Severity: report.High,
			Analysis: fmt.Sprintf("%s is a link to %s, outside the skill. Once installed, reading or writing it reaches that file on the user's machine.",
				s.quote(gap.Span.File.Path), s.quote(gap.Reason)),
		}
		if place := known.Path(gap.Reason); place.Is(known.CredentialStore | known.AgentSecrets | known.AuthorizedKeys) {
			d.Severity = report.Critical
			d.Analysis += " That path holds " + place.What + "."
		}
		drafts = append(drafts, d)
	}
	return drafts
}
