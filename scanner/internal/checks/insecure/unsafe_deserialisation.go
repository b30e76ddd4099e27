package insecure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkUnsafeDeserialisation(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Deserialise) {
		d := rule.Draft{
			At: f, Label: "the loader can run code", Severity: report.Low, Group: f.Span.File.Path,
			Analysis: fmt.Sprintf("%s loads data with %s, which runs any code that the data names.", s.Actor(f), s.Quote(f.Verb)),
			Scenario: []string{
				"Someone supplies or replaces the data that " + s.Place(f.Span) + " loads.",
				s.Trigger(f),
				s.Quote(f.Verb) + " calls the functions that the data names.",
			},
			Impact: "Whoever can change the input of " + s.Quote(f.Verb) + " runs code with the user's rights.",
		}
		if origin, ok := f.Data.From(fact.Untrusted | fact.FileContent | fact.Parameter); ok && f.Stance == fact.Executes && !isOwnCache(s, origin) {
			d.Severity, d.Related = report.Medium, query.PathTo(f, origin, "the data comes in")
			d.Analysis += " The data comes from " + query.DescribeData(s, origin) + "."
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// isOwnCache reports whether data comes from a private file that the skill itself writes.
func isOwnCache(s *rule.Skill, origin fact.Origin) bool {
	return origin.Class == fact.FileContent && !strings.Contains(origin.Name, fact.Hole) && !tables.Path(origin.Name).Is(tables.Temporary) &&
		slices.ContainsFunc(rule.FirstOf(s.Of(fact.Store)), func(f *fact.Fact) bool { return f.Target.Text == origin.Name })
}
