package policy

import (
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

const maxReasons = 10

// Severity is the severity at which the policy judges a finding: the worst of
// all the rules that match it.
func (p Policy) Severity(f report.Finding) report.Severity {
	severity := p.ruleSeverity(f)
	for _, match := range f.Also {
		if other := p.ruleSeverity(asFinding(match)); other.Rank() > severity.Rank() {
			severity = other
		}
	}
	return severity
}

func asFinding(match report.Match) report.Finding {
	return report.Finding{Rule: match.Rule, Severity: match.Severity, Confidence: match.Confidence}
}

func (p Policy) ruleSeverity(f report.Finding) report.Severity {
	override := p.Rules[f.Rule]
	if override.Rank() < 0 || override.Rank() < f.Severity.Rank() && isCoverage(f) {
		return f.Severity
	}
	return override
}

// Judge gives the verdict that one finding would cause alone.
func (p Policy) Judge(f report.Finding) report.Verdict {
	verdict := p.withDefaults().grade(p.ruleSeverity(f), f.Confidence)
	for _, match := range f.Also {
		if other := p.Judge(asFinding(match)); other.Rank() > verdict.Rank() {
			verdict = other
		}
	}
	if floor := Default().grade(f.Severity, f.Confidence); floor.Rank() > verdict.Rank() && isCoverage(f) {
		verdict = floor
	}
	if (f.Model != "" || isCustom(f) && f.Subject == NotEvaluated) && verdict == report.Block {
		return report.Review
	}
	return verdict
}

func (p Policy) grade(severity report.Severity, confidence report.Confidence) report.Verdict {
	severe := p.BlockAt.Rank() >= 0 && severity.Rank() >= p.BlockAt.Rank()
	switch {
	case severe && confidence.Rank() >= p.BlockConfidence.Rank():
		return report.Block
	case severe, severity.Rank() < 0, severity.Rank() >= p.ReviewAt.Rank():
		return report.Review
	default:
		return report.Pass
	}
}

func isCoverage(f report.Finding) bool {
	doc, _ := rules.Lookup(f.Rule)
	return doc.Coverage
}

// Apply adds the findings of the custom rules, in place of any earlier ones, and then calls Decide.
func (p Policy) Apply(rep report.Report, waived func(report.Finding) bool) report.Report {
	return p.Decide(p.withCustomFindings(rep), waived)
}

// Decide returns rep with its Verdict and Reasons set, leaving out the findings
// for which waived, which may be nil, is true. Findings keep the severity that
// the scanner gave them, so another policy can be applied to the result.
func (p Policy) Decide(rep report.Report, waived func(report.Finding) bool) report.Report {
	rep.Verdict, rep.Reasons = report.Pass, nil
	var blocking []string
	reviewing := p.modelReasons(rep.ModelReview)
	for _, f := range rep.Findings {
		verdict := p.Judge(f)
		if verdict == report.Pass || waived != nil && f.Omitted == 0 && waived(f) {
			continue
		}
		if verdict == report.Block {
			blocking = append(blocking, p.reason(f))
		} else {
			reviewing = append(reviewing, p.reason(f))
		}
	}
	if rep.Failure != "" {
		reviewing = slices.Insert(reviewing, 0, "The scan did not finish: "+rep.Failure)
	}
	if len(blocking) > 0 {
		rep.Verdict = report.Block
	} else if len(reviewing) > 0 {
		rep.Verdict = report.Review
	}
	rep.Reasons = slices.Concat(blocking, reviewing)
	if extra := len(rep.Reasons) - maxReasons; extra > 1 {
		rep.Reasons = append(rep.Reasons[:maxReasons], fmt.Sprintf("And %d more findings", extra))
	}
	return rep
}

func (p Policy) reason(f report.Finding) string {
	grade := string(p.Severity(f))
	if p.Severity(f) != f.Severity {
		grade += " by policy"
	}
	if f.Confidence == report.LowConfidence {
		grade += ", low confidence"
	}
	if f.Model != "" {
		grade += ", from a model"
	}
	place := f.Path
	if f.Line > 0 {
		place = fmt.Sprintf("%s:%d", f.Path, f.Line)
	}
	return fmt.Sprintf("%s (%s) at %s", f.Title, grade, place)
}
