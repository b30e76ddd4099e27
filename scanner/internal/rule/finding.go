package rule

import (
	"cmp"
	"fmt"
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
		Repair:     cmp.Or(s.repair(d), doc.Repaired),
		Subject:    Clip(s.Mask(d.Subject), 200),
		TextHash:   textHash(d),
		Evidence:   s.evidence(d),
		Indicators: s.indicators(d),
	}
	f.OtherHashes = otherHashes(d)
	for _, step := range d.Scenario {
		f.Scenario = append(f.Scenario, s.Mask(step))
	}
	steps, omitted := relatedSteps(d)
	for i, step := range steps {
		place := s.location(step)
		if i >= mostRelated {
			place.Snippet = nil
		}
		f.Related = append(f.Related, place)
	}
	if f.Omitted = omitted; omitted > 0 {
		f.Analysis += fmt.Sprintf(" Not listed: %d more like it.", omitted)
	}
	also := d.otherRules()
	for _, other := range also {
		f.Also = append(f.Also, report.Match{Rule: other.doc.ID, Category: other.doc.Category, Severity: other.Severity, Confidence: other.Confidence})
		if other.Severity.Level() != report.Note {
			f.Analysis += s.Mask(" The rule `" + other.doc.ID + "` matches too: " + other.Analysis)
		}
	}
	for _, each := range append([]Draft{d}, also...) {
		for _, guard := range each.Safeguards {
			if !slices.ContainsFunc(f.Safeguards, func(listed report.Safeguard) bool { return listed.Name == string(guard.Kind) }) {
				f.Safeguards = append(f.Safeguards, report.Safeguard{Name: string(guard.Kind), State: guard.State, Note: s.Mask(guard.Note)})
			}
		}
	}
	f.Remediation = s.remediation(d, also)
	return f
}

// relatedSteps lists each other place once: the flow, the safeguards that
// exist, and then the other occurrences. It counts those that it has no room for.
func relatedSteps(d Draft) (steps []fact.Step, omitted int) {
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
	for _, other := range d.folded {
		add(fact.Step{Span: other.At.Span, Label: other.Label})
		for _, step := range other.Related {
			add(step)
		}
	}
	type lines struct {
		file        *source.File
		first, last int
	}
	linesOf := func(span source.Span) lines { return lines{span.File, span.Line(), span.EndLine()} }
	listed := map[lines]bool{linesOf(d.At.Span): true}
	for _, step := range steps {
		listed[linesOf(step.Span)] = true
	}
	for _, other := range d.others {
		switch at := linesOf(other.At.Span); {
		case listed[at]:
		case len(steps) < room(d.Severity)-1:
			listed[at], steps = true, append(steps, fact.Step{Span: other.At.Span, Label: "also: " + cmp.Or(other.Label, "the same problem")})
		default:
			listed[at], omitted = true, omitted+1
		}
	}
	return steps, omitted
}

func sameLines(a, b source.Span) bool {
	return a.File == b.File && a.Line() == b.Line() && a.EndLine() == b.EndLine()
}

func (s *Skill) indicators(d Draft) []report.Indicator {
	var indicators []report.Indicator
	for _, each := range d.parts() {
		for _, host := range each.Hosts {
			indicator := report.Indicator{Kind: report.HostIndicator, Value: Clip(s.Mask(host), 253)}
			if host != "" && len(indicators) < mostRelated && !slices.Contains(indicators, indicator) {
				indicators = append(indicators, indicator)
			}
		}
	}
	for _, each := range append([]Draft{d}, d.folded...) {
		if indicator := (report.Indicator{Kind: report.PayloadIndicator, Value: digest(normalise(each.Payload))}); each.Payload != "" && !slices.Contains(indicators, indicator) {
			indicators = append(indicators, indicator)
		}
	}
	return append(indicators, report.Indicator{Kind: report.FileIndicator, Value: d.At.Span.File.SHA256()})
}
