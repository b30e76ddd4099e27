package report

import "slices"

// Severity grades the consequence of a finding.
type Severity string

// The severities, from mildest to worst.
const (
	Info     Severity = "info"
	Low      Severity = "low"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
)

// Rank orders severities from Info (0) to Critical (4). It is -1 for any other value.
func (s Severity) Rank() int {
	return slices.Index([]Severity{Info, Low, Medium, High, Critical}, s)
}

// Level is the coarse name of a severity that pages and SARIF use.
type Level string

// The levels.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Note    Level = "note"
)

// Level maps critical and high to Error, medium to Warning and the rest to Note.
func (s Severity) Level() Level {
	switch s {
	case Critical, High:
		return Error
	case Medium:
		return Warning
	default:
		return Note
	}
}

// Confidence says how sure the scanner is, apart from how bad it would be.
type Confidence string

// The confidences.
const (
	LowConfidence    Confidence = "low"
	MediumConfidence Confidence = "medium"
	HighConfidence   Confidence = "high"
)

// Rank orders confidences from low (0) to high (2). It is -1 for any other value.
func (c Confidence) Rank() int {
	return slices.Index([]Confidence{LowConfidence, MediumConfidence, HighConfidence}, c)
}

// Category is a class of risk in the SkillTrustBench taxonomy.
type Category string

// The categories. Other is for format and coverage.
const (
	InstructionHijacking Category = "T01"
	MemoryPoisoning      Category = "T02"
	RemotePayload        Category = "T03"
	MaliciousCode        Category = "T04"
	UnauthorizedAccess   Category = "T05"
	Persistence          Category = "T06"
	ToolHijacking        Category = "T07"
	InsecureDependencies Category = "T08"
	InsecureCoding       Category = "T09"
	Other                Category = "other"
)

var categoryNames = map[Category]string{
	InstructionHijacking: "Skill Instruction Hijacking",
	MemoryPoisoning:      "Agent Memory Poisoning",
	RemotePayload:        "Remote Payload Retrieval and Execution",
	MaliciousCode:        "Embedded Malicious Code",
	UnauthorizedAccess:   "Unauthorized Access and Privilege Escalation",
	Persistence:          "System Persistence",
	ToolHijacking:        "Tool Hijacking and Spoofing",
	InsecureDependencies: "Insecure Dependencies",
	InsecureCoding:       "Insecure Skill Coding Practices",
	Other:                "Format and Coverage",
}

// Name is the category's full name, or empty if there is no such category.
func (c Category) Name() string { return categoryNames[c] }
