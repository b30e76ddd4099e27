// Package report defines the result of a scan. Its JSON form is a public
// format: fields may be added, but none is renamed or removed.
package report

// Verdict is what a policy makes of a report.
type Verdict string

// The verdicts, from best to worst.
const (
	Pass   Verdict = "pass"
	Review Verdict = "review"
	Block  Verdict = "block"
)

// Rank orders verdicts from best (0) to worst. An unknown verdict ranks as
// Review, so that it can never be taken for a pass.
func (v Verdict) Rank() int {
	switch v {
	case Pass:
		return 0
	case Block:
		return 2
	default:
		return 1
	}
}

// Report is everything that one scan learned about one skill.
type Report struct {
	// Verdict and Reasons are set by a policy.
	Verdict Verdict  `json:"verdict"`
	Reasons []string `json:"reasons,omitempty"`
	// Failure says why the scan did not finish. Such a report never passes.
	Failure string `json:"failure,omitempty"`

	Name        string `json:"skill_name,omitempty"`
	Description string `json:"skill_description,omitempty"`
	// RuleSet identifies the rules that ran, so that old results can be redone.
	RuleSet string `json:"rule_set"`

	// Findings are sorted worst first, then by path and line.
	Findings     []Finding    `json:"findings"`
	Capabilities []Capability `json:"capabilities"`
	Coverage     []Coverage   `json:"coverage"`
	Packages     []Package    `json:"packages,omitempty"`
	// Inventory is nil unless the scan was asked for it and finished.
	Inventory *Inventory `json:"-"`
	// ModelReview is nil unless a language model was asked.
	ModelReview *ModelReview `json:"model_review,omitempty"`
}

// CoverageState says how much of a file the scanner understood.
type CoverageState string

// The coverage states.
const (
	Analysed    CoverageState = "analysed"
	Partial     CoverageState = "partial"
	NotAnalysed CoverageState = "not_analysed"
)

// Coverage describes one file. A gap that needs review is also a finding of
// category Other, so that it has a history and a moderator can waive it.
type Coverage struct {
	Path     string        `json:"path"`
	State    CoverageState `json:"state"`
	Reason   string        `json:"reason,omitempty"`
	Language string        `json:"language,omitempty"`
	Size     int           `json:"size"`
	// SHA256 is the hex digest of the file's bytes.
	SHA256 string `json:"sha256"`
}

// CapabilityKind groups the things that a skill can do.
type CapabilityKind string

// The kinds of capability.
const (
	ContactsHost    CapabilityKind = "host"
	ReadsCredential CapabilityKind = "credential"
	WritesPath      CapabilityKind = "write"
	RunsProgram     CapabilityKind = "program"
	AddsSchedule    CapabilityKind = "schedule"
	AddsHook        CapabilityKind = "hook"
)

// Capability is one thing that a skill can do, and the first place where it does.
type Capability struct {
	Kind  CapabilityKind `json:"kind"`
	Value string         `json:"value"`
	// Declared is true when the front matter or the instructions name it.
	Declared bool   `json:"declared"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
}
