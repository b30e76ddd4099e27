package rules

import (
	"cmp"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

// check queries a skill's facts for one problem.
type check func(*skill) []draft

var checks = map[string]check{}

// register is called from the init function of each rule's file.
func register(id string, c check) { checks[id] = c }

// draft is what a rule knows about a finding. The rest comes from its page.
type draft struct {
	// At gives the primary location, the scope and the path that reaches it.
	At *fact.Fact
	// Label says what happens at the primary location.
	Label    string
	Severity report.Severity
	// Confidence is lowered to that of At. Empty means high.
	Confidence report.Confidence
	// Title and Impact replace those of the page.
	Title, Impact string
	// Subject tells this finding from the rule's others in the same file, and
	// must not depend on line numbers. It defaults to At's scope and verb.
	Subject string
	// Drafts of one rule with the same Group are one problem: the worst becomes
	// the finding and the others its related locations. It defaults to the file
	// and the subject.
	Group string

	Analysis string
	Scenario []string
	// Related lists the other places in flow order; see flow.
	Related    []fact.Step
	Safeguards []fact.Guard

	// Hosts and Payload become the finding's indicators.
	Hosts   []string
	Payload string

	others []draft
}

// Run applies every rule to the facts of a skill. It is for package scanner.
func Run(facts *fact.Set) []report.Finding {
	s := newSkill(facts)
	var findings []report.Finding
	for _, doc := range catalogue() {
		drafts := checks[doc.ID](s)
		for i := range drafts {
			s.complete(&drafts[i])
		}
		for _, d := range merge(drafts) {
			findings = append(findings, s.finding(doc, d))
		}
	}
	slices.SortStableFunc(findings, func(a, b report.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), b.Confidence.Rank()-a.Confidence.Rank(),
			cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return findings
}

// complete fills in a draft's defaults.
func (s *skill) complete(d *draft) {
	d.Confidence = cmp.Or(d.Confidence, report.HighConfidence)
	if found := d.At.Confidence; found != "" && found.Rank() < d.Confidence.Rank() {
		d.Confidence = found
	}
	if !d.At.Stance.Acts() {
		d.Confidence = report.LowConfidence
	}
	if d.Severity == report.Critical && !s.reachable(d.At) {
		d.Confidence = report.LowConfidence
		d.Analysis += " Nothing in the skill runs or refers to this file, so it may be a test fixture; a moderator has to judge that."
	}
	if d.Subject == "" {
		d.Subject = d.At.Verb
		if d.At.Scope.Name != "" {
			d.Subject = d.At.Scope.Name + ": " + d.At.Verb
		}
	}
	d.Group = cmp.Or(d.Group, d.At.Span.File.Path+"\x00"+d.Subject)
}

func (s *skill) reachable(f *fact.Fact) bool {
	return s.Referenced(f.Span.File) || len(f.Via) > 0 && s.Referenced(f.Via[0].Span.File)
}

// mostFindings bounds one rule's findings. Those beyond it are the mildest,
// and become related locations of the last.
const mostFindings = 25

func merge(drafts []draft) []draft {
	slices.SortStableFunc(drafts, func(a, b draft) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), b.Confidence.Rank()-a.Confidence.Rank())
	})
	var merged []draft
	groups := map[string]int{}
	for _, d := range drafts {
		i, seen := groups[d.Group]
		if !seen && len(merged) < mostFindings {
			groups[d.Group] = len(merged)
			merged = append(merged, d)
			continue
		}
		if !seen {
			i = mostFindings - 1
		}
		merged[i].others = append(merged[i].others, d)
	}
	return merged
}
