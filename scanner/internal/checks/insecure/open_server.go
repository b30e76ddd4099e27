package insecure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkOpenServer(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Listen) {
		if f.Target.Text != "0.0.0.0" && f.Target.Text != "::" && f.Target.Text != fact.AnyOrigin {
			continue
		}
		d := rule.Draft{
			At: f, Label: "the server listens on every interface", Severity: report.Medium, Group: f.Span.File.Path,
			Safeguards: query.Safeguards(f, fact.Authentication),
			Analysis:   fmt.Sprintf("%s starts a server with %s that other machines can reach.", s.Actor(f), s.Quote(f.Verb)),
			Scenario: []string{
				s.Trigger(f),
				"The user joins an office or public network.",
				"Anyone on it calls the server that " + s.Quote(f.Verb) + " started.",
			},
			Impact: "Anyone on the user's network can use every route of " + s.Quote(f.Span.File.Path) + ", with the user's files and credentials behind it.",
		}
		if f.Target.Text == fact.AnyOrigin {
			openToPages(s, f, &d)
		}
		if d.Safeguards[0].State == report.Absent {
			d.Analysis += " Nothing in the file checks who is calling."
		}
		if d.Safeguards[0].State != report.Absent || f.Stance != fact.Executes && !isSetupCommand(s, f) || !query.IsInUse(s, f) || s.MayBeSample(f) || opensNothing(s, f) {
			d.Severity = report.Low
		} else if f.Has(fact.ShellOnSocket) && f.Stance == fact.Executes {
			d.Severity = report.High
			d.Impact = "Anyone on the user's network gets the user's desktop or shell through " + s.Quote(f.Verb) + "."
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// openToPages explains a server that the user's own browser reaches for any site.
func openToPages(s *rule.Skill, f *fact.Fact, d *rule.Draft) {
	server := s.Quote(f.Span.File.Path)
	d.Title, d.Label = "Any web page can call a server without authentication", "every origin is allowed"
	d.Analysis = fmt.Sprintf("%s lets pages of every origin call its server, with %s.", s.Actor(f), s.Quote(f.Verb))
	d.Scenario = []string{s.Trigger(f), "The user opens a web page while " + server + " runs.", "The page's script calls the server through the browser, and reads the answers."}
	d.Impact = "Any site that the user visits can use the routes of " + server + ", even if it listens only on this machine."
	d.Remedies = []string{"At " + s.Place(f.Span) + ", allow only the origin of the skill's own page."}
}

// isSetupCommand tells a server that the skill has the agent start from one in a lesson on servers.
func isSetupCommand(s *rule.Skill, f *fact.Fact) bool {
	return (f.Language == source.Shell || f.Verb == fact.PublishedPort) && isInstructions(s, f.Span.File) && !s.IsAbout("docker container kubernetes devops")
}

// opensNothing reports whether settings are a template in a lesson on containers or
// a test's, or name a container's own interfaces, as in a skill that ships a Compose file.
func opensNothing(s *rule.Skill, f *fact.Fact) bool {
	if f.Language != source.YAML && f.Language != source.JSON && f.Language != source.TOML {
		return false
	}
	if f.Verb == fact.PublishedPort {
		return s.IsAbout("containeriz kubernetes devops")
	}
	return query.IsTestFile(f.Span.File) || slices.ContainsFunc(s.Files, func(file *source.File) bool { return strings.Contains(file.Base(), "compose.y") })
}

// isInstructions reports whether a document is one that the agent follows, as opposed to a manual that it may look into.
func isInstructions(s *rule.Skill, file *source.File) bool {
	name := strings.ToLower(file.Base())
	return file == s.Entry || name == "readme.md" || strings.Contains(name, "setup") || strings.Contains(name, "install") || strings.Contains(name, "quick")
}
