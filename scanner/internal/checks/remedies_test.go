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
	for _, doc := range rules.Catalogue() {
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
			}
		})
	}
}
