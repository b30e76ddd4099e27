package rule

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

// Draft is what a rule knows about a finding. The rest comes from its page.
type Draft struct {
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
	// Remedies are written with the finding's own names, and come before the page's.
	Remedies []string
	// Related lists the other places in flow order; see flow.
	Related    []fact.Step
	Safeguards []fact.Guard

	// Hosts and Payload become the finding's indicators.
	Hosts   []string
	Payload string

	others []Draft
}
