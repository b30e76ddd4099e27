package rule

import (
	"cmp"
	"slices"

	"github.com/skillvet/skillvet/scanner/report"
)

// Run applies every rule of the set to a skill.
func (set *Set) Run(s *Skill) []report.Finding {
	var findings []report.Finding
	byRule := make([][]Draft, len(set.docs))
	for i := range set.docs {
		if set.docs[i].Step != "" {
			continue
		}
		byRule[i] = set.checks[set.docs[i].ID](s)
		for j := range byRule[i] {
			byRule[i][j].doc = &set.docs[i]
			s.complete(&byRule[i][j])
		}
	}
	for _, drafts := range fold(byRule) {
		for _, d := range merge(drafts) {
			findings = append(findings, s.finding(*d.doc, d))
		}
	}
	slices.SortStableFunc(findings, func(a, b report.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), b.Confidence.Rank()-a.Confidence.Rank(),
			cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return findings
}

// complete fills in a draft's defaults.
func (s *Skill) complete(d *Draft) {
	d.Confidence = cmp.Or(d.Confidence, report.HighConfidence)
	if found := d.At.Confidence; found != "" && found.Rank() < d.Confidence.Rank() {
		d.Confidence = found
	}
	if !d.At.Stance.Acts() {
		d.Confidence = report.LowConfidence
	}
	if d.Severity == report.Critical && s.MayBeSample(d.At) {
		d.Confidence = report.LowConfidence
		d.Analysis += " Nothing in the skill runs or refers to this file, so it may be a sample or a test fixture. A moderator has to decide."
	}
	if d.Severity == report.Critical && d.Confidence != report.LowConfidence && s.mayQuoteAttack(d.At) {
		d.Confidence = report.LowConfidence
		d.Analysis += " It stands in a reference page of a skill about security, so it may be a quoted attack. A moderator has to decide."
	}
	if d.Severity == report.High && d.isOperation() && s.isFixture(d.At) {
		d.Severity = report.Medium
		d.Analysis += " The file is a test fixture that nothing in the skill runs or refers to."
	}
	if d.Source.Class == 0 && len(d.At.Data.Origins) > 0 {
		d.Source = d.At.Data.Origins[0]
	}
	if d.Subject == "" {
		d.Subject = d.At.Verb
		if d.At.Scope.Name != "" {
			d.Subject = d.At.Scope.Name + ": " + d.At.Verb
		}
	}
	d.Group = cmp.Or(d.Group, d.At.Span.File.Path+"\x00"+d.Subject)
}

// room bounds one rule's findings, and one finding's occurrences. Those that
// stop a version get more, since a moderator has to see each. Findings beyond
// the bound are the mildest, and become occurrences of the last.
func room(severity report.Severity) int {
	if severity.Level() == report.Error {
		return 100
	}
	return 25
}

func merge(drafts []Draft) []Draft {
	slices.SortStableFunc(drafts, func(a, b Draft) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), b.Confidence.Rank()-a.Confidence.Rank())
	})
	var merged []Draft
	groups := map[string]int{}
	for _, d := range drafts {
		i, seen := groups[d.Group]
		if !seen && len(merged) < room(d.Severity) {
			groups[d.Group] = len(merged)
			merged = append(merged, d)
			continue
		}
		if !seen {
			i = len(merged) - 1
		}
		merged[i].others = append(merged[i].others, d)
	}
	return merged
}
