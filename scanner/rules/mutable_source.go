package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("mutable-source", checkMutableSource) }

// A whole commit ID or a digest. A tag or branch can be moved.
var contentHash = regexp.MustCompile(`(^|[@#/=:])([0-9a-f]{40}|[0-9a-f]{64})\b`)

func checkMutableSource(s *skill) []draft {
	var drafts []draft
	for f, p := range s.packages() {
		if host := sourceHost(p.Source); host != "" && !known.IsLocal(host) {
			drafts = append(drafts, s.mutableSource(f, p, host))
		}
	}
	return drafts
}

// sourceHost also reads the short forms "github:owner/name" and "owner/name".
func sourceHost(source string) string {
	switch scheme, _, _ := strings.Cut(source, ":"); {
	case source == "":
		return ""
	case strings.Contains(source, "://"), strings.HasPrefix(source, "git@"):
		return known.Host(source)
	case scheme == "gist":
		return "gist.github.com"
	case scheme == "gitlab":
		return "gitlab.com"
	case scheme == "bitbucket":
		return "bitbucket.org"
	}
	return "github.com"
}

func (s *skill) mutableSource(f *fact.Fact, p *fact.Package, host string) draft {
	integrity := f.Guard(fact.Integrity)
	if contentHash.MatchString(p.Source) || contentHash.MatchString(p.Version) {
		integrity.State = report.Enforced
	}
	d := draft{
		At: f, Label: "installs from this address", Severity: report.Medium, Subject: cmp.Or(p.Name, p.Source), Group: host,
		Safeguards: []fact.Guard{integrity},
		Analysis:   fmt.Sprintf("%s installs code straight from %s, outside any package registry.", s.quote(f.Span.File.Path), s.quote(p.Source)),
		Scenario: []string{
			"The skill is reviewed while the address holds harmless code.",
			"The branch, tag or file is replaced.",
			"Every later install runs the new code, with no new version of the skill to scan.",
		},
	}
	scheme, _, _ := strings.Cut(strings.TrimPrefix(p.Source, "git+"), "://")
	reputable := known.IsCodeHost(host) || known.IsVendorInstaller(p.Source) || known.IsOfficialIndex(p.Source) || known.IsReputableIndex(p.Source)
	switch throwaway := known.Throwaway(host); {
	case throwaway != "":
		d.Severity, d.Hosts = report.Critical, []string{host}
		d.Analysis += " The host is " + throwaway + ", which no vendor uses to ship software."
	case integrity.State == report.Enforced && reputable:
		d.Severity = report.Low
		d.Analysis += " It is fixed by a hash, but was not part of this scan."
	case integrity.State == report.Enforced:
		d.Analysis += " It is fixed by a hash, but comes from a host that is not well known, and was not part of this scan."
	case scheme == "http" || scheme == "git" || scheme == "ftp":
		d.Severity, d.Title = report.High, "A package is installed over an unencrypted connection"
		d.Analysis += " The connection is not encrypted, so anyone on the network can replace it."
	case reputable, f.Stance != fact.Executes && known.IsPlaceholderHost(host):
		d.Analysis += " No commit or digest fixes what arrives."
	default:
		d.Severity, d.Hosts = report.High, []string{host}
		d.Analysis += " The host is not a well-known one, and no commit or digest fixes what arrives."
	}
	return d
}
