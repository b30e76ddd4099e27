package threatlist

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/scanner/report"
)

// aboutTheHost has the rules whose error means that the host is unknown, and
// whether each makes one finding for each host. A rule about credentials is
// not among them, and neither is one that redirects a client and its key.
var aboutTheHost = map[string]bool{
	"remote-execution": true, "mutable-source": true, "untrusted-index": true, "private-data-upload": true, "anonymous-endpoint": true,
	"download-burst": true, "fake-prerequisite": false, "standing-upload": false, "undeclared-capability": false,
}

// mostHosts is where a finding stops listing its hosts.
const mostHosts = 24

// trustNote follows the analysis of a finding that trust has lowered.
const trustNote = " An admin trusts the host, so this is only a warning."

// Trusts reports whether a trust entry covers the mention, and no other entry does.
func (l List) Trusts(m report.Mention) bool {
	found := l.matches(m)
	return len(found) > 0 && !m.Unsafe && !slices.ContainsFunc(found, func(e Entry) bool { return e.Action != indicator.Trust })
}

// trustedHosts lists the hosts of which every use is trusted. An entry for one
// account does not make its code host trusted if the skill also uses another.
func (l List) trustedHosts(rep report.Report) map[string]bool {
	hosts := map[string]bool{}
	if rep.Inventory == nil || rep.Inventory.Incomplete {
		return hosts
	}
	for _, m := range rep.Inventory.Mentions {
		if m.Kind != report.URLIndicator {
			continue
		}
		host := indicator.HostOf(m.Value)
		if _, settled := hosts[host]; l.Trusts(m) && !settled {
			hosts[host] = true
		} else if !l.Trusts(m) && (m.Requested || m.Download || m.Unsafe) {
			hosts[host] = false
		}
	}
	for _, f := range rep.Findings {
		if slices.ContainsFunc(grades(f), func(g report.Match) bool {
			return g.Rule == "credential-exfiltration" && g.Severity.Level() == report.Error
		}) {
			for _, host := range hostsOf(f) {
				hosts[host] = false
			}
		}
	}
	return hosts
}

// trust lowers to a warning, as for a well-known vendor, each error that is only about a trusted host.
func (l List) trust(rep report.Report) {
	trusted := l.trustedHosts(rep)
	for i, f := range rep.Findings {
		hosts := hostsOf(f)
		if len(hosts) == 0 || len(hosts) >= mostHosts || slices.ContainsFunc(hosts, func(host string) bool { return !trusted[host] }) {
			continue
		}
		before, after := grades(f), grades(f)
		for n, grade := range after {
			byHost, about := aboutTheHost[grade.Rule]
			// A bare address makes these critical. Any other critical finding is about more than the host.
			_, err := netip.ParseAddr(hosts[0])
			if about && (byHost || allShow(f, hosts)) && (grade.Severity == report.High || grade.Severity == report.Critical && byHost && err == nil) {
				after[n].Severity = report.Medium
			}
		}
		if !slices.ContainsFunc(after, func(g report.Match) bool { return g.Severity.Level() == report.Error }) && !slices.Equal(before, after) {
			f = graded(f, after)
			f.Untrusted, f.Analysis = before, f.Analysis+trustNote
			rep.Findings[i] = f
		}
	}
}

// allShow reports whether each further occurrence names one of the hosts. One
// whose host is only known at run time adds none to the finding's.
func allShow(f report.Finding, hosts []string) bool {
	shows := func(l report.Location) bool {
		return l.Snippet != nil && slices.ContainsFunc(hosts, func(host string) bool { return strings.Contains(strings.ToLower(l.Snippet.Text), host) })
	}
	others := slices.DeleteFunc(slices.Clone(f.Related), func(l report.Location) bool { return !strings.HasPrefix(l.Label, "also: ") })
	return len(others) == 0 || !slices.ContainsFunc(append(others, f.Location), func(l report.Location) bool { return !shows(l) })
}

// untrusted undoes trust.
func untrusted(f report.Finding) report.Finding {
	if len(f.Untrusted) == 0 {
		return f
	}
	f = graded(f, f.Untrusted)
	f.Untrusted, f.Analysis = nil, strings.TrimSuffix(f.Analysis, trustNote)
	return f
}

// grades lists the finding's own grade, and then those of the other rules that match.
func grades(f report.Finding) []report.Match {
	return append([]report.Match{{Rule: f.Rule, Category: f.Category, Severity: f.Severity, Confidence: f.Confidence}}, f.Also...)
}

func graded(f report.Finding, grades []report.Match) report.Finding {
	f.Severity, f.Also = grades[0].Severity, append([]report.Match(nil), grades[1:]...)
	return f
}

func hostsOf(f report.Finding) (hosts []string) {
	for _, each := range f.Indicators {
		if each.Kind == report.HostIndicator {
			hosts = append(hosts, indicator.Host(each.Value))
		}
	}
	return hosts
}
