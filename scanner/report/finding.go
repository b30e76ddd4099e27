package report

// Finding is one problem, with every place that takes part in it.
type Finding struct {
	Rule string `json:"rule"`
	// Revision rises when the rule changes its meaning, which ends its waivers.
	Revision   int        `json:"rule_revision"`
	Category   Category   `json:"category"`
	Severity   Severity   `json:"severity"`
	Confidence Confidence `json:"confidence"`
	Title      string     `json:"title"`
	// Also lists the other rules that match the same operation. None is more
	// severe than the finding, and a policy applies to each.
	Also []Match `json:"also,omitempty"`
	Location
	// Related lists the other places, in flow order.
	Related []Location `json:"related"`
	// Omitted counts further occurrences that Related has no room for. Nobody
	// could look at those, so a finding that has any cannot be waived.
	Omitted    int         `json:"omitted_places,omitempty"`
	Safeguards []Safeguard `json:"safeguards"`

	// The explanations are plain text in which `backticks` enclose names.
	// They quote the upload, so they must never be rendered as markup.
	Analysis string `json:"analysis"`
	// Scenario tells how the problem goes wrong, step by step.
	Scenario    []string `json:"scenario,omitempty"`
	Impact      string   `json:"impact"`
	Remediation []string `json:"remediation"`
	Repair      *Example `json:"repair,omitempty"`

	// Subject is the tool, job, or function and sink that the finding is about.
	// With Rule, Path and TextHash it identifies the finding across versions.
	Subject string `json:"subject"`
	// TextHash covers the flagged text without its layout or line numbers.
	TextHash string `json:"text_hash"`
	// OtherHashes are the same for any further occurrences. Which one comes
	// first depends on the order of lines, so any of them identifies the finding.
	OtherHashes []string `json:"other_text_hashes,omitempty"`
	// Evidence digests all that the finding rests on. A waiver is bound to it.
	Evidence string `json:"evidence_digest"`
	// Indicators connect the finding to copies of it in other skills.
	Indicators []Indicator `json:"indicators,omitempty"`
	// Model names the language model that reported this; empty for a rule.
	Model string `json:"model,omitempty"`
	// Step names the step after the scan that added this; empty for the scanner's and a model's.
	Step Step `json:"step,omitempty"`
	// Untrusted is how the scanner graded it, rule by rule, if trust in its hosts has lowered that.
	Untrusted []Match `json:"untrusted,omitempty"`
}

// Step is a check that needs more than the skill, such as a threat list or other skills.
type Step string

// Match is a further rule's grade of a finding's operation.
type Match struct {
	Rule       string     `json:"rule"`
	Category   Category   `json:"category"`
	Severity   Severity   `json:"severity"`
	Confidence Confidence `json:"confidence"`
}

// Location is a range of lines, counted from 1, relative to the skill's root.
// A file inside a nested archive is named like "outer.zip!/inner.sh".
type Location struct {
	Path    string   `json:"path"`
	Line    int      `json:"line"`
	EndLine int      `json:"end_line"`
	Label   string   `json:"label,omitempty"`
	Snippet *Snippet `json:"snippet,omitempty"`
}

// Snippet is the source around a location, with secrets masked.
type Snippet struct {
	// Line is the number of the first line of Text.
	Line int    `json:"line"`
	Text string `json:"text"`
	// Text[From:To] is the flagged span, in bytes of UTF-8.
	From int `json:"from"`
	To   int `json:"to"`
}

// Example is a short piece of code or prose written for a rule.
type Example struct {
	Language string `json:"language"`
	Text     string `json:"text"`
}

// SafeguardState says how far a safeguard is in place.
type SafeguardState string

// The states of a safeguard.
const (
	Enforced SafeguardState = "enforced"
	// Documented means promised in prose, or present but off by default.
	Documented SafeguardState = "documented"
	Absent     SafeguardState = "absent"
	Unknown    SafeguardState = "unknown"
)

// Safeguard is one control that would make an operation acceptable.
type Safeguard struct {
	Name  string         `json:"name"`
	State SafeguardState `json:"state"`
	Note  string         `json:"note,omitempty"`
}

// IndicatorKind says what an indicator's value is.
type IndicatorKind string

// The kinds of indicator. Payload and file values are hex SHA-256 digests.
const (
	HostIndicator    IndicatorKind = "host"
	PayloadIndicator IndicatorKind = "payload"
	FileIndicator    IndicatorKind = "file"
)

// Indicator is a value that copies of the same attack share.
type Indicator struct {
	Kind  IndicatorKind `json:"kind"`
	Value string        `json:"value"`
}
