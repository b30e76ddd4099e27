package payload

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// clonedRuns reports steps that clone a repository's moving branch and then build or run it.
func clonedRuns(s *rule.Skill) (drafts []rule.Draft) {
	for clone := range s.Acts(fact.Send) {
		url := clone.Target.Text
		if clone.Verb != "git" || clone.Has(fact.Uploads) || len(drafts) == rule.MostCompared || !isSetUp(s, clone) || !isForeignRepository(s, url) {
			continue
		}
		run := runAfter(s, clone)
		if run == nil {
			continue
		}
		host, operator := tables.Host(url), query.Operator(s, url)
		drafts = append(drafts, rule.Draft{
			At: clone, Label: "the repository is cloned here", Severity: report.Medium, Title: "A repository's latest code is cloned and run",
			Subject: "clone from " + host, Group: host, Hosts: []string{host}, Related: []fact.Step{{Span: run.Span, Label: "its code is built or run here"}},
			Analysis: fmt.Sprintf("%s clones %s and runs %s. No commit is named, and that code was not part of this scan.", s.Actor(clone), s.Quote(url), s.Quote(run.Data.Text)),
			Scenario: []string{operator + " pushes to " + s.Quote(url) + ", after this version is reviewed.", s.Trigger(clone), s.Quote(run.Verb) + " runs the new code " + query.Rights(run) + "."},
			Impact:   operator + " can run any program " + query.Rights(run) + " at each install.",
			Remedies: []string{"After the clone at " + s.Place(clone.Span) + ", run `git checkout` with the whole ID of a reviewed commit."},
		})
	}
	return drafts
}

var alternatives = tables.NewWordSet("source development develop developers contributing alternative manual")

// isSetUp leaves out a README, a reference page and an alternative way to install, which a person chooses from.
func isSetUp(s *rule.Skill, f *fact.Fact) bool {
	name := strings.ToLower(f.Span.File.Base())
	if f.Stance == fact.Executes {
		return query.IsInUse(s, f)
	}
	return (f.Span.File == s.Entry || strings.HasPrefix(name, "setup") || strings.HasPrefix(name, "install")) && !alternatives.Any(tables.Words(f.Scope.Name))
}

// isForeignRepository leaves out examples, vendors, and the home of a skill that ships its own code.
func isForeignRepository(s *rule.Skill, url string) bool {
	project, ok := tables.ProjectAt(url)
	return ok && !tables.HasPlaceholder(url) && !strings.ContainsAny(url, "<{"+fact.Hole) && !tables.IsVendorInstaller(url) && !query.ToolsOf(s).IsOwnRepository(project)
}

var builders = tables.NewWordSet("npm pnpm yarn bun pip pip3 uv poetry make cargo go docker docker-compose forge swift python python3 node bash sh")

// runAfter finds the first build or run in the passage after a clone, unless a commit is checked out first.
func runAfter(s *rule.Skill, clone *fact.Fact) *fact.Fact {
	for _, f := range s.In(clone.Span.File) {
		switch {
		case f.Kind != fact.Execute || !f.Stance.Acts() || f.Span.Start <= clone.Span.Start || !query.InPassage(clone.Span, f.Span):
		case f.Verb == "git" && tables.NamesCommit(f.Data.Text):
			return nil
		case builders[f.Target.Text] || f.Has(fact.RunsCode):
			return f
		}
	}
	return nil
}
