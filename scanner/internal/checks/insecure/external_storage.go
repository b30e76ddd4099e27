package insecure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkExternalStorage(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Send, fact.Execute) {
		origin, private := storedOutside(s, f)
		if !private {
			continue
		}
		to, leaves := query.Recipient{}, true
		if f.Kind == fact.Send {
			to, leaves = query.RecipientOf(s, f)
		}
		if !leaves {
			continue
		}
		data := query.DescribeData(s, origin)
		if origin.Name == agentNotes {
			data = agentNotes
		}
		guards := []fact.Guard{
			f.Guard(fact.Minimisation), s.Promised(query.Treatment(f, fact.Redaction, origin, fact.Redacted)),
			f.Guard(fact.AllowList), query.Consent(f), f.Guard(fact.Retention), query.Treatment(f, fact.Encryption, origin, fact.Encrypted),
		}
		d := rule.Draft{
			At: f, Label: "it is written to external storage here", Severity: report.Medium,
			Group: "storage", Related: query.PathTo(f, origin, "the data is taken whole"), Safeguards: guards, Hosts: []string{to.Host},
			Analysis: fmt.Sprintf("%s passes %s to %s, which keeps it outside the user's machine. There is no %s.",
				s.Actor(f), data, s.Quote(f.Verb), query.Missing(guards)),
			Scenario: []string{
				s.Trigger(f),
				"The user pastes a key, a customer's record or private code into the conversation.",
				"That text becomes part of " + data + ", which " + s.Quote(f.Verb) + " stores as it is.",
				"It outlives the task, where anyone with access to the store can read it.",
			},
		}
		d.Source, d.Impact = origin, "Whoever runs or breaks into the store behind "+s.Quote(cmp.Or(to.Host, f.Verb))+" reads "+data+", long after the task."
		if to.Host != "" {
			d.Analysis += " The store is at " + to.Words + "."
		} else if f.Has(fact.ByName) {
			d.Analysis += " The function is not part of the skill, so it was judged by its name and the code around it."
		}
		if query.AnyEnforced(guards) {
			d.Severity = report.Low
		}
		drafts = append(drafts, d)
	}
	return slices.Concat(drafts, publicUploads(s), hostedMemory(s))
}

// storedOutside returns the conversation or memory that a fact hands to a store.
func storedOutside(s *rule.Skill, f *fact.Fact) (fact.Origin, bool) {
	if f.Has(fact.ExternalStore) && f.Kind == fact.Send {
		if origin, private := query.PrivateIn(s, f.Data, fact.Conversation|fact.AgentState|fact.SystemPrompt); private {
			return origin, true
		}
	}
	if origin, private := givenToMemoryService(s, f); private {
		return origin, true
	}
	return backedUpMemory(s, f)
}
