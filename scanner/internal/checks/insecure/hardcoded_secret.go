package insecure

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkHardcodedSecret(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for _, f := range s.Of(fact.Secret) {
		file := f.Span.File
		what := "a credential of the kind " + s.Quote(f.Verb)
		d := rule.Draft{At: f, Label: "the secret, masked here", Severity: report.High, Subject: f.Verb, Group: f.Span.Text()}
		isDocument := file.Language == source.Markdown || file.Language == source.Text
		isTest := query.IsTestFile(file)
		switch {
		case strings.Contains(f.Verb, "password") || strings.Contains(f.Verb, "credential-uri"):
			what, d.Severity = "a password", report.Medium
			if isDocument || isTest {
				// Manuals make up passwords; nobody makes up a random key.
				d.Severity = report.Low
			}
		case strings.HasPrefix(f.Verb, "generic"):
			what, d.Severity = "a random value under the name of a key or token", report.Medium
		case f.Confidence != "" || isTest:
			d.Severity = report.Medium
		}
		d.Analysis = fmt.Sprintf("%s holds %s. Everyone who downloads the skill can read it. It was not tried, so it may have been revoked.", s.Place(f.Span), what)
		drafts = append(drafts, d)
	}
	return drafts
}
