package rule

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// findingsAt runs a mild rule on the first span and a severe one on the second.
func findingsAt(t *testing.T, mild, severe [2]int, mildAnalysis string) []report.Finding {
	file := source.NewFile("SKILL.md", []byte("one | two; three\nfour\n"))
	file.Masked = file.Text
	check := func(at [2]int, severity report.Severity, analysis string) Check {
		return func(*Skill) []Draft {
			f := &fact.Fact{Kind: fact.Execute, Span: file.Span(at[0], at[1]), Data: fact.Literal(analysis)}
			return []Draft{{At: f, Severity: severity, Analysis: analysis}}
		}
	}
	page := &fstest.MapFile{Data: []byte(samplePage)}
	set, err := NewSet(Group{
		Pages: fstest.MapFS{"mild.md": page, "severe.md": page},
		Rules: []Rule{{ID: "mild", Check: check(mild, report.Medium, mildAnalysis)}, {ID: "severe", Check: check(severe, report.High, "Severe.")}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return set.Run(NewSkill(fact.NewSet("SKILL.md", []*source.File{file})))
}

func TestOneOperationIsOneFinding(t *testing.T) {
	pipeline, command := [2]int{0, 9}, [2]int{6, 9}
	findings := findingsAt(t, pipeline, command, "Mild.")
	if len(findings) != 1 {
		t.Fatalf("want one finding, got %+v", findings)
	}
	f := findings[0]
	if f.Rule != "severe" || len(f.Also) != 1 || f.Also[0].Rule != "mild" || f.Also[0].Severity != report.Medium ||
		!strings.Contains(f.Analysis, "Mild.") || len(f.Remediation) != 2 {
		t.Errorf("want the severe rule's finding with the mild rule's grade, analysis and remedy, got %+v", f)
	}
	if changed := findingsAt(t, pipeline, command, "Other."); changed[0].Evidence == f.Evidence {
		t.Error("a waiver would outlast a change to what the second rule found")
	}
}

func TestNeighbouringOperationsStayApart(t *testing.T) {
	for name, other := range map[string][2]int{"same line": {11, 16}, "next line": {17, 21}} {
		if findings := findingsAt(t, [2]int{0, 9}, other, "Mild."); len(findings) != 2 {
			t.Errorf("%s: want two findings, got %+v", name, findings)
		}
	}
}
