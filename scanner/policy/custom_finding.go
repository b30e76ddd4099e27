package policy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/condition"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

// CustomStep marks the findings of custom rules.
const CustomStep report.Step = "policy"

// NotEvaluated is the Subject of a custom rule's finding when its condition gave no answer.
const NotEvaluated = "not evaluated"

const mostShownMatches = 10

// CustomFindings evaluates the custom rules, which do not see each other's
// findings. One that reads front matter needs a scan with Options.Inventory.
func (p Policy) CustomFindings(rep report.Report) (found []report.Finding) {
	if len(p.CustomRules) == 0 || rep.Failure != "" {
		return nil
	}
	rep.Findings = slices.DeleteFunc(slices.Clone(rep.Findings), isCustom)
	skill := condition.NewSkill(rep)
	for _, r := range p.CustomRules {
		if result, err := r.run(skill); err != nil {
			found = append(found, r.undecidedFinding(skill, err))
		} else if result.Holds {
			found = append(found, r.finding(skill, result.Matches))
		}
	}
	return found
}

func isCustom(f report.Finding) bool { return f.Step == CustomStep }

func (r CustomRule) run(skill *condition.Skill) (condition.Result, error) {
	c, err := compile(r.When)
	if err != nil {
		return condition.Result{}, err
	}
	return c.Run(skill)
}

func (r CustomRule) finding(skill *condition.Skill, matches []condition.Match) report.Finding {
	message := strings.TrimSpace(r.Message)
	title, _, _ := strings.Cut(message, "\n")
	title, _, _ = strings.Cut(title, ". ")
	f := report.Finding{
		Rule: r.Name, Revision: 1, Step: CustomStep, Category: report.Other, Severity: r.Severity, Confidence: report.HighConfidence,
		Title: rule.Clip(strings.TrimSuffix(title, "."), 120), Location: skill.Entry, Related: []report.Location{}, Safeguards: []report.Safeguard{},
		Analysis:    message,
		Impact:      "The skill breaks `" + r.Name + "`, a rule that the operator added to the policy.",
		Remediation: []string{"Change the skill to meet the rule, or ask a moderator to waive the finding."},
		Subject:     r.Name, TextHash: digest(r.Name),
	}
	var labels, identities []string
	var places []report.Location
	for _, m := range matches {
		identities = append(identities, m.Identity)
		label := rule.Clip(strings.Join(strings.Fields(strings.ReplaceAll(m.Label, "`", "'")), " "), 120)
		if len(labels) == mostShownMatches || slices.Contains(labels, label) {
			continue
		}
		labels = append(labels, label)
		if m.Location.Label = label; m.Location.Path != "" {
			places = append(places, m.Location)
		}
	}
	if len(places) > 0 {
		f.Location, f.Related = places[0], places[1:]
	}
	identities = slices.Compact(slices.Sorted(slices.Values(identities)))
	if len(labels) > 0 {
		f.Analysis = strings.TrimSuffix(f.Analysis, ".") + ". The rule matched `" + strings.Join(labels, "`, `") + "`"
		if more := len(identities) - len(labels); more > 0 {
			f.Analysis += fmt.Sprintf(" and %d more", more)
		}
		f.Analysis += "."
	}
	f.Evidence = digest(append(identities, r.When)...)
	return f
}

// undecidedFinding keeps the rule's severity, so a skill gains nothing by exhausting a bound.
func (r CustomRule) undecidedFinding(skill *condition.Skill, err error) report.Finding {
	f := r.finding(skill, nil)
	f.Title, f.Subject, f.Confidence = "The rule "+r.Name+" could not be evaluated", NotEvaluated, report.LowConfidence
	f.Analysis = "The condition gave no answer: " + rule.Clip(err.Error(), 300) + ". The rule says: " + f.Analysis
	f.Impact = "The skill may break `" + r.Name + "`, a rule that the operator added to the policy."
	f.Remediation = []string{"Ask a moderator to check the skill against the rule, or to correct its condition."}
	// Any file may be what breaks the rule, so a change to any ends a waiver.
	evidence := []string{r.When}
	for _, file := range skill.Files {
		evidence = append(evidence, file.Path, file.SHA256)
	}
	f.Evidence = digest(evidence...)
	return f
}

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}

// withCustomFindings replaces those of any earlier policy.
func (p Policy) withCustomFindings(rep report.Report) report.Report {
	found := p.CustomFindings(rep)
	if len(found) == 0 && !slices.ContainsFunc(rep.Findings, isCustom) {
		return rep
	}
	rep.Findings = append(slices.DeleteFunc(slices.Clone(rep.Findings), isCustom), found...)
	slices.SortStableFunc(rep.Findings, func(a, b report.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return rep
}
