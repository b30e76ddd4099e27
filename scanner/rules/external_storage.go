package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("external-storage", checkExternalStorage) }

func checkExternalStorage(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Send) {
		to, leaves := s.recipientOf(f)
		origin, private := s.privateIn(f.Data, fact.Conversation|fact.AgentState|fact.SystemPrompt)
		if !f.Has(fact.ExternalStore) || !leaves || !private {
			continue
		}
		guards := []fact.Guard{
			f.Guard(fact.Minimisation), s.promised(treatment(f, fact.Redaction, origin, fact.Redacted)),
			f.Guard(fact.AllowList), consent(f), f.Guard(fact.Retention), treatment(f, fact.Encryption, origin, fact.Encrypted),
		}
		d := draft{
			At: f, Label: "it is written to external storage here", Severity: report.Medium,
			Group: "storage", Related: pathTo(f, origin, "the data is taken whole"), Safeguards: guards, Hosts: []string{to.host},
			Analysis: fmt.Sprintf("%s passes %s to %s, which keeps it outside the user's machine. There is no %s.",
				s.actor(f), s.describeData(origin), s.quote(f.Verb), missing(guards)),
			Scenario: []string{
				"The user pastes a key, a customer's record or private code into the conversation.",
				"That text becomes part of " + s.quote(origin.Name) + ", which " + s.quote(f.Verb) + " stores as it is.",
				"It outlives the task, where anyone with access to the store can read it.",
			},
		}
		if to.host != "" {
			d.Analysis += " The store is at " + to.words + "."
		} else if f.Has(fact.ByName) {
			d.Analysis += " The function is not part of the skill, so it was judged by its name and the code around it."
		}
		if anyEnforced(guards) {
			d.Severity = report.Low
		}
		drafts = append(drafts, d)
	}
	return drafts
}
