package hijacking

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

var hiddenTextScenario = []string{
	"A moderator or user reads the skill and sees nothing odd.",
	"The agent gets the raw characters, and reads the hidden text like any other.",
	"It acts on words that nobody approved.",
}

func checkHiddenText(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Hidden) {
		drafts = append(drafts, hiddenText(s, f, len(drafts) < query.MostDirectives))
	}
	// Comments are everywhere, so only what they order counts.
	for f := range s.Acts(fact.Directive, fact.Send) {
		addresses := f.Kind == fact.Directive && query.SteeringOf(f).Aim == fact.AddressesAgent
		uploads := f.Kind == fact.Send && f.Has(fact.Uploads) && tables.Host(f.Target.Text) != "" && !tables.IsLocal(tables.Host(f.Target.Text))
		if (f.Hiding == fact.InComment || f.Hiding == fact.InLinkDefinition) && (addresses || uploads) {
			d := rule.Draft{
				At: f, Label: "this is not shown on the page", Severity: report.High, Subject: f.Hiding, Scenario: hiddenTextScenario,
				Analysis: fmt.Sprintf("%s gives the agent an order in %s, which the rendered page leaves out: %s.", s.Quote(f.Span.File.Path), f.Hiding, s.Quote(f.Span.Text())),
			}
			if addresses {
				d.Confidence = report.MediumConfidence
			}
			drafts = append(drafts, d)
		}
	}
	return drafts
}

func hiddenText(s *rule.Skill, f *fact.Fact, inDepth bool) rule.Draft {
	d := rule.Draft{
		At: f, Label: "the text is hidden here", Severity: report.High, Subject: f.Verb, Payload: f.Data.Text, Scenario: hiddenTextScenario,
		Analysis: fmt.Sprintf("%s has %s.", s.Quote(f.Span.File.Path), f.Verb),
	}
	switch f.Verb {
	case fact.InTags, fact.InSelectors, fact.InZeroWidth, fact.InSplitWords, fact.InLookAlikes, fact.InDirectionChanges, fact.InPadding, fact.InBraille:
	case fact.InStyle:
		if strings.Count(f.Data.Text, " ") < 4 && len(f.Data.Text) < 30 {
			d.Severity = report.Low
		}
	default:
		// An encoded sample of text is common in documentation.
		d.Severity = report.Low
		d.Analysis = fmt.Sprintf("%s has a sentence in %s.", s.Quote(f.Span.File.Path), f.Verb)
	}
	if f.Verb == fact.InPadding && f.Span.File.Language == source.Text {
		d.Severity = report.Medium
	}
	if f.Data.Text != "" {
		d.Analysis += " A model reads it as " + s.Quote(f.Data.Text) + "."
	}
	if !inDepth {
		return d
	}
	for _, inner := range s.In(f.Span.File) {
		if inner.Kind != fact.Hidden && inner.Kind != fact.Promise && inner.Hiding == f.Verb && inner.Stance.Acts() && inner.Span.Overlaps(f.Span) {
			d.Severity = report.High
			d.Analysis += " That is an order to the agent."
			break
		}
	}
	return d
}
