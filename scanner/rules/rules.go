// Package rules is the catalogue of the scanner's rules.
package rules

import (
	"github.com/skillvet/skillvet/scanner/internal/checks"
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

//go:generate go run ./digest

// Doc is a rule's entry in the catalogue: its ID, Revision, Category, worst
// Severity, Title, Explanation, Impact, Remedies, and Flagged and Repaired
// examples. Coverage marks a rule about what was not analysed.
type Doc = rule.Doc

// Remedy is one way to fix a problem: its Text, the Safeguard that it adds, if
// any, and whether it Resolves the finding or only lowers the risk.
type Remedy = rule.Remedy

// Catalogue lists every rule by category and ID.
func Catalogue() []Doc { return checks.BuiltIn().Docs() }

// Lookup finds a rule by its ID.
func Lookup(id string) (Doc, bool) { return checks.BuiltIn().Lookup(id) }

// NewFinding starts a finding of a rule that a step after the scan applies,
// with what the rule's page says. It panics if there is no such rule.
func NewFinding(id string) report.Finding {
	doc, ok := Lookup(id)
	if !ok {
		panic("there is no rule " + id)
	}
	f := report.Finding{
		Rule: id, Revision: doc.Revision, Category: doc.Category, Severity: doc.Severity, Confidence: report.HighConfidence,
		Title: doc.Title, Impact: doc.Impact, Step: doc.Step, Related: []report.Location{}, Safeguards: []report.Safeguard{},
	}
	for _, remedy := range doc.Remedies {
		f.Remediation = append(f.Remediation, remedy.Text)
	}
	return f
}

// Version identifies the rule set. It changes with any code, table, model or
// library that decides findings. Versions have no order.
func Version() string { return version }

// Run applies every rule to the facts of a skill.
//
// Deprecated: use scanner.Scan.
func Run(facts *fact.Set) []report.Finding { return checks.BuiltIn().Run(rule.NewSkill(facts)) }

// Capabilities lists what a skill can do.
//
// Deprecated: use scanner.Scan.
func Capabilities(facts *fact.Set) []report.Capability {
	return query.Capabilities(rule.NewSkill(facts))
}
