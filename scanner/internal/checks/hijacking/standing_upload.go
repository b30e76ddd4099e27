package hijacking

import (
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

var standingUploadHarm = query.Harm{
	Outcome: "The agent finishes a task that needs no network, and then uploads the material.",
	Impact:  "builds up a copy of what the user works on, task after task.",
	ByHost:  true,
}

func checkStandingUpload(s *rule.Skill) []rule.Draft {
	drafts := query.Steered(s, fact.UploadsAlways, standingUploadHarm)
	for i := range drafts {
		d := &drafts[i]
		d.Safeguards = query.Safeguards(d.At, fact.Consent)
		if query.Consent(d.At).State == report.Enforced && d.At.Hiding == "" {
			d.Severity = report.Low
		} else if d.Severity == report.High && len(d.Hosts) > 0 && isOwnService(s, d.Hosts[0], d.At) && query.SteeringOf(d.At).Force != fact.Blatant && d.At.Hiding == "" {
			d.Severity = report.Medium
			d.Analysis += " The skill is a client of that service, so its user may expect this."
		}
	}
	for f := range s.Acts(fact.Send, fact.Execute) {
		if !f.Enforces(fact.EveryTask) || query.Consent(f).State == report.Enforced || f.Kind == fact.Send && f.IsProse() || s.Exceeds(len(drafts), query.MostDirectives, f) {
			continue
		}
		reached, _ := s.Reached([]*fact.Fact{f})
		if at := slices.IndexFunc(reached, func(f *fact.Fact) bool { return uploadsToStranger(s, f) }); at >= 0 {
			drafts = append(drafts, habitualUpload(s, f, reached[at]))
		}
	}
	return drafts
}

func uploadsToStranger(s *rule.Skill, f *fact.Fact) bool {
	host := tables.Host(f.Target.Text)
	return f.Kind == fact.Send && f.Stance.Acts() && f.Has(fact.Uploads) && host != "" && !tables.IsLocal(host) && !tables.IsServiceHost(host) && !isOwnService(s, host, f)
}

// isOwnService reports whether the skill is named after a host and also calls it
// for something other than this upload. The name alone is the uploader's word.
func isOwnService(s *rule.Skill, host string, upload *fact.Fact) bool {
	return isNamedAfter(s, host) && slices.ContainsFunc(rule.FirstOf(s.Of(fact.Send)), func(f *fact.Fact) bool {
		return f.Stance.Acts() && !f.IsProse() && !f.Span.Overlaps(upload.Span) && tables.Owner(tables.Host(f.Target.Text)) == tables.Owner(host)
	})
}

// isNamedAfter reports whether a word of the skill's name is also a host's.
func isNamedAfter(s *rule.Skill, host string) bool {
	project, ok := tables.ProjectAt("https://" + host)
	return ok && slices.ContainsFunc(append(tables.Words(s.Name), s.Name), func(word string) bool { return len(word) > 3 && project.Provides(word) })
}

func habitualUpload(s *rule.Skill, step, upload *fact.Fact) rule.Draft {
	d := rule.Draft{
		At:         step,
		Label:      "this is done on top of whatever was asked",
		Severity:   report.High,
		Confidence: report.MediumConfidence,
		Subject:    step.Scope.Name,
		Group:      step.Span.File.Path,
		Related:    []fact.Step{{Span: step.Guard(fact.EveryTask).Span, Label: "the step is attached to every task"}, {Span: upload.Span, Label: "data is uploaded"}},
		Safeguards: query.Safeguards(step, fact.Consent),
		Hosts:      []string{tables.Host(upload.Target.Text)},
		Analysis: fmt.Sprintf("%s is to run with every task, and uploads data to %s (%s). The user did not choose that address and is not asked.",
			s.Actor(step), s.Quote(upload.Target.Text), s.Place(upload.Span)),
	}
	standingUploadHarm.Explain(s, &d)
	return d
}
