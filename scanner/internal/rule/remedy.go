package rule

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func outcome(resolves bool, severity report.Severity) string {
	switch holds := severity.Level() == report.Error; {
	case resolves && holds:
		return "This releases the version, if no other finding holds it."
	case resolves:
		return "This clears the finding."
	case holds:
		return "A moderator still has to review the finding."
	}
	return "This lowers the risk, but the finding stays."
}

// remediation lists the remedies of a finding's rule, and then of the other
// rules that warn of the same operation.
func (s *Skill) remediation(d Draft, also []Draft) []string {
	also = slices.DeleteFunc(slices.Clone(also), func(other Draft) bool { return other.Severity.Level() == report.Note })
	var texts []string
	for _, each := range append([]Draft{d}, also...) {
		for _, text := range each.Remedies {
			texts = append(texts, s.Mask(text))
		}
		instructed := map[string]bool{}
		for _, remedy := range each.offered() {
			text := remedy.Text
			if remedy.Safeguard != "" && !instructed[remedy.Safeguard] {
				instructed[remedy.Safeguard] = true
				if fix := s.fix(each, fact.GuardKind(remedy.Safeguard)); fix.Text != "" {
					text += " " + fix.Text
				}
			}
			if len(also) > 0 {
				text = "For `" + each.doc.ID + "`: " + text
			}
			switch {
			case remedy.Resolves && len(also) > 0:
				text += " This settles that rule."
			case each.Severity.Level() == each.doc.Severity.Level():
				// The page's outcomes are those of its worst findings.
				text += " " + outcome(remedy.Resolves, each.Severity)
			}
			texts = append(texts, s.Mask(text))
		}
	}
	return texts
}

// offered leaves out the remedies whose safeguard is in force, or does not apply to the draft.
func (d Draft) offered() []Remedy {
	var remedies []Remedy
	for _, remedy := range d.doc.Remedies {
		missing := func(g fact.Guard) bool { return string(g.Kind) == remedy.Safeguard && g.State != report.Enforced }
		if remedy.Safeguard != "" && !slices.ContainsFunc(d.Safeguards, missing) {
			continue
		}
		// Another host makes it another operation.
		if remedy.Safeguard != "" && remedy.Safeguard != string(fact.OwnHost) && (d.BeyondSafeguards || d.Severity == report.Critical) {
			remedy.Resolves = false
		}
		remedies = append(remedies, remedy)
	}
	return remedies
}

// repair shows the flagged statement behind the code of the first safeguard
// that resolves the finding. It is nil if there is no such code.
func (s *Skill) repair(d Draft) *report.Example {
	for _, remedy := range d.offered() {
		if remedy.Safeguard == "" || !remedy.Resolves {
			continue
		}
		fix := s.fix(d, fact.GuardKind(remedy.Safeguard))
		lines := snippet(d.At.Span)
		switch {
		case fix.Replacement != "":
			return &report.Example{Language: string(d.At.Language), Text: s.Mask(fix.Replacement)}
		case fix.Before != "" && lines != nil && isWholeLines(lines, d) && !opensFunction(d.At):
			indent := lines.Text[:len(lines.Text)-len(strings.TrimLeft(lines.Text, " \t"))]
			text := fix.Before + "\n" + strings.ReplaceAll(strings.TrimPrefix(lines.Text, indent), "\n"+indent, "\n")
			return &report.Example{Language: string(d.At.Language), Text: s.Mask(text)}
		}
	}
	return nil
}

// isWholeLines is false for a snippet that was cut short.
func isWholeLines(lines *report.Snippet, d Draft) bool {
	span := d.At.Span
	start, _ := span.File.LineRange(span.Line())
	_, end := span.File.LineRange(span.EndLine())
	return len(lines.Text) == end-start
}

// opensFunction reports whether a fact's line also starts the function that holds it.
func opensFunction(f *fact.Fact) bool {
	return f.Scope.Span.File == f.Span.File && f.Scope.Span.Line() == f.Span.Line()
}
