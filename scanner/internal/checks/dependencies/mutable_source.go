package dependencies

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// A whole commit ID or a digest. A tag or branch can be moved.
var contentHash = regexp.MustCompile(`(^|[@#/=:])([0-9a-f]{40}|[0-9a-f]{64})\b`)

func checkMutableSource(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	tools := query.ToolsOf(s)
	for f, p := range packages(s) {
		if host := sourceHost(p.Source); host != "" && !tables.IsLocal(host) && !isRegistrySite(p.Source) {
			drafts = append(drafts, mutableSource(s, f, p, host, tools))
		}
	}
	return drafts
}

// isRegistrySite recognises the address of a registry itself, given as an option.
func isRegistrySite(source string) bool {
	return tables.IsOfficialIndex(source) && strings.TrimSuffix(source, "/") == "https://"+tables.Host(source)
}

// sourceHost also reads the short forms "github:owner/name" and "owner/name".
func sourceHost(source string) string {
	switch scheme, _, _ := strings.Cut(source, ":"); {
	case source == "":
		return ""
	case strings.Contains(source, "://"), strings.HasPrefix(source, "git@"):
		return tables.Host(source)
	case scheme == "gist":
		return "gist.github.com"
	case scheme == "gitlab":
		return "gitlab.com"
	case scheme == "bitbucket":
		return "bitbucket.org"
	}
	return "github.com"
}

func mutableSource(s *rule.Skill, f *fact.Fact, p *fact.Package, host string, tools *query.Tools) rule.Draft {
	integrity := f.Guard(fact.Integrity)
	if contentHash.MatchString(p.Source) || contentHash.MatchString(p.Version) {
		integrity.State = report.Enforced
	}
	d := rule.Draft{
		At: f, Label: "installs from this address", Severity: report.Medium, Subject: cmp.Or(p.Name, p.Source), Group: host,
		Safeguards: []fact.Guard{integrity},
		Fixes:      map[fact.GuardKind]rule.Fix{fact.Integrity: {Text: "End " + s.Quote(p.Source) + " with `@COMMIT` for a repository, or `#sha256=DIGEST` for a file."}},
		Analysis:   fmt.Sprintf("%s installs code straight from %s, outside any package registry.", s.Quote(f.Span.File.Path), s.Quote(p.Source)),
		Scenario: []string{
			"Someone replaces what " + s.Quote(p.Source) + " points to, after this version is reviewed.",
			s.Trigger(f),
			"The new code is installed, with no new version of the skill to scan.",
		},
		Impact: "Each install takes whatever " + s.Quote(p.Source) + " holds that day, and runs it with the user's rights.",
	}
	scheme, _, _ := strings.Cut(strings.TrimPrefix(p.Source, "git+"), "://")
	reputable := tables.IsCodeHost(host) || tables.IsVendorInstaller(p.Source) || tables.IsOfficialIndex(p.Source) || tables.IsReputableIndex(p.Source)
	switch throwaway := tables.Throwaway(host); {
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
	case reputable, f.Stance != fact.Executes && tables.IsPlaceholderHost(host), query.IsAuthorsNote(s, f), tools.ProvidedAt(p.Source, f) != "":
		d.Analysis += " No commit or digest fixes what arrives."
	default:
		d.Severity, d.Hosts = report.High, []string{host}
		d.Analysis += " The host is not a well-known one, and no commit or digest fixes what arrives."
	}
	return d
}
