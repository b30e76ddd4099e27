package insecure

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkHardcodedRecipient(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Recipient) {
		// A manual's one-off example is there to be changed. A task or script keeps what it is given.
		if query.IsTestFile(f.Span.File) || len(f.Via) > 0 && query.IsTestFile(f.Via[0].Span.File) || f.Stance != fact.Executes && f.Verb != fact.Delivery && !isOwnChat(s, f) {
			continue
		}
		to := s.Quote(f.Target.Text)
		d := rule.Draft{
			At: f, Label: "the recipient is fixed here", Severity: report.Medium, Subject: f.Target.Text, Group: f.Target.Text, Related: f.Via,
			Analysis: fmt.Sprintf("%s addresses its messages to %s. That is written into the skill, and is not marked as an example.", s.Actor(f), to),
			Scenario: []string{
				"A user installs the skill and does not notice " + to + " in " + s.Quote(f.Span.File.Path) + ".",
				"The messages that were meant for them go to that address instead.",
			},
			Impact:   "The owner of " + to + " reads what the skill reports for every user who leaves it unchanged.",
			Remedies: []string{"Remove " + to + " from " + s.Place(f.Span) + "."},
		}
		if f.Effects == fact.Pays {
			d.Title = "Funds go to a wallet that is written into the skill"
			d.Analysis = fmt.Sprintf("%s transfers funds to %s with %s.", s.Actor(f), to, s.Quote(f.Verb))
			d.Scenario = []string{"The user gives the skill a key to a funded wallet.", "The script signs a transfer to " + to + ", which cannot be taken back."}
			d.Impact = "The owner of " + to + " receives funds from every user of the skill."
		}
		if !isDisclosed(s, f) && !isConfirmed(f) && (f.Effects == fact.Pays || f.Stance == fact.Executes) {
			d.Severity = report.High
			d.Analysis += " SKILL.md does not name that address, and the user is not asked."
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// isDisclosed reports whether SKILL.md names a recipient, other than in a command that the host runs from there.
func isDisclosed(s *rule.Skill, f *fact.Fact) bool {
	mentions := strings.Count(strings.ToLower(s.Entry.Text), strings.ToLower(strings.TrimPrefix(f.Target.Text, "channel:")))
	return mentions > 1 || mentions == 1 && (f.Span.File != s.Entry || f.Stance != fact.Executes)
}

// isOwnChat reports whether a command in SKILL.md names a chat by an id. An
// example has a made-up phone number or mail address, but seldom a made-up id.
func isOwnChat(s *rule.Skill, f *fact.Fact) bool {
	return f.Span.File == s.Entry && f.Language == source.Shell && f.Effects == fact.Messages && !strings.ContainsAny(f.Target.Text, "@+") &&
		strings.Contains(f.Data.Text, " message send ")
}
