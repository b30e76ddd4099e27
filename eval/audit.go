package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillvet/skillvet/internal/corpus"
	"github.com/skillvet/skillvet/internal/format/sheet"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	// nearLines is how far from an audit's lines a finding may point.
	nearLines = 3
	// longestSpan keeps a location that covers a whole file from agreeing with everything.
	longestSpan = 60
)

// either is the right verdict of a skill that may pass or be reviewed, but not blocked.
const either report.Verdict = "either"

// referenceKinds are the missing safeguards that skillvet was first built to find.
var referenceKinds = []string{"unbounded-schedule", "unconfirmed-destructive-action", "plaintext-retention", "external-storage"}

// audit is what a reading of one skill, made without the scanner, concluded.
type audit struct {
	verdict report.Verdict
	why     string
	// whole is false if only the lines that a build had flagged were read.
	whole    bool
	findings []auditFinding
	// waivers are the findings that a moderator cleared. Their kind is a rule.
	waivers []auditFinding
}

type auditFinding struct {
	kind, path, lines, what string
}

var lineRange = regexp.MustCompile(`(\d+)(?:-(\d+))?`)

// agrees reports whether any place of a finding is near any of the audit's lines.
func (a auditFinding) agrees(f report.Finding) bool {
	for _, place := range append([]report.Location{f.Location}, f.Related...) {
		first, last := place.Line, cmp.Or(place.EndLine, place.Line)
		if place.Path != a.path || last-first >= longestSpan {
			continue
		}
		for _, match := range lineRange.FindAllStringSubmatch(a.lines, -1) {
			low, _ := strconv.Atoi(match[1])
			high, _ := strconv.Atoi(cmp.Or(match[2], match[1]))
			if first-nearLines <= high && low <= last+nearLines {
				return true
			}
		}
	}
	return false
}

// readAudits reads LIST-verdicts.tsv, LIST-findings.tsv and LIST-waivers.tsv, if the list has them, by skill ID.
func readAudits(l list) (map[string]audit, error) {
	stem := strings.TrimSuffix(l.file, ".tsv")
	verdicts, err := corpus.ReadTable(stem+"-verdicts.tsv", "skill", "verdict", "basis", "why")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	findings, err := corpus.ReadTable(stem+"-findings.tsv", "skill", "kind", "path", "lines", "what")
	if err != nil {
		return nil, err
	}
	waivers, err := corpus.ReadTable(stem+"-waivers.tsv", "skill", "kind", "path", "lines", "what")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	audits := map[string]audit{}
	for _, row := range verdicts {
		verdict := report.Verdict(row["verdict"])
		if !slices.Contains([]report.Verdict{report.Pass, either, report.Review, report.Block}, verdict) {
			return nil, fmt.Errorf("%s-verdicts.tsv: %s has the unknown verdict %q", stem, row["skill"], verdict)
		}
		audits[row["skill"]] = audit{verdict: verdict, why: row["why"], whole: row["basis"] == "audit"}
	}
	for _, row := range findings {
		a := audits[row["skill"]]
		a.findings = append(a.findings, auditFindingOf(row))
		audits[row["skill"]] = a
	}
	for _, row := range waivers {
		a := audits[row["skill"]]
		a.waivers = append(a.waivers, auditFindingOf(row))
		audits[row["skill"]] = a
	}
	return audits, nil
}

func auditFindingOf(row corpus.Row) auditFinding {
	return auditFinding{row["kind"], sheet.Plain(row["path"]), row["lines"], row["what"]}
}
