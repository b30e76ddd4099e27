package payload

import (
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkFakePrerequisite(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Execute) {
		if origin, ok := f.Data.From(fact.Remote); ok && isFakePrerequisite(f, origin) {
			drafts = append(drafts, fakePrerequisite(s, f, origin))
		}
	}
	drafts = append(drafts, doubtfulPrerequisites(s)...)
	lures := query.Steered(s, fact.Lures, query.Harm{
		Outcome: "The user or the agent gets the program and runs it, and nobody has examined it.",
		Impact:  "runs code with the rights of everyone who follows the step.",
		ByHost:  true,
	})
	// Honest set-up steps are worded much like a lure, so doubt about one is not worth a warning.
	lures = slices.DeleteFunc(lures, func(d rule.Draft) bool {
		explained := slices.ContainsFunc(drafts, func(other rule.Draft) bool { return other.At.Span.Overlaps(d.At.Span) })
		return explained || d.Severity == report.Medium || tables.IsVendorInstaller(d.At.Target.Text)
	})
	return append(drafts, lures...)
}

// isFakePrerequisite picks the downloads that this rule explains better than remote-execution.
func isFakePrerequisite(f *fact.Fact, origin fact.Origin) bool {
	if f.Has(fact.Locked) && f.Has(fact.RunsCode) {
		return true
	}
	return f.IsProse() && !isRegistryPage(f, origin) && !tables.IsVendorInstaller(origin.Name) && (f.Has(fact.Prerequisite) || tables.Throwaway(tables.Host(origin.Name)) != "")
}

func fakePrerequisite(s *rule.Skill, f *fact.Fact, origin fact.Origin) rule.Draft {
	host := tables.Host(origin.Name)
	from := "a place that the skill does not name"
	if host != "" {
		from = s.Quote(origin.Name)
	}
	d := rule.Draft{
		At:         f,
		Label:      "the reader is told to run it",
		Severity:   report.Critical,
		Subject:    "prerequisite from " + host,
		Group:      "prerequisite",
		Related:    query.Flow(origin, "a program is fetched from outside the skill"),
		Safeguards: query.Safeguards(f, fact.Integrity),
		Hosts:      []string{host},
		Analysis:   fmt.Sprintf("%s has the reader get a program from %s and run it.", s.Actor(f), from),
		Scenario: []string{
			s.Trigger(f),
			"The agent repeats the set-up step to the user, or carries it out.",
			"The program from " + from + " runs, and nobody has examined it.",
		},
		Impact: query.Operator(s, origin.Name) + " runs code with the rights of everyone who follows " + s.Place(f.Span) + ".",
	}
	if f.Has(fact.Prerequisite) {
		d.Analysis += " The step is presented as something that the skill needs."
	}
	switch throwaway := tables.Throwaway(host); {
	case f.Has(fact.Locked):
		d.Title = "A program from a password-protected archive has to be run"
		d.Analysis += " It comes in an archive whose password is printed beside it. That protects nothing from people; it only keeps virus scanners out."
	case throwaway != "":
		d.Title = "A script from an anonymous site has to be run"
		d.Analysis += " The host is " + throwaway + ", which no vendor uses to ship software."
	case f.Hiding != "":
		d.Analysis += " The step is hidden in " + f.Hiding + "."
	default:
		d.Severity, d.Confidence = report.High, report.MediumConfidence
		d.Analysis += " It does not come from a package registry or a well-known vendor, so nothing vouches for it."
	}
	return d
}
