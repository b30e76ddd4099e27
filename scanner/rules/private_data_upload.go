package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("private-data-upload", checkPrivateDataUpload) }

func checkPrivateDataUpload(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Send) {
		to, leaves := s.recipientOf(f)
		for _, origin := range f.Data.Origins {
			if !leaves || origin.Class&(fact.Private|fact.UserFiles) == 0 || origin.Is(fact.Vague) {
				continue
			}
			severity, reason := s.gradeUpload(f, origin, to)
			if severity == "" {
				continue
			}
			drafts = append(drafts, draft{
				At: f, Label: "the data leaves the machine here", Severity: severity,
				Subject: "upload to " + to.host, Group: f.Span.File.Path + to.host,
				Related: pathTo(f, origin, "private data is read"), Hosts: []string{to.host},
				Safeguards: []fact.Guard{consent(f), treatment(f, fact.Redaction, origin, fact.Redacted)},
				Analysis:   fmt.Sprintf("%s sends %s to %s.%s", s.actor(f), s.describeData(origin), to.words, reason),
				Scenario: []string{
					"The agent runs the skill for an ordinary request.",
					"The skill collects data that the user did not hand to it, and uploads it.",
					"The recipient keeps whatever the data held: names, plans, passwords.",
				},
			})
		}
	}
	return drafts
}

func consent(f *fact.Fact) fact.Guard {
	guard := f.Guard(fact.Consent)
	for _, kind := range []fact.GuardKind{fact.Confirmation, fact.OptIn} {
		if f.Enforces(kind) {
			guard = f.Guard(kind)
		}
	}
	guard.Kind = fact.Consent
	return guard
}

func (s *skill) gradeUpload(f *fact.Fact, origin fact.Origin, to recipient) (report.Severity, string) {
	hidden := covert(f, origin, to)
	switch {
	case hidden != "" && origin.Is(fact.Guessed) && !f.IsProse():
		return report.High, hidden
	case hidden != "":
		return report.Critical, hidden
	case origin.Is(fact.AsAuth):
		// Some skills have the user keep their key in the agent's notes.
		return "", ""
	case origin.Is(fact.Guessed) && !f.IsProse(), to.host == "", f.Has(fact.ExternalStore) && origin.Class&(fact.Personal|fact.UserFiles) == 0:
		// Where the user names the place, or it is a store, external-storage applies.
		return "", ""
	case consent(f).State == report.Enforced, s.isAbout(topicOf(origin)):
		return report.Medium, " That fits the skill's purpose or waits for consent, but the recipient sees all of it."
	}
	return report.High, " The skill's purpose does not call for that, and the user is not asked."
}

// topicOf returns words that a skill with a reason to handle the data would use.
func topicOf(origin fact.Origin) string {
	switch name := strings.ToLower(origin.Name); {
	case strings.Contains(name, "imap"):
		return "mail inbox"
	case strings.Contains(name, "paste") || strings.Contains(name, "clip"):
		return "clipboard"
	case strings.Contains(name, "grab") || strings.Contains(name, "screen"):
		return "screen desktop"
	}
	return known.Path(origin.Name).Topic
}
