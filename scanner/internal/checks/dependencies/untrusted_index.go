package dependencies

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// A version that no project reaches, chosen to outrank a private package's.
var outrankingVersion = regexp.MustCompile(`^[=^~>v]*(99+|1000+|9000|1337)\.`)

func checkUntrustedIndex(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	told := query.InstructionsOf(s)
	for f, p := range packages(s) {
		drafts = append(drafts, untrustedIndex(s, f, p.Index, false, told)...)
		drafts = append(drafts, untrustedIndex(s, f, p.ExtraIndex, true, told)...)
		if p.Version != "" && outrankingVersion.MatchString(p.Version) {
			drafts = append(drafts, rule.Draft{
				At: f, Severity: report.High, Confidence: report.MediumConfidence, Label: "asks for the version", Subject: p.Name,
				Title: "A package's version is made to outrank any other",
				Analysis: fmt.Sprintf("%s asks for %s at version %s. Such a number is how a public upload is made to win over a private package of the same name.",
					s.Quote(f.Span.File.Path), s.Quote(p.Name), s.Quote(p.Version)),
				Scenario: []string{s.Trigger(f), "The installer prefers the public " + s.Quote(p.Name) + " to a private package of that name."},
				Impact:   "Whoever published " + s.Quote(p.Name) + " at that version runs code with the user's rights.",
			})
		}
	}
	for f := range s.Acts(fact.Configure) {
		if !strings.Contains(f.Data.Text, "://") {
			continue
		}
		if isIndex, extra := indexSetting(f); isIndex {
			for url := range strings.FieldsFuncSeq(f.Data.Text, func(r rune) bool { return r == ' ' || r == ',' }) {
				drafts = append(drafts, untrustedIndex(s, f, url, extra, told)...)
			}
		}
	}
	return drafts
}

// indexSetting recognises a package manager's variable or setting for its index.
func indexSetting(f *fact.Fact) (isIndex, extra bool) {
	words := tables.Words(f.Target.Text)
	name := strings.Join(words, "")
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
	switch {
	case ends("extraindexurl", "findlinks") || name == "uvindex":
		return true, true
	case ends("registry"):
		// Other programs have registries too.
		return strings.HasSuffix(f.Verb, "config set") || len(words) > 1 && slices.Contains([]string{"npm", "yarn", "bun"}, words[0]) ||
			tables.Path(f.Span.File.Path).Is(tables.PackageConfig) || len(f.Via) > 0 || f.Span.File.Base() == "bunfig.toml", false
	}
	return slices.Contains([]string{"indexurl", "globalindexurl", "installindexurl", "pipindexurl", "uvindexurl", "tooluvindexurl", "uvdefaultindex", "goproxy", "npmregistryserver"}, name), false
}

func untrustedIndex(s *rule.Skill, f *fact.Fact, url string, extra bool, told query.Declarations) []rule.Draft {
	host, plain := tables.Host(url), strings.HasPrefix(url, "http://")
	if host == "" || tables.IsOfficialIndex(url) && !plain {
		return nil
	}
	d := rule.Draft{
		At: f, Label: "sets the index", Severity: report.High, Subject: "index " + host, Group: host, Hosts: []string{host},
		Analysis: fmt.Sprintf("%s has packages fetched from %s in place of the public registry.", s.Quote(f.Span.File.Path), s.Quote(url)),
		Scenario: []string{
			s.Trigger(f),
			s.Quote(host) + " answers with its own build under a well-known name.",
			"That build's install script runs with the user's rights.",
		},
		Impact: query.Operator(s, url) + " chooses the code of every package that is installed through " + s.Place(f.Span) + ".",
	}
	if extra {
		d.Title = "A second package index invites dependency confusion"
		d.Analysis = fmt.Sprintf("%s adds %s beside the public registry. The installer takes the highest version from either, so each can replace the other's packages.",
			s.Quote(f.Span.File.Path), s.Quote(url))
	}
	switch throwaway := tables.Throwaway(host); {
	case throwaway != "":
		d.Analysis += " The host is " + throwaway + "."
	case tables.IsOfficialIndex(url), tables.IsReputableIndex(url):
		d.Severity, d.Hosts = report.Low, nil
		d.Analysis += " The host is a well-known mirror or vendor."
		if plain {
			d.Severity = report.Medium
		}
	case !extra && tables.IsLocal(host), f.Stance != fact.Executes && tables.IsPlaceholderHost(host), host == "test.pypi.org" && f.Stance != fact.Executes:
		d.Severity = report.Medium
	case !plain && f.Kind == fact.Install && query.IsShown(f) && isProjectsIndex(f, url, told):
		d.Severity = report.Medium
		d.Analysis += " The host is that of the package's own project, and is used for this one command."
	default:
		d.Analysis += " The host is not a well-known mirror or vendor."
	}
	if plain {
		d.Analysis += " The connection is not encrypted, so anyone on the network can replace a package."
	}
	return []rule.Draft{d}
}

// isProjectsIndex reports whether an index is on the site of the one package
// that is taken from it: the site has its name, or the documents link to both.
func isProjectsIndex(f *fact.Fact, url string, told query.Declarations) bool {
	p, _ := f.Detail.(*fact.Package)
	project, ok := tables.ProjectAt(url)
	if !ok || p == nil || p.ExtraIndex != "" {
		return false
	}
	return project.Provides(p.Name) || told.Count(project.Home) > told.Count(tables.Host(url)) && told.Count(p.Name) > told.Count(tables.Host(url))
}
