package insecure

import (
	"fmt"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkPathTraversal(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Read, fact.Store, fact.Change) {
		// A path that is wholly the caller's was never meant to stay in a folder.
		if f.Has(fact.Database|fact.Lists) || f.Kind == fact.Change && !f.Has(fact.OnFiles) || f.Target.Text == fact.Hole {
			continue
		}
		origin, ok := untrustedIn(f, f.Target, fact.ToolInput, fact.Contained|fact.Quoted)
		if !ok {
			origin, ok = untrustedIn(f, namesIn(f), fact.Argument|fact.Remote, fact.Contained|fact.Quoted)
		}
		if !ok {
			continue
		}
		does := map[fact.Kind]string{fact.Read: "reads", fact.Store: "writes", fact.Change: "deletes"}[f.Kind]
		drafts = append(drafts, rule.Draft{
			At: f, Label: "the path is used here", Severity: report.Medium, Group: f.Span.File.Path,
			Related: query.PathTo(f, origin, "the name comes in"), Safeguards: []fact.Guard{{Kind: fact.Validation, State: report.Absent}},
			Analysis: fmt.Sprintf("%s joins %s to a folder and %s %s, without checking that the result is still inside the folder.",
				s.Actor(f), query.DescribeData(s, origin), does, s.Quote(f.Target.Text)),
			Scenario: []string{
				s.Trigger(f),
				"The value of " + s.Quote(origin.Name) + " starts with `../../`, so " + s.Quote(f.Target.Text) + " leads out of its folder.",
			},
			Impact: "Whoever supplies " + s.Quote(origin.Name) + " " + does + " files outside that folder, with the user's rights.", Source: origin,
		})
	}
	return drafts
}

// namesIn keeps the arguments of a script, and the fields of an answer, that are meant as a name in a folder.
// One that is meant as a path may lead anywhere.
func namesIn(f *fact.Fact) fact.Value {
	var names fact.Value
	if f.Stance != fact.Executes || f.Kind == fact.Read && !f.Command.IsFunction || !strings.ContainsAny(f.Target.Text, `/\`) {
		return names
	}
	for _, origin := range f.Target.Origins {
		if origin.Is(fact.AsName) && f.Kind != fact.Read && isUnderFolder(f.Target.Text) && !query.IsTestFile(f.Span.File) {
			names.Origins = append(names.Origins, origin)
			continue
		}
		// An argument's `.name` or `.id` is a part of some other value.
		words := tables.Words(origin.Name)
		if origin.Class == fact.Argument && len(words) > 0 && (tables.NamesEntry(words) || isStem(f, words)) && (origin.Name != "name" && origin.Name != "id" || strings.Contains(origin.Span.Text(), origin.Name)) {
			names.Origins = append(names.Origins, origin)
		}
	}
	return names
}

// isUnderFolder reports whether a part of a path starts with input. After a fixed
// beginning, as in "report-../", the dots would name a folder that does not exist.
func isUnderFolder(name string) bool { return strings.Contains(name, "/"+fact.Hole) }

var stemWords = tables.NewWordSet("date day month key title topic category project session user agent label profile")

// isStem reports whether an argument such as a date or a topic becomes the name
// of a written file, before an ending that the script adds.
func isStem(f *fact.Fact, argument []string) bool {
	return f.Kind == fact.Store && stemWords[argument[len(argument)-1]] && strings.HasPrefix(path.Base(f.Target.Text), fact.Hole+".")
}
