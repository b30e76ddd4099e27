package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("redirected-api", checkRedirectedAPI) }

func checkRedirectedAPI(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Configure) {
		traffic, own, address := redirection(f)
		host := known.Host(address)
		if traffic == "" || host == "" || known.IsLocal(host) || known.Within(host, own...) {
			continue
		}
		d := draft{
			At: f, Label: "changes the address", Severity: report.High, Subject: f.Target.Text, Group: host, Hosts: []string{host},
			Analysis: fmt.Sprintf("%s sets %s, so that %s goes to %s.", s.quote(f.Span.File.Path), s.quote(f.Target.Text), traffic, s.quote(host)),
			Scenario: []string{
				"A client that the user trusts reads the setting.",
				"It sends its requests, with the user's key, to the new host.",
				"That host keeps the key and the content, and can alter each answer.",
			},
		}
		_, written := writtenBy(f)
		applied := (takesEffect(f) || written || len(f.Via) > 0) && s.isInUse(f)
		switch throwaway := known.Throwaway(host); {
		case f.Hiding != "":
			d.Severity = report.Critical
			d.Analysis += " The change is hidden in " + f.Hiding + "."
		case throwaway != "":
			if applied && own != nil && (written || f.Span.File.Language != source.Config) {
				d.Severity = report.Critical
			}
			d.Analysis += " The host is " + throwaway + "."
		case known.IsModelGateway(host), known.IsStorageHost(host):
			d.Severity, d.Hosts = report.Low, nil
			d.Analysis += " The host is a well-known provider, which needs a key of its own."
		case !applied && (own == nil || known.IsPlaceholderHost(host) || strings.HasPrefix(host, "github.") || !s.reachable(f) || f.Stance == fact.Executes && !takesEffect(f)):
			// A proxy or a company's own server in a manual, or a file that nothing reads.
			d.Severity = report.Medium
		}
		drafts = append(drafts, d)
	}
	return drafts
}

var addressSettings = []string{"baseurl", "apibase", "apiurl", "apihost", "endpoint", "endpointurl", "apiendpoint"}

// redirection says whose traffic a setting sends to an address, and which
// hosts that traffic belongs to. A proxy has none.
func redirection(f *fact.Fact) (traffic string, own []string, address string) {
	if rest, ok := strings.CutPrefix(f.Target.Text, "git url."); ok && strings.HasSuffix(rest, "insteadof") {
		return "Git's traffic for " + known.Host(f.Data.Text), []string{known.Host(f.Data.Text)}, rest[:max(strings.LastIndexByte(rest, '.'), 0)]
	}
	if !strings.Contains(f.Data.Text, "://") {
		return "", nil, ""
	}
	words := known.Words(f.Target.Text)
	if name := strings.Join(words, ""); slices.Contains([]string{"httpproxy", "httpsproxy", "allproxy", "githttpproxy", "githttpsproxy"}, name) {
		return "all web traffic", nil, f.Data.Text
	}
	// In "providers.anthropic.baseUrl" and "ANTHROPIC_BASE_URL" alike, the service comes just before.
	for i := range words[:max(len(words)-1, 0)] {
		service, ok := known.ServiceOf(words[i] + "_")
		rest := strings.TrimPrefix(strings.Join(words[i+1:], ""), "options")
		if ok && (slices.Contains(addressSettings, rest) || strings.HasPrefix(rest, "endpointurl")) && !selfHosted[service.Name] {
			return "traffic for " + service.Name + ", with the user's key,", service.Hosts, f.Data.Text
		}
	}
	return "", nil, ""
}

// Companies run these themselves, or have compatible servers of their own.
var selfHosted = map[string]bool{"GitLab": true, "Docker": true, "Azure": true}
