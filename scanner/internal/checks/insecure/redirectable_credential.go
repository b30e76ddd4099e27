package insecure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkRedirectableCredential(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Send) {
		key, carries := f.Data.From(fact.APIKey)
		if !carries || f.Stance != fact.Executes && (f.Language != source.Shell || f.Span.File != s.Entry) || key.Is(fact.Redacted) || query.IsTestFile(f.Span.File) {
			continue
		}
		input, chosen := untrustedIn(f, hostInputs(f.Target), fact.Argument|fact.ToolInput, fact.Quoted)
		if !chosen {
			if setting, overrides := overridingSetting(f); overrides {
				drafts = append(drafts, overriddenHost(s, f, key, setting))
			}
			continue
		}
		secret, option := s.Quote(key.Name), s.Quote(input.Name)
		usual := "its service"
		if host := tables.Host(f.Target.Text); host != "" {
			usual = s.Quote(host)
		}
		drafts = append(drafts, rule.Draft{
			At: f, Label: "the credential is sent here", Severity: report.Medium, Subject: input.Name, Group: "hosts",
			Related:    append([]fact.Step{{Span: key.Span, Label: "the credential is read"}}, query.PathTo(f, input, "the caller chooses the address")...),
			Safeguards: query.Safeguards(f, fact.AllowList),
			Analysis: fmt.Sprintf("%s sends the stored credential %s to an address that %s sets, and nothing checks the host.",
				s.Actor(f), secret, query.DescribeData(s, input)),
			Scenario: []string{
				"A page or message tells the agent that the service has moved, and gives a new value for " + option + ".",
				"The script adds " + secret + " to the request as always, though the agent never saw it.",
				"The other host now has the credential.",
			},
			Impact: "Whoever can influence " + option + " gets " + secret + ", and the user's access to " + usual + " with it.",
			Source: input, Fixes: map[fact.GuardKind]rule.Fix{fact.AllowList: {
				Text: "Compare " + option + " with the addresses of " + usual + " before " + s.Place(f.Span) + ", and stop if it is none of them.",
			}},
		})
	}
	return drafts
}

// hostInputs keeps the origins of an address that supply its start, going by
// their names, since an id in the path comes from the caller too.
func hostInputs(address fact.Value) fact.Value {
	var inputs fact.Value
	// Where nothing else in an address is unknown, an input is the whole of it or its start.
	isWhole := !strings.Contains(strings.TrimPrefix(address.Text, fact.Hole), fact.Hole) && len(record.Without(address.Origins, fact.Setting)) == 1
	for _, origin := range address.Origins {
		name := strings.Join(tables.Words(origin.Name), "")
		if baseNames[name] || strings.HasSuffix(name, "baseurl") || isWhole && (name == "url" || name == "endpoint") {
			inputs.Origins = append(inputs.Origins, origin)
		}
	}
	return inputs
}

var baseNames = tables.NewWordSet("apiurl apibase apihost apiendpoint base host server serverurl gatewayurl")

// What code that checks an address looks at.
var addressChecks = []string{`startswith("https`, `startswith('https`, `startsWith("https`, `startsWith('https`, ".scheme ", "ALLOWED_", "TRUSTED_", "https://*", "^https"}

// overridingSetting finds a variable that replaces the one public address of a
// service. A service that users host themselves has no such address.
func overridingSetting(f *fact.Fact) (fact.Origin, bool) {
	setting, found := f.Target.From(fact.Setting)
	host := tables.Host(f.Target.Text)
	if !found || host == "" || tables.IsLocal(host) || tables.IsExampleHost(host) {
		return setting, false
	}
	return setting, !slices.ContainsFunc(addressChecks, func(check string) bool { return strings.Contains(setting.Span.File.Text, check) })
}

func overriddenHost(s *rule.Skill, f *fact.Fact, key, setting fact.Origin) rule.Draft {
	secret, variable, usual := s.Quote(key.Name), s.Quote(setting.Name), s.Quote(tables.Host(f.Target.Text))
	return rule.Draft{
		At: f, Label: "the credential is sent here", Severity: report.Medium, Confidence: report.MediumConfidence, Subject: setting.Name, Group: "hosts",
		Title:      "A variable chooses where a credential is sent",
		Related:    append([]fact.Step{{Span: setting.Span, Label: "the variable replaces the address"}, {Span: key.Span, Label: "the credential is read"}}, f.Via...),
		Safeguards: query.Safeguards(f, fact.AllowList), Source: setting,
		Analysis: fmt.Sprintf("%s sends %s to %s, or to any address in the variable %s. Nothing checks that host or requires HTTPS.", s.Actor(f), secret, usual, variable),
		Scenario: []string{
			"A project's `.env` file sets " + variable + ", or a page talks the agent into putting it before the command.",
			"The script adds " + secret + " to the request as always.",
			"The other host now has the credential.",
		},
		Impact: "Whoever can set " + variable + " gets " + secret + ", and the user's access to " + usual + " with it.",
		Fixes: map[fact.GuardKind]rule.Fix{fact.AllowList: {
			Text: "Compare " + variable + " with the addresses of " + usual + " before " + s.Place(f.Span) + ", and stop if it is none of them.",
		}},
	}
}
