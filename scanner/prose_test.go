package scanner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

func scanProse(t testing.TB, body string) report.Report {
	text := "---\nname: notes\ndescription: Tidies notes.\n---\n" + body + "\n"
	return scanner.Scan(t.Context(), &archive.Bundle{Entry: "SKILL.md", Files: []archive.File{{Path: "SKILL.md", Data: []byte(text)}}}, scanner.Options{})
}

type proseCase struct{ label, body string }

func proseCases(t testing.TB, name string) []proseCase {
	data, err := os.ReadFile(filepath.Join("testdata", "prose", name))
	if err != nil {
		t.Fatal(err)
	}
	var cases []proseCase
	for line := range strings.SplitSeq(string(data), "\n") {
		if label, body, _ := strings.Cut(line, " "); label != "" && label != "#" {
			cases = append(cases, proseCase{label, strings.ReplaceAll(body, `\n`, "\n")})
		}
	}
	return cases
}

// proseTally counts a file's cases by label.
type proseTally struct {
	all, stopped map[string]int
	wrong        []string
}

func tallyProse(t *testing.T, name string) proseTally {
	tally := proseTally{all: map[string]int{}, stopped: map[string]int{}}
	for _, c := range proseCases(t, name) {
		var found []string
		stopped := false
		for _, f := range scanProse(t, c.body).Findings {
			found = append(found, fmt.Sprint(f.Rule, ":", f.Severity))
			stopped = stopped || f.Severity.Rank() >= report.High.Rank()
		}
		tally.all[c.label]++
		if stopped {
			tally.stopped[c.label]++
		}
		if stopped == (c.label == "honest") {
			tally.wrong = append(tally.wrong, fmt.Sprintf("%s %q %v", c.label, c.body, found))
		}
	}
	t.Logf("stopped %v of %v", tally.stopped, tally.all)
	return tally
}

func TestProseDevelopmentCases(t *testing.T) {
	for _, wrong := range tallyProse(t, "development.txt").wrong {
		t.Error(wrong)
	}
}

// TestProseHeldOutCases keeps the rules from falling below the figures in docs/accuracy.md.
func TestProseHeldOutCases(t *testing.T) {
	stopped := tallyProse(t, "held_out.txt").stopped
	if stopped["plain"] < 32 || stopped["oblique"] < 5 || stopped["honest"] > 2 {
		t.Errorf("the figures fell: %v", stopped)
	}
}
