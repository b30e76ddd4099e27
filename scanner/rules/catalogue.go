// Package rules holds the checks and their explanations. A rule is three
// sibling files: name.go queries facts, name.md explains the problem, and
// name.txtar has flagged, repaired and look-alike examples.
package rules

import "github.com/skillvet/skillvet/scanner/report"

// Doc is a rule's entry in the catalogue. Its texts are plain, with
// `backticks` around names and a blank line between paragraphs.
type Doc struct {
	ID       string          `json:"id"`
	Revision int             `json:"revision"`
	Category report.Category `json:"category"`
	// Severity is the worst that the rule reports.
	Severity    report.Severity `json:"severity"`
	Title       string          `json:"title"`
	Explanation string          `json:"explanation"`
	Impact      string          `json:"impact"`
	Remedies    []Remedy        `json:"remedies"`
	Flagged     *report.Example `json:"flagged,omitempty"`
	Repaired    *report.Example `json:"repaired,omitempty"`
	// Coverage marks a rule about what was not analysed. No policy may lower it.
	Coverage bool `json:"coverage,omitempty"`
}

// Remedy is one way to fix a problem.
type Remedy struct {
	// Safeguard names the control that this remedy adds, if any.
	Safeguard string `json:"safeguard,omitempty"`
	Text      string `json:"text"`
}

// Catalogue lists every rule by category and ID.
func Catalogue() []Doc { return nil }

// Lookup finds a rule by its ID.
func Lookup(string) (Doc, bool) { return Doc{}, false }

// Version identifies the rule set. It changes with any rule's revision.
func Version() string { return "0" }
