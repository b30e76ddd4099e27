package format

import "github.com/skillvet/skillvet/scanner/report"

// The part of SARIF 2.1.0 that is written. Tests hold it to the official schema.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations [1]sarifInvocation `json:"invocations"`
	Results     []sarifResult      `json:"results"`
	Properties  sarifRunProperties `json:"properties"`
}

type sarifRunProperties struct {
	// Verdict uses ClawHub's words: clean, suspicious or malicious.
	Verdict string        `json:"verdict"`
	RuleSet string        `json:"ruleSet,omitempty"`
	Targets []sarifTarget `json:"targets"`
}

type sarifTarget struct {
	Target  string         `json:"target"`
	Verdict report.Verdict `json:"skillvetVerdict,omitempty"`
	Error   string         `json:"error,omitempty"`
}

type sarifDriver struct {
	Name           string      `json:"name"`
	Version        string      `json:"version"`
	InformationURI string      `json:"informationUri"`
	Rules          []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID                   string       `json:"id"`
	ShortDescription     sarifMessage `json:"shortDescription"`
	FullDescription      sarifMessage `json:"fullDescription"`
	Help                 sarifMessage `json:"help"`
	DefaultConfiguration struct {
		Level report.Level `json:"level"`
	} `json:"defaultConfiguration"`
	Properties struct {
		Tags             []string `json:"tags"`
		SecuritySeverity string   `json:"security-severity,omitempty"`
	} `json:"properties"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifInvocation struct {
	ExecutionSuccessful bool                `json:"executionSuccessful"`
	Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level     report.Level    `json:"level"`
	Message   sarifMessage    `json:"message"`
	Locations []sarifLocation `json:"locations,omitempty"`
}

type sarifResult struct {
	RuleID              string                `json:"ruleId"`
	RuleIndex           int                   `json:"ruleIndex"`
	Level               report.Level          `json:"level"`
	Message             sarifMessage          `json:"message"`
	Locations           []sarifLocation       `json:"locations"`
	RelatedLocations    []sarifLocation       `json:"relatedLocations,omitempty"`
	CodeFlows           []sarifCodeFlow       `json:"codeFlows,omitempty"`
	PartialFingerprints map[string]string     `json:"partialFingerprints"`
	Suppressions        []sarifSuppression    `json:"suppressions"`
	Properties          sarifResultProperties `json:"properties"`
}

type sarifResultProperties struct {
	Target      string             `json:"target"`
	Title       string             `json:"title"`
	Category    report.Category    `json:"category"`
	Severity    report.Severity    `json:"severity"`
	Confidence  report.Confidence  `json:"confidence"`
	Description string             `json:"description"`
	Impact      string             `json:"impact"`
	Remediation string             `json:"remediation"`
	Safeguards  []report.Safeguard `json:"safeguards,omitempty"`
	Model       string             `json:"model,omitempty"`
}

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Status        string `json:"status"`
	Justification string `json:"justification,omitempty"`
}

type sarifCodeFlow struct {
	ThreadFlows [1]struct {
		Locations []sarifFlowStep `json:"locations"`
	} `json:"threadFlows"`
}

type sarifFlowStep struct {
	Location sarifLocation `json:"location"`
}

type sarifLocation struct {
	ID               int `json:"id,omitempty"`
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region        sarifRegion  `json:"region"`
		ContextRegion *sarifRegion `json:"contextRegion,omitempty"`
	} `json:"physicalLocation"`
	Message *sarifMessage `json:"message,omitempty"`
}

type sarifRegion struct {
	StartLine int           `json:"startLine"`
	EndLine   int           `json:"endLine"`
	Snippet   *sarifMessage `json:"snippet,omitempty"`
}
