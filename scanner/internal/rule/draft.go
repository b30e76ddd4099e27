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
	// Title replaces that of the page.
	Title string
	// Subject tells this finding from the rule's others in the same file, and
	// must not depend on line numbers. It defaults to At's scope and verb.
	Subject string
	// Drafts of one rule with the same Group are one problem: the worst becomes
	// the finding and the others its related locations. It defaults to the file
	// and the subject.
	Group string

	Analysis string
	// Scenario and Impact name this skill's own data, accounts, hosts and
	// timing. Skill.Trigger gives the scenario's first step.
	Scenario []string
	Impact   string
	// Remedies are written with the finding's own names, and come before the page's.
	Remedies []string
	// Related lists the other places in flow order; see flow.
	Related    []fact.Step
	Safeguards []fact.Guard
	// Source is the tainted data that the remedies name. It defaults to the
	// first origin of At's data.
	Source fact.Origin
	// Fixes replace the engine's instructions for adding a safeguard.
	Fixes map[fact.GuardKind]Fix
	// BeyondSafeguards means that no safeguard resolves this finding, so those
	// remedies are offered as mitigations. It is implied by Critical.
	BeyondSafeguards bool

	// Hosts and Payload become the finding's indicators.
	Hosts   []string
	Payload string

	doc *Doc
	// others are this rule's further occurrences, and folded are other rules'
	// drafts about the same operation.
	others, folded []Draft
}
