package checks_test

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// casesOf yields the name of each case of a kind, with the rest of its line.
func casesOf(examples *txtar.Archive, kind string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(string(examples.Comment)) {
			if word, rest := cutWord(line); word == kind && !yield(cutWord(rest)) {
				return
			}
		}
	}
}

func judge(t *testing.T, bundle *archive.Bundle) report.Report {
	return policy.Default().Apply(scanner.Scan(t.Context(), bundle, scanner.Options{}), nil)
}

// worstBy returns the rank of a rule's worst finding, or -1.
func worstBy(rule string, result report.Report) int {
	worst := -1
	for _, f := range result.Findings {
		if severity, matches := gradeBy(rule, f); matches {
			worst = max(worst, severity.Rank())
		}
	}
	return worst
}

func summary(result report.Report) string {
	text := string(result.Verdict)
	for _, f := range result.Findings {
		text += fmt.Sprintf("\n%s %s %s:%d %s", f.Rule, f.Severity, f.Path, f.Line, f.Analysis)
	}
	return text
}

// TestRemediesDoWhatThePageSays applies each remedy of each page. After one of
// the Remedies the version passes, and the rule's finding is gone or of a lower
// level than the page's. After one of the Mitigations the finding stays.
func TestRemediesDoWhatThePageSays(t *testing.T) {
	for _, doc := range scannerRules() {
		t.Run(doc.ID, func(t *testing.T) {
			t.Parallel()
			examples := examplesOf(t, doc)
			// The worst that is left of a resolved finding.
			resolved := min(report.Medium.Rank(), doc.Severity.Rank()-1)
			for kind, resolves := range map[string]bool{"remedy": true, "mitigation": false} {
				listed := slices.DeleteFunc(slices.Clone(doc.Remedies), func(r rules.Remedy) bool { return r.Resolves != resolves })
				applied := map[int]bool{}
				for name, numbers := range casesOf(examples, kind) {
					for number := range strings.FieldsSeq(numbers) {
						n, err := strconv.Atoi(number)
						if applied[n] = true; err != nil || n < 1 || n > len(listed) {
							t.Errorf("%s: the page has no %s %s", name, kind, number)
						}
					}
					result := judge(t, bundleOf(t, examples, name))
					worst := worstBy(doc.ID, result)
					if resolves && (worst > resolved || result.Verdict != report.Pass) || !resolves && worst <= resolved {
						t.Errorf("%s %s does not do what the page says: %s", kind, name, summary(result))
					}
				}
				if len(applied) < len(listed) {
					t.Errorf("the page lists %d of kind %s, and cases apply %d", len(listed), kind, len(applied))
				}
			}
		})
	}
}

// TestOfferedCodeWorks puts the repaired example of each flagged case in the
// place of the flagged lines, where that example was written for the finding.
func TestOfferedCodeWorks(t *testing.T) {
	applied := map[string]int{}
	for _, doc := range scannerRules() {
		examples := examplesOf(t, doc)
		for name := range casesOf(examples, "flagged") {
			bundle := bundleOf(t, examples, name)
			before := judge(t, bundle)
			i := slices.IndexFunc(before.Findings, func(f report.Finding) bool { return f.Rule == doc.ID })
			if i < 0 || before.Findings[i].Repair == nil || before.Findings[i].Repair == doc.Repaired || before.Findings[i].Severity != doc.Severity && before.Findings[i].Severity != report.High {
				continue
			}
			f := before.Findings[i]
			applyRepair(bundle, f)
			applied[f.Repair.Language]++
			after := judge(t, bundle)
			if slices.ContainsFunc(after.Findings, func(g report.Finding) bool {
				return g.Rule == f.Rule && g.Subject == f.Subject && g.Severity.Rank() >= f.Severity.Rank()
			}) {
				t.Errorf("%s/%s: the finding stays after\n%s\n%s", doc.ID, name, f.Repair.Text, summary(after))
			}
		}
	}
	if applied["shell"] == 0 || applied["python"] == 0 || applied["javascript"] == 0 {
		t.Errorf("want repairs in each language, got %v", applied)
	}
}

func applyRepair(bundle *archive.Bundle, f report.Finding) {
	file := &bundle.Files[slices.IndexFunc(bundle.Files, func(file archive.File) bool { return file.Path == f.Path })]
	lines := strings.Split(string(file.Data), "\n")
	first := lines[f.Line-1]
	indent := first[:len(first)-len(strings.TrimLeft(first, " \t"))]
	code := strings.ReplaceAll(f.Repair.Text, "SHA256", strings.Repeat("ab", 32))
	file.Data = []byte(strings.Join(slices.Replace(lines, f.Line-1, f.EndLine, indent+strings.ReplaceAll(code, "\n", "\n"+indent)), "\n"))
}
