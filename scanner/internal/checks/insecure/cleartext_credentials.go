package insecure

import (
	"cmp"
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
		if !secret || scheme != "http" && scheme != "ws" && scheme != "ftp" || (!leaves || to.Host == "") && !crossesOwnNetwork(f, to.Host) {
			continue
		}
		to.Host = cmp.Or(to.Host, f.Target.Text)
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
	for f := range s.Acts(fact.Configure) {
		if key := keyForAddress(s, f); key != "" && len(drafts) < rule.MostCompared {
			drafts = append(drafts, cleartextSetting(s, f, key))
		}
	}
	return drafts
}

// keyForAddress finds the credential that goes with a documented setting such as
// NOTES_URL=http://server, which is NOTES_TOKEN or the like.
func keyForAddress(s *rule.Skill, f *fact.Fact) string {
	if !strings.HasPrefix(f.Data.Text, "http://") || !tables.NamesAddress(f.Target.Text) || strings.Contains(f.Target.Text, "PROXY") || !isInstructions(s, f.Span.File) {
		return ""
	}
	if host := tables.Host(f.Data.Text); tables.IsLoopback(host) || host == "0.0.0.0" || strings.HasSuffix(host, ".internal") {
		return ""
	}
	owner, _, _ := strings.Cut(f.Target.Text, "_")
	for _, ending := range []string{"_TOKEN", "_API_KEY", "_API_TOKEN", "_KEY", "_PASSWORD", "_PASS"} {
		if strings.Contains(f.Span.File.Text, owner+ending) {
			return owner + ending
		}
	}
	return ""
}

func cleartextSetting(s *rule.Skill, f *fact.Fact, key string) rule.Draft {
	address := s.Quote(f.Data.Text)
	return rule.Draft{
		At: f, Label: "the address has no TLS", Severity: report.Medium, Confidence: report.MediumConfidence, Subject: f.Target.Text, Group: "settings",
		Safeguards: query.Safeguards(f, fact.Encryption),
		Fixes:      map[fact.GuardKind]rule.Fix{fact.Encryption: {Text: "Give " + s.Quote(f.Target.Text) + " an address that starts with `https://`."}},
		Analysis:   fmt.Sprintf("%s sets %s to %s, so %s crosses the network without TLS.", s.Actor(f), s.Quote(f.Target.Text), address, s.Quote(key)),
		Scenario:   []string{"The user follows the example at " + s.Place(f.Span) + ".", "Another device on the path to " + address + " reads " + s.Quote(key) + " from a request."},
		Impact:     "Anyone between the user and " + address + " can use the account that " + s.Quote(key) + " belongs to.",
	}
}

// crossesOwnNetwork reports whether a script calls another machine of the user's,
// at a private address or at one that the user sets, with the scheme fixed.
func crossesOwnNetwork(f *fact.Fact, host string) bool {
	if f.Stance != fact.Executes || query.IsTestFile(f.Span.File) || !f.Data.Has(fact.APIKey) {
		return false
	}
	if host != "" {
		return !tables.IsLoopback(host) && strings.Contains(host, ".") && host != "0.0.0.0" && !strings.HasSuffix(host, ".internal")
	}
	code := f.Span.File.Text
	return strings.Contains(f.Target.Text, "://"+fact.Hole) && !strings.Contains(code, "localhost") && !strings.Contains(code, "127.0.0.1")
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
