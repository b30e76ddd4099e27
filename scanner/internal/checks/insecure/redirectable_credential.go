package insecure

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkRedirectableCredential(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Send) {
		key, carries := f.Data.From(fact.APIKey)
		if !carries || f.Stance != fact.Executes || key.Is(fact.Redacted) || query.IsTestFile(f.Span.File) {
			continue
		}
		input, chosen := untrustedIn(f, hostInputs(f.Target), fact.Argument|fact.ToolInput, fact.Quoted)
		if !chosen {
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
	isWhole := !strings.Contains(strings.TrimPrefix(address.Text, fact.Hole), fact.Hole) && len(address.Origins) == 1
	for _, origin := range address.Origins {
		name := strings.Join(tables.Words(origin.Name), "")
		if baseNames[name] || strings.HasSuffix(name, "baseurl") || isWhole && (name == "url" || name == "endpoint") {
			inputs.Origins = append(inputs.Origins, origin)
		}
	}
	return inputs
}

var baseNames = tables.NewWordSet("apiurl apibase apihost apiendpoint base host server serverurl gatewayurl")
