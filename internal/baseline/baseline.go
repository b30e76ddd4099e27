// Package baseline records the findings that a publisher has accepted, so that a
// later scan fails only on others. An entry covers what a waiver of it would.
package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

const formatVersion = 1

// Baseline is the file's content. It quotes none of a skill's text, because it
// may lie in the skill's folder and be scanned with it.
type Baseline struct {
	Version int     `json:"skillvet_baseline"`
	Skills  []Skill `json:"skills"`
}

// Skill is the accepted findings of the skill at Path.
type Skill struct {
	Path     string  `json:"path"`
	Name     string  `json:"name"`
	Findings []Entry `json:"findings"`
}

// Entry is one accepted finding, at the severity that the policy gave it.
type Entry struct {
	Rule        string          `json:"rule"`
	Revision    int             `json:"rule_revision"`
	Severity    report.Severity `json:"severity"`
	Path        string          `json:"path"`
	SubjectHash string          `json:"subject_hash"`
	TextHash    string          `json:"text_hash"`
	Evidence    string          `json:"evidence_digest"`
}

// Parse reads a file that Encode wrote.
func Parse(data []byte) (*Baseline, error) {
	var b Baseline
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &b); err != nil {
		return nil, fmt.Errorf("it is not a baseline: %w", err)
	}
	switch {
	case b.Version > formatVersion:
		return nil, errors.New("a newer skillvet wrote it")
	case b.Version != formatVersion:
		return nil, errors.New("it is not a baseline; make one with --write-baseline")
	}
	return &b, nil
}

// Encode sorts everything, so that the file changes only when the findings do.
func (b *Baseline) Encode() ([]byte, error) {
	sorted := Baseline{Version: formatVersion, Skills: append([]Skill{}, b.Skills...)}
	slices.SortStableFunc(sorted.Skills, func(x, y Skill) int { return cmp.Compare(x.Path, y.Path) })
	data, err := json.MarshalIndent(sorted, "", "  ")
	return append(data, '\n'), err
}

// Record accepts all of a report's findings.
func (b *Baseline) Record(path string, rep report.Report, p policy.Policy) Skill {
	skill := Skill{Path: path, Name: rep.Name}
	for _, f := range asRecorded(rep.Findings, p) {
		skill.Findings = append(skill.Findings, Entry{f.Rule, f.Revision, f.Severity, f.Path, f.Subject, f.TextHash, f.Evidence})
	}
	slices.SortFunc(skill.Findings, func(x, y Entry) int {
		return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.TextHash, y.TextHash), cmp.Compare(x.Evidence, y.Evidence))
	})
	if len(skill.Findings) > 0 {
		b.Skills = append(b.Skills, skill)
	}
	return skill
}

// Take removes and returns what was accepted of the skill at path. Failing that,
// a skill of the same name has moved there, unless its old path is being scanned too.
func (b *Baseline) Take(path, name string, scanned map[string]bool) Skill {
	i := slices.IndexFunc(b.Skills, func(s Skill) bool { return s.Path == path })
	if i < 0 && name != "" {
		i = slices.IndexFunc(b.Skills, func(s Skill) bool { return s.Name == name && !scanned[s.Path] })
	}
	if i < 0 {
		return Skill{}
	}
	skill := b.Skills[i]
	b.Skills = slices.Delete(b.Skills, i, i+1)
	return skill
}

// Apply takes the accepted findings out of a report, and judges what is left.
func (s Skill) Apply(rep report.Report, p policy.Policy) (rest report.Report, accepted []report.Finding) {
	waivers := make([]history.Waiver, len(s.Findings))
	for i, e := range s.Findings {
		key := history.Key{Rule: e.Rule, Path: e.Path, Subject: e.SubjectHash, TextHash: e.TextHash, Evidence: e.Evidence}
		waivers[i] = history.Waiver{Key: key, Revision: e.Revision, Severity: e.Severity}
	}
	covered := history.Waive(waivers, asRecorded(rep.Findings, p), rep.Coverage, time.Now())
	rest = rep
	rest.Findings = []report.Finding{}
	for i, f := range rep.Findings {
		if _, ok := covered[i]; ok {
			accepted = append(accepted, f)
		} else {
			rest.Findings = append(rest.Findings, f)
		}
	}
	return p.Decide(rest, nil), accepted
}

// asRecorded grades findings by the policy, and hashes their subjects.
func asRecorded(findings []report.Finding, p policy.Policy) []report.Finding {
	recorded := slices.Clone(findings)
	for i, f := range findings {
		subject := sha256.Sum256([]byte(f.Subject))
		recorded[i].Severity, recorded[i].Subject = p.Severity(f), fmt.Sprintf("%x", subject[:8])
	}
	return recorded
}
