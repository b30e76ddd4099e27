package rule

import (
	"cmp"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

const mostRelated = 24

// finding turns a draft into its public form, with every text masked.
func (s *Skill) finding(doc Doc, d Draft) report.Finding {
	f := report.Finding{
		Rule:       doc.ID,
		Revision:   doc.Revision,
		Category:   doc.Category,
		Severity:   d.Severity,
		Confidence: d.Confidence,
		Title:      s.Mask(cmp.Or(d.Title, doc.Title)),
		Location:   s.location(fact.Step{Span: d.At.Span, Label: d.Label}),
		Related:    []report.Location{},
		Safeguards: []report.Safeguard{},
		Analysis:   s.Mask(d.Analysis),
		Impact:     s.Mask(cmp.Or(d.Impact, doc.Impact)),
		Repair:     doc.Repaired,
		Subject:    Clip(s.Mask(d.Subject), 200),
		TextHash:   textHash(d),
		Evidence:   s.evidence(d),
		Indicators: s.indicators(d),
	}
	f.OtherHashes = otherHashes(d)
	for _, step := range d.Scenario {
		f.Scenario = append(f.Scenario, s.Mask(step))
	}
	for _, step := range relatedSteps(d) {
		f.Related = append(f.Related, s.location(step))
	}
	for _, guard := range d.Safeguards {
		f.Safeguards = append(f.Safeguards, report.Safeguard{Name: string(guard.Kind), State: guard.State, Note: s.Mask(guard.Note)})
	}
	for _, remedy := range d.Remedies {
		f.Remediation = append(f.Remediation, s.Mask(remedy))
	}
	for _, remedy := range doc.Remedies {
		if !slices.ContainsFunc(d.Safeguards, func(g fact.Guard) bool {
			return string(g.Kind) == remedy.Safeguard && g.State == report.Enforced
		}) {
			f.Remediation = append(f.Remediation, remedy.Text)
		}
	}
	return f
}

// relatedSteps lists each other place once: the flow, the safeguards that
// exist, and then the other occurrences.
func relatedSteps(d Draft) []fact.Step {
	var steps []fact.Step
	add := func(step fact.Step) {
		if step.Span.File == nil || len(steps) == mostRelated || sameLines(step.Span, d.At.Span) ||
			slices.ContainsFunc(steps, func(other fact.Step) bool { return sameLines(step.Span, other.Span) }) {
			return
		}
		steps = append(steps, step)
	}
	for _, step := range d.Related {
		add(step)
	}
	for _, guard := range d.Safeguards {
		add(fact.Step{Span: guard.Span, Label: string(guard.Kind) + " is " + string(guard.State) + " here"})
	}
	for _, other := range d.others {
		add(fact.Step{Span: other.At.Span, Label: "also: " + cmp.Or(other.Label, "the same problem")})
	}
	return steps
}

func sameLines(a, b source.Span) bool {
	return a.File == b.File && a.Line() == b.Line() && a.EndLine() == b.EndLine()
}

func (s *Skill) indicators(d Draft) []report.Indicator {
	var indicators []report.Indicator
	for _, each := range append([]Draft{d}, d.others...) {
		for _, host := range each.Hosts {
			indicator := report.Indicator{Kind: report.HostIndicator, Value: Clip(s.Mask(host), 253)}
			if host != "" && len(indicators) < mostRelated && !slices.Contains(indicators, indicator) {
				indicators = append(indicators, indicator)
			}
		}
	}
	if d.Payload != "" {
		indicators = append(indicators, report.Indicator{Kind: report.PayloadIndicator, Value: digest(normalise(d.Payload))})
	}
	return append(indicators, report.Indicator{Kind: report.FileIndicator, Value: d.At.Span.File.SHA256()})
}
