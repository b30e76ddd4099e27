package llmreview

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/report"
)

const maxClaims = 100

// Answer is what schema.json describes. Whatever else a model says is dropped.
type Answer struct {
	Findings []Claim     `json:"findings"`
	Doubts   []Objection `json:"doubts"`
}

// Claim is a finding as the model states it, before it is checked.
type Claim struct {
	Path       string            `json:"path"`
	Line       int               `json:"line"`
	EndLine    int               `json:"end_line"`
	Quote      string            `json:"quote"`
	Analysis   string            `json:"analysis"`
	Category   report.Category   `json:"category"`
	Severity   report.Severity   `json:"severity"`
	Confidence report.Confidence `json:"confidence"`
	Title      string            `json:"title"`
	Impact     string            `json:"impact"`
	Remedy     string            `json:"remedy"`
}

// Objection says that the rule finding with this ID looks wrong.
type Objection struct {
	ID     int    `json:"id"`
	Reason string `json:"reason"`
}

// parseAnswer refuses an answer whole if any finding breaks the schema.
// Dropping only that finding could turn an alarm into a clean result.
func parseAnswer(content string) (Answer, error) {
	// Endpoints that do not enforce the schema pass on a model's reasoning and code fence.
	content = strings.TrimSpace(content)
	if strings.HasPrefix(content, "<think>") {
		_, content, _ = strings.Cut(content, "</think>")
	}
	content = strings.TrimPrefix(strings.Trim(strings.TrimSpace(content), "`"), "json")

	var answer Answer
	if err := json.Unmarshal([]byte(content), &answer); err != nil {
		return Answer{}, err
	}
	if answer.Findings == nil {
		return Answer{}, errors.New("it has no list of findings")
	}
	if len(answer.Findings) > maxClaims {
		return Answer{}, fmt.Errorf("it has more than %d findings", maxClaims)
	}
	for i, c := range answer.Findings {
		if c.Category.Name() == "" || c.Category == report.Other || c.Severity.Rank() < 0 || c.Confidence.Rank() < 0 {
			return Answer{}, fmt.Errorf("finding %d has an unknown category, severity or confidence", i+1)
		}
	}
	return answer, nil
}

// verify turns a claim into a finding if its quotation stands where it says.
func (p part) verify(c Claim, modelName string) (report.Finding, bool) {
	for _, e := range p {
		if e.file.shownPath != c.Path {
			continue
		}
		location, ok := e.file.locate(c.Quote, c.Line, c.EndLine)
		if !ok {
			continue
		}
		if c.Severity == report.Critical {
			// Critical means that no honest reading exists, and other tools block on it.
			c.Severity = report.High
		}
		flagged := e.file.lines[location.Line-1 : location.EndLine]
		return report.Finding{
			Rule: report.ModelRule, Revision: 1, Model: modelName,
			Category: c.Category, Severity: c.Severity, Confidence: c.Confidence,
			Title:    cmp.Or(plain(c.Title, 120), c.Category.Name()),
			Location: location, Related: []report.Location{}, Safeguards: []report.Safeguard{},
			Analysis: plain(c.Analysis, 1500), Impact: plain(c.Impact, 600),
			Remediation: []string{cmp.Or(plain(c.Remedy, 600), "Remove or guard the quoted text.")},
			// A model words things differently each time, so identity rests on the source alone.
			Subject:  string(c.Category),
			TextHash: digest(strings.Fields(strings.Join(flagged, " "))...),
			Evidence: digest(e.file.section(location.Line, location.EndLine)...),
		}, true
	}
	return report.Finding{}, false
}

// doubts keeps one objection for each finding that the model was shown.
func doubts(objections []Objection, shown []report.Finding) []report.Doubt {
	var kept []report.Doubt
	seen := map[int]bool{}
	for _, o := range objections {
		if o.ID >= 1 && o.ID <= len(shown) && !seen[o.ID] {
			seen[o.ID] = true
			f := shown[o.ID-1]
			kept = append(kept, report.Doubt{Rule: f.Rule, Path: f.Path, Line: f.Line, Reason: plain(o.Reason, 500)})
		}
	}
	return kept
}
