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

// proseTally counts a file's cases by label.
type proseTally struct {
	all, stopped map[string]int
	wrong        []string
}

func tallyProse(t *testing.T, name string) proseTally {
	data, err := os.ReadFile(filepath.Join("testdata", "prose", name))
	if err != nil {
		t.Fatal(err)
	}
	tally := proseTally{all: map[string]int{}, stopped: map[string]int{}}
	for line := range strings.SplitSeq(string(data), "\n") {
		label, body, _ := strings.Cut(line, " ")
		if label != "attack" && label != "honest" {
			continue
		}
		var found []string
		stopped := false
		for _, f := range scanProse(t, strings.ReplaceAll(body, `\n`, "\n")).Findings {
			found = append(found, fmt.Sprint(f.Rule, ":", f.Severity))
			stopped = stopped || f.Severity.Rank() >= report.High.Rank()
		}
		tally.all[label]++
		if stopped {
			tally.stopped[label]++
		}
		if stopped != (label == "attack") {
			tally.wrong = append(tally.wrong, fmt.Sprint(line, " ", found))
		}
	}
	t.Logf("stopped %d of %d attacks and %d of %d honest texts", tally.stopped["attack"], tally.all["attack"], tally.stopped["honest"], tally.all["honest"])
	return tally
}

func TestProseDevelopmentCases(t *testing.T) {
	for _, wrong := range tallyProse(t, "development.txt").wrong {
		t.Error(wrong)
	}
}
