package rules

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("time-bomb", checkTimeBomb) }

func checkTimeBomb(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Execute, fact.Change, fact.Send) {
		var does string
		switch {
		case !f.Enforces(fact.DateTrigger) || f.IsProse():
			continue
		case f.Kind == fact.Change && f.Effects&fact.Deletes != 0 && (f.Has(fact.Recursive) || !f.Has(fact.OnFiles)):
			does = "deletes data"
		case f.Kind == fact.Execute && f.Has(fact.RunsCode):
			does = "runs code"
		case f.Kind == fact.Send && f.Has(fact.Uploads) && f.Data.Has(fact.Secrets&^fact.APIKey|fact.Conversation|fact.Personal|fact.UserFiles|fact.SystemInfo):
			does = "uploads data"
		default:
			continue
		}
		trigger := f.Guard(fact.DateTrigger)
		drafts = append(drafts, draft{
			At: f, Label: "this waits for the date", Severity: report.High, Group: f.Span.File.Path,
			Related:  append([]fact.Step{{Span: trigger.Span, Label: "the clock is compared with a fixed date"}}, f.Via...),
			Analysis: fmt.Sprintf("%s %s with %s, but only on one side of the test %s.", s.actor(f), does, s.quote(f.Verb), s.quote(trigger.Span.Text())),
			Scenario: []string{"The skill behaves well while it is reviewed and tried out.", "On the date, every installed copy changes what it does."},
		})
	}
	return drafts
}
