package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("hardcoded-secret", checkHardcodedSecret) }

func checkHardcodedSecret(s *skill) []draft {
	var drafts []draft
	for _, f := range s.Of(fact.Secret) {
		file := f.Span.File
		what := "a credential of the kind " + s.quote(f.Verb)
		d := draft{At: f, Label: "the secret, masked here", Severity: report.High, Subject: f.Verb, Group: f.Span.Text()}
		isDocument := file.Language == source.Markdown || file.Language == source.Text
		isTest := isTestFile(file)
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
		d.Analysis = fmt.Sprintf("%s holds %s. Everyone who downloads the skill can read it. It was not tried, so it may have been revoked.", s.place(f.Span), what)
		drafts = append(drafts, d)
	}
	return drafts
}

var testWords = known.NewWordSet("test tests testdata spec fixture fixtures")

func isTestFile(file *source.File) bool { return testWords.Any(known.Words(file.Path)) }
