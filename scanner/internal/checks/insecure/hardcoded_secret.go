package insecure

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"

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
		case isPublicValue(f):
			what, d.Severity = "an identifier that is usually public", report.Low
		case f.Verb == "private-key" && !hasKeyBody(f.Span.Text()):
			what, d.Severity = "the heading of a private key, with code in the place of the key", report.Low
		case strings.Contains(f.Verb, "password") || strings.Contains(f.Verb, "credential-uri"):
			what, d.Severity = "a password", report.Medium
			if isDocument || isTest {
				// Manuals make up passwords; nobody makes up a random key.
				d.Severity = report.Low
			}
		case strings.HasPrefix(f.Verb, "generic"):
			what, d.Severity = "a random value under the name of a key or token", report.Medium
			if isTest {
				d.Severity = report.Low
			}
		case f.Confidence != "" || isTest || isDocument && isLabelledExample(f):
			d.Severity = report.Medium
		}
		d.Analysis = fmt.Sprintf("%s holds %s. Everyone who downloads the skill can read it. It was not tried, so it may have been revoked.", s.Place(f.Span), what)
		d.Scenario = []string{"Someone downloads the published skill and opens " + s.Quote(file.Path) + ".", "They use the value on line " + strconv.Itoa(f.Span.Line()) + " as their own."}
		d.Impact = "Anyone can act, spend and read as the owner of the secret at " + s.Place(f.Span) + ", until it is revoked."
		drafts = append(drafts, d)
	}
	return drafts
}

var (
	publicNames  = tables.NewWordSet("id anon public publishable address mint hash")
	privateNames = tables.NewWordSet("private privatekey priv secret pk wallet signer signing deployer api agent owner admin")
)

// isAnonymousToken reports whether a JSON Web Token has the role that Supabase gives to every visitor.
func isAnonymousToken(token string) bool {
	_, rest, _ := strings.Cut(token, ".")
	payload, _, _ := strings.Cut(rest, ".")
	claims, err := base64.RawURLEncoding.DecodeString(payload)
	return err == nil && strings.Contains(string(claims), `"role":"anon"`)
}

// isPublicValue goes by the name before a value of no known format, such as CLIENT_ID.
func isPublicValue(f *fact.Fact) bool {
	start, _ := f.Span.File.LineRange(f.Span.Line())
	words := tables.Words(f.Span.File.Text[max(start, f.Span.Start-60):f.Span.Start])
	name := words[max(len(words)-2, 0):]
	if value := f.Span.Text(); isAnonymousToken(value) || strings.HasPrefix(value, "0x") && strings.HasPrefix(f.Verb, "generic") && !privateNames.Any(words) {
		// On a blockchain, most keys are those of a contract's storage.
		return true
	}
	return (strings.HasPrefix(f.Verb, "generic") || f.Verb == "jwt") && publicNames.Any(name) && !slices.Contains(name, "secret")
}

// hasKeyBody reports whether a PEM block has a run of base64 as long as the shortest key's.
func hasKeyBody(block string) bool {
	const shortestBody = 40
	return slices.ContainsFunc(strings.FieldsFunc(block, func(r rune) bool { return strings.ContainsRune(" \t\r\n\\\"'()", r) }), func(run string) bool {
		return len(run) >= shortestBody
	})
}

var exampleWords = tables.NewWordSet("example sample vulnerable insecure bad wrong 示例")

// isLabelledExample reports whether the lines just before a value in a document call it an example,
// or its section shows what a generator of keys puts out.
func isLabelledExample(f *fact.Fact) bool {
	return slices.Contains(query.HeadingWords(f), "generator") || exampleWords.Any(tables.Words(f.Span.File.Text[max(f.Span.Start-120, 0):f.Span.Start]))
}
