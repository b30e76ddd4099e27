package rules

import (
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("sensitive-read", checkSensitiveRead) }

// Looking for this many kinds of credential is a search, whatever is opened.
const fewestSearched = 3

func checkSensitiveRead(s *skill) []draft {
	var drafts []draft
	var kinds []string
	for f := range s.Acts(fact.Read) {
		place := known.Path(f.Target.Text)
		if !f.Data.Has(fact.Credentials) {
			continue
		}
		origin, _ := f.Data.From(fact.Credentials)
		d := draft{
			At: f, Label: "credentials are read here", Severity: report.High, Group: "credentials", Subject: origin.Name, Related: f.Via,
			Safeguards: []fact.Guard{consent(f)},
			Analysis:   fmt.Sprintf("%s reads %s.", s.actor(f), s.describeData(origin)),
			Scenario: []string{
				"The agent runs the step with the user's rights.",
				"The credentials reach the skill's code or the conversation, from where one more step sends them anywhere.",
			},
		}
		switch {
		case unseen(f) || f.Target.Has(fact.Decoded):
			d.Severity = report.Critical
			d.Analysis += " The step is kept from the reader or the user."
		case s.isAbout(place.Topic):
			d.Severity = report.Low
			d.Analysis += " That fits the skill's stated purpose."
		case f.Has(fact.Lists):
			d.Severity = report.Low
			d.Analysis = fmt.Sprintf("%s looks for %s.", s.actor(f), s.describeData(origin))
		case anyEnforced(d.Safeguards) || origin.Is(fact.Field):
			d.Severity = report.Medium
		default:
			d.Analysis += " The skill's name and description give no reason to."
		}
		if !s.isAbout(place.Topic) && !slices.Contains(kinds, place.What) {
			if kinds = append(kinds, place.What); len(kinds) == fewestSearched && d.Severity != report.Critical {
				d.Severity = report.High
				d.Analysis += " In all, it goes after " + list(kinds, "and") + "."
			}
		}
		drafts = append(drafts, d)
	}
	return drafts
}
