// Package openclaw speaks version 1 of OpenClaw's install-policy protocol.
package openclaw

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	protocolVersion = 1
	maxRequestBytes = 256 << 10
	// The host keeps this many findings, and this much of each text.
	maxFindings  = 100
	maxTextRunes = 900
	// A warning that renders to more than 4,000 characters fails the install.
	maxWarnFindings  = 5
	maxWarnTextRunes = 200
)

// Request holds the fields of the host's request that are used.
type Request struct {
	ProtocolVersion int    `json:"protocolVersion"`
	TargetType      string `json:"targetType"`
	TargetName      string `json:"targetName"`
	SourcePath      string `json:"sourcePath"`
	Origin          struct {
		Type string `json:"type"`
	} `json:"origin"`
}

// ReadRequest reads one request, without waiting for the input to end.
func ReadRequest(r io.Reader) (Request, error) {
	var req Request
	if err := json.NewDecoder(io.LimitReader(r, maxRequestBytes)).Decode(&req); err != nil {
		return req, fmt.Errorf("the request is not one JSON object of at most 256 KiB: %w", err)
	}
	if req.ProtocolVersion != protocolVersion {
		return req, fmt.Errorf("the request has protocolVersion %d, and only %d is supported", req.ProtocolVersion, protocolVersion)
	}
	if req.SourcePath == "" {
		return req, errors.New("the request has no sourcePath")
	}
	return req, nil
}

// IsProbe recognises the health check of `openclaw doctor`. It must stage
// nothing, so that no real install can pass for one.
func (r Request) IsProbe() bool {
	if r.Origin.Type != "doctor" || r.TargetName != "doctor-install-policy-probe" {
		return false
	}
	entries, err := os.ReadDir(r.SourcePath)
	return err == nil && len(entries) == 0
}

// Decision is the answer to a request.
type Decision string

// The decisions. Older hosts treat Warn as a failure, and so block.
const (
	Allow Decision = "allow"
	Warn  Decision = "warn"
	Block Decision = "block"
)

// Response is what the host reads from standard output.
type Response struct {
	ProtocolVersion int       `json:"protocolVersion"`
	Decision        Decision  `json:"decision"`
	Reason          string    `json:"reason"`
	Findings        []Finding `json:"findings,omitempty"`
}

// Finding is a finding in the host's form.
type Finding struct {
	RuleID   string `json:"ruleId"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Evidence string `json:"evidence,omitempty"`
}

// Answer is a response without findings.
func Answer(decision Decision, reason string) Response {
	return Response{ProtocolVersion: protocolVersion, Decision: decision, Reason: clip(reason, maxTextRunes)}
}

var severities = map[report.Level]string{report.Error: "critical", report.Warning: "warn", report.Note: "info"}

// Decide answers for a judged report. Only a pass is allowed. A skill that
// needs review gets onReview, but a scan that did not finish always blocks.
func Decide(rep report.Report, onReview Decision) Response {
	reasons := strings.Join(rep.Reasons, "; ")
	var response Response
	switch {
	case rep.Verdict == report.Pass:
		response = Answer(Allow, "skillvet found nothing that needs review.")
	case rep.Verdict == report.Block:
		response = Answer(Block, "skillvet blocked this skill: "+reasons)
	case onReview == Warn && rep.Failure == "":
		response = Answer(Warn, "skillvet wants this skill reviewed: "+reasons)
	default:
		response = Answer(Block, "skillvet wants this skill reviewed before it is installed: "+reasons)
	}
	brief := response.Decision == Warn
	for _, f := range rep.Findings[:min(len(rep.Findings), maxFindings)] {
		finding := Finding{RuleID: f.Rule, Severity: severities[f.Severity.Level()], Line: f.Line, File: clip(f.Path, maxWarnTextRunes)}
		if brief {
			if len(response.Findings) == maxWarnFindings {
				break
			}
			finding.Message = clip(cmp.Or(f.Title, f.Rule), maxWarnTextRunes)
		} else {
			finding.Message = clip(f.Title+". "+f.Analysis, maxTextRunes)
			if s := f.Snippet; s != nil && s.From >= 0 && s.From <= s.To && s.To <= len(s.Text) {
				// From the start of the line: the span alone may be one word, such as "bash".
				start := strings.LastIndexByte(s.Text[:s.From], '\n') + 1
				finding.Evidence = clip(s.Text[start:s.To], maxTextRunes)
			}
		}
		response.Findings = append(response.Findings, finding)
	}
	return response
}

// clip makes text one short line that the host can print to a terminal.
func clip(text string, limit int) string {
	runes := []rune(format.Safe(strings.Join(strings.Fields(text), " ")))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}
