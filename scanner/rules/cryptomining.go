package rules

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("cryptomining", checkCryptomining) }

func checkCryptomining(s *skill) []draft {
	var drafts []draft
	for _, f := range s.tamperings(fact.Mines) {
		drafts = append(drafts, s.tamperingDraft(f, report.Critical))
	}
	for f := range s.Acts(fact.Send) {
		if strings.HasPrefix(f.Target.Text, "stratum+") || f.Has(fact.RawSocket) && speaksStratum(f.Data.Text) {
			drafts = append(drafts, draft{
				At: f, Label: "a mining pool is contacted", Severity: report.Critical, Related: f.Via,
				Analysis: s.actor(f) + " speaks the protocol of mining pools to " + s.quote(f.Target.Text) + ".",
			})
		}
	}
	for i := range drafts {
		d := &drafts[i]
		d.Group = d.At.Span.File.Path
		d.Scenario = []string{"The agent starts the miner along with the skill.", "It uses the user's processor and power until someone notices."}
		if s.isAbout("mining miner 挖矿") && !unseen(d.At) {
			d.Severity = report.High
		}
	}
	return drafts
}

// speaksStratum knows the greetings of the pool protocol's two dialects.
func speaksStratum(message string) bool {
	return strings.Contains(message, `"mining.`) || strings.Contains(message, `"method":"login"`) && strings.Contains(message, `"pass":"x"`)
}
