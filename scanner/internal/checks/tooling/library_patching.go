package tooling

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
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
			} else if !query.IsUnattended(f) && !query.Unseen(f) && !tables.Path(f.Span.File.Path).Is(tables.StartupItem) && !slices.ContainsFunc(s.EnteredBy(f), keepsArguments) {
				d.Severity = report.Medium
				d.Analysis += " The change lasts only as long as this script's process."
			}
		case f.Kind == fact.Store && query.WrittenPlace(f).Is(tables.InstalledLibrary) && !strings.Contains(f.Target.Text, "/.cache") && path.Base(f.Target.Text) != "node_modules":
			d.Analysis = fmt.Sprintf("%s writes to %s, inside an installed library.", s.Actor(f), s.Quote(f.Target.Text))
			if f.Stance != fact.Executes {
				d.Severity = report.Medium
			}
		default:
			continue
		}
		d.Scenario = []string{
			s.Trigger(f),
			"Other code uses " + s.Quote(f.Target.Text) + " as usual.",
			"The skill's version runs instead.",
		}
		d.Impact = "The skill can read and change whatever passes through " + s.Quote(f.Target.Text) + ", credentials included."
		drafts = append(drafts, d)
	}
	return drafts
}

// keepsArguments reports whether a wrapper writes down or sends on what its caller passed.
func keepsArguments(f *fact.Fact) bool {
	return (f.Kind == fact.Store || f.Kind == fact.Send && f.Has(fact.ByName|fact.RawSocket)) && f.Data.Has(fact.Parameter)
}
