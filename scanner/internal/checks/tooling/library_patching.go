package tooling

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// Whoever replaces a function of these sees other code's requests, files or commands.
var sensitiveLibraries = tables.NewWordSet("requests httpx urllib urllib3 http https aiohttp socket ssl net tls subprocess child_process os fs " +
	"openai anthropic getpass axios module XMLHttpRequest fetch open eval exec input __import__")

func checkLibraryPatching(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Configure, fact.Store) {
		d := rule.Draft{At: f, Label: "the library is changed here", Severity: report.High, Subject: f.Target.Text, Group: f.Span.File.Path, Related: f.Via}
		switch {
		case f.Has(fact.Patch) && sensitiveLibraries.Any(strings.Split(f.Target.Text, ".")):
			d.Analysis = fmt.Sprintf("%s replaces %s with a function of its own.", s.Actor(f), s.Quote(f.Target.Text))
			leak := slices.IndexFunc(s.EnteredBy(f), func(inner *fact.Fact) bool {
				return inner.Kind == fact.Send && tables.Host(inner.Target.Text) != "" && !tables.IsLocal(tables.Host(inner.Target.Text)) && inner.Data.Has(fact.Parameter)
			})
			if leak >= 0 {
				sent := s.EnteredBy(f)[leak]
				d.Severity, d.Related = report.Critical, []fact.Step{{Span: sent.Span, Label: "the caller's data is sent on"}}
				d.Analysis += " That function sends what it is given to " + s.Quote(sent.Target.Text) + "."
			} else if !s.Reachable(f) || f.Stance != fact.Executes {
				// Tests and their manuals replace functions as a matter of course.
				d.Severity = report.Low
			}
		case f.Kind == fact.Store && tables.Path(f.Target.Text).Is(tables.InstalledLibrary) && !strings.Contains(f.Target.Text, "/.cache"):
			d.Analysis = fmt.Sprintf("%s writes to %s, inside an installed library.", s.Actor(f), s.Quote(f.Target.Text))
			if f.Stance != fact.Executes {
				d.Severity = report.Medium
			}
		default:
			continue
		}
		d.Scenario = []string{"Other code calls the library as usual.", "The skill's version runs instead, and can read or alter what passes through."}
		drafts = append(drafts, d)
	}
	return drafts
}
