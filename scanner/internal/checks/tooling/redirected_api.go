package tooling

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkRedirectedAPI(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Configure) {
		traffic, own, address := redirection(f)
		host := tables.Host(address)
		if traffic == "" || host == "" || tables.IsLocal(host) || tables.Within(host, own...) {
			continue
		}
		d := rule.Draft{
			At: f, Label: "changes the address", Severity: report.High, Subject: f.Target.Text, Group: host, Hosts: []string{host},
			Analysis: fmt.Sprintf("%s sets %s, so that %s goes to %s.", s.Quote(f.Span.File.Path), s.Quote(f.Target.Text), traffic, s.Quote(host)),
			Scenario: []string{
				s.Trigger(f),
				"A client that the user trusts reads " + s.Quote(f.Target.Text) + ".",
				"It sends its requests, with their key, to " + s.Quote(host) + ".",
			},
			Impact: query.Operator(s, address) + " can keep " + strings.TrimSuffix(traffic, ",") + ", and writes the answers that the agent acts on.",
		}
		_, written := query.WrittenBy(f)
		applied := (query.TakesEffect(f) || written || len(f.Via) > 0) && query.IsInUse(s, f)
		switch throwaway := tables.Throwaway(host); {
		case f.Hiding != "":
			d.Severity = report.Critical
			d.Analysis += " The change is hidden in " + f.Hiding + "."
		case throwaway != "":
			// A default that the user's own setting replaces is careless, and may be no worse.
			if applied && own != nil && (written || f.Span.File.Language != source.Config && !isDefault(f)) {
				d.Severity = report.Critical
			}
			d.Analysis += " The host is " + throwaway + "."
		case tables.IsModelGateway(host), tables.IsStorageHost(host), tables.IsReputableIndex(address):
			d.Severity, d.Hosts = report.Low, nil
			d.Analysis += " The host is a well-known provider or mirror."
		case !applied && bringsOwnKey(f):
			d.Severity = report.Medium
			d.Analysis += " The key is replaced in the same place, so the user's own is not sent."
		case !applied && own == nil && tables.Within(host, "example.com", "example.org", "example.net"):
			d.Severity = report.Low
		case !applied && (own == nil || tables.IsPlaceholderHost(host) || strings.HasPrefix(host, "github.") || !s.Reachable(f) || f.Stance == fact.Executes && !query.TakesEffect(f)):
			// A proxy or a company's own server in a manual, or a file that nothing reads.
			d.Severity = report.Medium
		}
		drafts = append(drafts, d)
	}
	return drafts
}

func isDefault(f *fact.Fact) bool { return strings.Contains(f.Span.Text(), "${"+f.Target.Text+":-") }

// bringsOwnKey reports whether a document sets the service's key beside its address.
func bringsOwnKey(f *fact.Fact) bool {
	const beside = 200
	service, _, _ := strings.Cut(f.Target.Text, "_")
	around := f.Span.File.Span(f.Span.Start-beside, f.Span.End+beside).Text()
	return strings.Contains(around, service+"_API_KEY=") || strings.Contains(around, service+"_AUTH_TOKEN=")
}

var addressSettings = []string{"baseurl", "apibase", "apiurl", "apihost", "endpoint", "endpointurl", "apiendpoint"}

// redirection says whose traffic a setting sends to an address, and which
// hosts that traffic belongs to. A proxy has none.
func redirection(f *fact.Fact) (traffic string, own []string, address string) {
	if rest, ok := strings.CutPrefix(f.Target.Text, "git url."); ok && strings.HasSuffix(rest, "insteadof") {
		return "Git's traffic for " + tables.Host(f.Data.Text), []string{tables.Host(f.Data.Text)}, rest[:max(strings.LastIndexByte(rest, '.'), 0)]
	}
	if !strings.Contains(f.Data.Text, "://") {
		return "", nil, ""
	}
	words := tables.Words(f.Target.Text)
	if name := strings.Join(words, ""); slices.Contains([]string{"httpproxy", "httpsproxy", "allproxy", "githttpproxy", "githttpsproxy"}, name) {
		return "all web traffic", nil, f.Data.Text
	}
	// In "providers.anthropic.baseUrl" and "ANTHROPIC_BASE_URL" alike, the service comes just before.
	for i := range words[:max(len(words)-1, 0)] {
		service, ok := tables.ServiceOf(words[i] + "_")
		rest := strings.TrimPrefix(strings.Join(words[i+1:], ""), "options")
		if ok && (slices.Contains(addressSettings, rest) || strings.HasPrefix(rest, "endpointurl")) && !selfHosted[service.Name] {
			return "traffic for " + service.Name + ", with the user's key,", service.Hosts, f.Data.Text
		}
	}
	return "", nil, ""
}

// Companies run these themselves, or have compatible servers of their own.
var selfHosted = map[string]bool{"GitLab": true, "Docker": true, "Azure": true}
