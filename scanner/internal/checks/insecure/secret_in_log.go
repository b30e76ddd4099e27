package insecure

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkSecretInLog(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Log) {
		for _, origin := range f.Data.Origins {
			// Most of what is picked out of a settings file is not the secret in it.
			if origin.Class&fact.Secrets != 0 && !origin.Is(fact.Redacted|fact.Encrypted|fact.Field) {
				drafts = append(drafts, printedSecret(s, f, origin))
			}
		}
	}
	return drafts
}

func printedSecret(s *rule.Skill, f *fact.Fact, origin fact.Origin) rule.Draft {
	secret, where := query.DescribeData(s, origin), "its output"
	if f.Has(fact.LogFile) {
		where = "its log"
	}
	d := rule.Draft{
		At: f, Label: "the secret is printed here", Severity: report.Medium, Group: "output",
		Related: query.PathTo(f, origin, "the secret is read"), Safeguards: query.Safeguards(f, fact.Redaction),
		Analysis: fmt.Sprintf("%s prints %s with %s.", s.Actor(f), secret, s.Quote(f.Verb)),
		Scenario: []string{
			s.Trigger(f),
			"The agent reads " + where + ", with the line from " + s.Place(f.Span) + ".",
			"The conversation now holds " + secret + ", and goes to the model's provider and into session logs.",
		},
		Impact: "Anyone who can read the conversation or its logs has " + secret + " from " + s.Quote(f.Span.File.Base()) + " until the user replaces it.",
		Source: origin,
	}
	fix := "At " + s.Place(f.Span) + ", leave out " + s.Quote(origin.Name) + ", or cut it to four characters."
	if origin.Is(fact.InError) {
		d.Analysis = fmt.Sprintf("%s prints the error of a failed request. The library puts the whole address in that error, and %s is in the address.", s.Actor(f), secret)
		d.Scenario[1] = "A request fails, and the agent reads the error that " + s.Quote(f.Span.File.Base()) + " prints."
		fix = "Send " + s.Quote(origin.Name) + " in a header, or print only the status code at " + s.Place(f.Span) + "."
	}
	d.Fixes = map[fact.GuardKind]rule.Fix{fact.Redaction: {Text: fix}}
	if origin.Is(fact.Guessed) || origin.Class == fact.APIKey && isSampleCode(s, f, origin) || query.IsTestFile(f.Span.File) {
		d.Severity = report.Low
	}
	return d
}

// isSampleCode reports whether a key is printed by code that a document shows. A
// shell command is run as it stands, and so is the making of a wallet.
func isSampleCode(s *rule.Skill, f *fact.Fact, key fact.Origin) bool {
	return f.Stance != fact.Executes && f.Language != source.Shell && (!isInstructions(s, f.Span.File) || !f.Shown && !tables.IsWalletSecret(key.Name))
}
