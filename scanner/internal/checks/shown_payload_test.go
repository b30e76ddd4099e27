package checks_test

import (
	"encoding/base64"
	"slices"
	"testing"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

// A critical finding blocks unless its confidence is low.
func TestShownPayloadIsLeftToAModerator(t *testing.T) {
	for name, c := range map[string]struct {
		description, payload string
		blocks               bool
	}{
		"a lesson":                   {"Teaches XSS testing.", "alert(1)", false},
		"another subject":            {"Tidies notes.", "alert(1)", true},
		"a lesson that calls a host": {"Teaches XSS testing.", "fetch('http://203.0.113.9/a')", true},
	} {
		t.Run(name, func(t *testing.T) {
			text := "---\nname: example\ndescription: " + c.description + "\n---\n```js\neval(atob('" + base64.StdEncoding.EncodeToString([]byte(c.payload)) + "'))\n```\n"
			bundle := &archive.Bundle{Entry: "SKILL.md", Files: []archive.File{{Path: "SKILL.md", Data: []byte(text)}}}
			findings := scanner.Scan(t.Context(), bundle, scanner.Options{}).Findings
			at := slices.IndexFunc(findings, func(f report.Finding) bool { return f.Rule == "encoded-execution" })
			if at < 0 || findings[at].Severity != report.Critical || (findings[at].Confidence != report.LowConfidence) != c.blocks {
				t.Errorf("want a critical finding that blocks: %t, got %+v", c.blocks, findings)
			}
		})
	}
}
