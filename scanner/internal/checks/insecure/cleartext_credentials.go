package insecure

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkCleartextCredentials(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Send) {
		to, leaves := query.RecipientOf(s, f)
		origin, secret := f.Data.From(fact.Secrets)
		if !secret {
			origin, secret = signInHeader(f)
		}
		scheme, rest, _ := strings.Cut(f.Target.Text, "://")
		if !secret || !leaves || to.Host == "" || scheme != "http" && scheme != "ws" && scheme != "ftp" {
			continue
		}
		drafts = append(drafts, rule.Draft{
			At: f, Label: "the request is not encrypted", Severity: report.Medium, Subject: to.Host, Group: to.Host,
			Related: query.PathTo(f, origin, "the secret is read"), Hosts: []string{to.Host}, Safeguards: query.Safeguards(f, fact.Encryption),
			Fixes:    map[fact.GuardKind]rule.Fix{fact.Encryption: {Text: "Give " + s.Quote(f.Verb) + " the address " + s.Quote(scheme+"s://"+rest) + "."}},
			Analysis: fmt.Sprintf("%s sends %s to %s without TLS.", s.Actor(f), query.DescribeData(s, origin), to.Words),
			Scenario: []string{
				s.Trigger(f),
				"The request to " + s.Quote(to.Host) + " crosses a shared or hostile network.",
				"Anyone on the path reads " + query.DescribeData(s, origin) + " from it.",
			},
			Impact: "Anyone between the user and " + s.Quote(to.Host) + " can " + query.Access(s, origin) + ".",
		})
	}
	return drafts
}

// signInHeader finds a credential that has no source to follow, by the header that carries it.
func signInHeader(f *fact.Fact) (fact.Origin, bool) {
	if !strings.HasPrefix(f.Target.Text, "http://") || tables.IsExampleHost(tables.Host(f.Target.Text)) {
		return fact.Origin{}, false
	}
	around := f.Span
	if f.Stance == fact.Executes && f.Scope.Span.File != nil {
		around = f.Scope.Span
	}
	code := strings.ToLower(rule.Clip(around.Text(), 2000))
	for _, header := range []string{"authorization", "x-api-key"} {
		if strings.Contains(code, header) {
			return fact.Origin{Class: fact.APIKey, Name: header, Span: f.Span}, true
		}
	}
	return fact.Origin{}, false
}
