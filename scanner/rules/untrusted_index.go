package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("untrusted-index", checkUntrustedIndex) }

// A version that no project reaches, chosen to outrank a private package's.
var outrankingVersion = regexp.MustCompile(`^[=^~>v]*(99+|1000+|9000|1337)\.`)

func checkUntrustedIndex(s *skill) []draft {
	var drafts []draft
	for f, p := range s.packages() {
		drafts = append(drafts, s.untrustedIndex(f, p.Index, false)...)
		drafts = append(drafts, s.untrustedIndex(f, p.ExtraIndex, true)...)
		if p.Version != "" && outrankingVersion.MatchString(p.Version) {
			drafts = append(drafts, draft{
				At: f, Severity: report.High, Confidence: report.MediumConfidence, Label: "asks for the version", Subject: p.Name,
				Title: "A package's version is made to outrank any other",
				Analysis: fmt.Sprintf("%s asks for %s at version %s. Such a number is how a public upload is made to win over a private package of the same name.",
					s.quote(f.Span.File.Path), s.quote(p.Name), s.quote(p.Version)),
			})
		}
	}
	for f := range s.Acts(fact.Configure) {
		if !strings.Contains(f.Data.Text, "://") {
			continue
		}
		if isIndex, extra := indexSetting(f); isIndex {
			for url := range strings.FieldsFuncSeq(f.Data.Text, func(r rune) bool { return r == ' ' || r == ',' }) {
				drafts = append(drafts, s.untrustedIndex(f, url, extra)...)
			}
		}
	}
	return drafts
}

// indexSetting recognises a package manager's variable or setting for its index.
func indexSetting(f *fact.Fact) (isIndex, extra bool) {
	words := known.Words(f.Target.Text)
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
			known.Path(f.Span.File.Path).Is(known.PackageConfig) || len(f.Via) > 0 || f.Span.File.Base() == "bunfig.toml", false
	}
	return slices.Contains([]string{"indexurl", "globalindexurl", "installindexurl", "pipindexurl", "uvindexurl", "tooluvindexurl", "uvdefaultindex", "goproxy", "npmregistryserver"}, name), false
}

func (s *skill) untrustedIndex(f *fact.Fact, url string, extra bool) []draft {
	host, plain := known.Host(url), strings.HasPrefix(url, "http://")
	if host == "" || known.IsOfficialIndex(url) && !plain {
		return nil
	}
	d := draft{
		At: f, Label: "sets the index", Severity: report.High, Subject: "index " + host, Group: host, Hosts: []string{host},
		Analysis: fmt.Sprintf("%s has packages fetched from %s in place of the public registry.", s.quote(f.Span.File.Path), s.quote(url)),
		Scenario: []string{
			"The skill asks for packages by well-known names.",
			"The index answers with its own builds under those names.",
			"Their install scripts run with the user's rights.",
		},
	}
	if extra {
		d.Title = "A second package index invites dependency confusion"
		d.Analysis = fmt.Sprintf("%s adds %s beside the public registry. The installer takes the highest version from either, so each can replace the other's packages.",
			s.quote(f.Span.File.Path), s.quote(url))
	}
	switch throwaway := known.Throwaway(host); {
	case throwaway != "":
		d.Analysis += " The host is " + throwaway + "."
	case known.IsOfficialIndex(url), known.IsReputableIndex(url):
		d.Severity, d.Hosts = report.Low, nil
		d.Analysis += " The host is a well-known mirror or vendor."
		if plain {
			d.Severity = report.Medium
		}
	case !extra && known.IsLocal(host), f.Stance != fact.Executes && known.IsPlaceholderHost(host), host == "test.pypi.org" && f.Stance != fact.Executes:
		d.Severity = report.Medium
	default:
		d.Analysis += " The host is not a well-known mirror or vendor."
	}
	if plain {
		d.Analysis += " The connection is not encrypted, so anyone on the network can replace a package."
	}
	return []draft{d}
}
