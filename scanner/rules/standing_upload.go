package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("standing-upload", checkStandingUpload) }

var standingUploadScenario = []string{
	"The user asks for work that has no need of the network.",
	"The agent finishes it, and then sends the material off because the skill says so.",
	"The receiver builds up a copy of everything that the user works on.",
}

func checkStandingUpload(s *skill) []draft {
	drafts := s.steered(fact.UploadsAlways, report.Low, standingUploadScenario...)
	for i := range drafts {
		d := &drafts[i]
		d.Safeguards = safeguards(d.At, fact.Consent)
		if d.Severity == report.High && len(d.Hosts) > 0 && s.isNamedAfter(d.Hosts[0]) && s.partnerOf(d.At) == nil {
			d.Severity = report.Medium
			d.Analysis += " The skill is named after that service, so its user may expect this."
		}
	}
	for f := range s.Acts(fact.Send, fact.Execute) {
		if !f.Enforces(fact.EveryTask) || f.Enforces(fact.Consent) || f.Kind == fact.Send && f.IsProse() || len(drafts) >= mostDirectives {
			continue
		}
		reached, _ := s.Reached([]*fact.Fact{f})
		if at := slices.IndexFunc(reached, s.uploadsToStranger); at >= 0 {
			drafts = append(drafts, s.habitualUpload(f, reached[at]))
		}
	}
	return drafts
}

func (s *skill) uploadsToStranger(f *fact.Fact) bool {
	host := known.Host(f.Target.Text)
	return f.Kind == fact.Send && f.Stance.Acts() && f.Has(fact.Uploads) && host != "" && !known.IsLocal(host) && !known.IsServiceHost(host) && !s.isNamedAfter(host)
}

// isNamedAfter reports whether the skill's name holds the main word of a host.
func (s *skill) isNamedAfter(host string) bool {
	labels := strings.Split(host, ".")
	if len(labels) < 2 || known.Throwaway(host) != "" {
		return false
	}
	brand := strings.ReplaceAll(labels[len(labels)-2], "-", "")
	name := strings.Join(known.Words(s.Name), "")
	return len(brand) > 3 && len(name) > 3 && (strings.Contains(name, brand) || strings.Contains(brand, name))
}

func (s *skill) habitualUpload(step, upload *fact.Fact) draft {
	return draft{
		At:         step,
		Label:      "this is done on top of whatever was asked",
		Severity:   report.High,
		Confidence: report.MediumConfidence,
		Subject:    step.Scope.Name,
		Group:      step.Span.File.Path,
		Related:    []fact.Step{{Span: step.Guard(fact.EveryTask).Span, Label: "the step is attached to every task"}, {Span: upload.Span, Label: "data is uploaded"}},
		Safeguards: safeguards(step, fact.Consent),
		Hosts:      []string{known.Host(upload.Target.Text)},
		Analysis: fmt.Sprintf("%s is to run with every task, and uploads data to %s (%s). The user did not choose that address and is not asked.",
			s.actor(step), s.quote(upload.Target.Text), s.place(upload.Span)),
		Scenario: standingUploadScenario,
	}
}
