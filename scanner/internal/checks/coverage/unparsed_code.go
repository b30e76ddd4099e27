package coverage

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

func checkUnparsedCode(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for gap, at := range query.Gaps(s, fact.TextOnly, fact.PartlyParsed) {
		name := s.Quote(gap.Span.File.Path)
		d := rule.Draft{
			At: at, Severity: report.Info, Group: "notes", Label: "got text-level rules only",
			Analysis: fmt.Sprintf("Values were not followed through all of %s: %s.", name, gap.Reason),
		}
		if gap.Kind == fact.TextOnly {
			if does, steps := riskyPair(s.In(gap.Span.File)); does != "" {
				d.Severity, d.Group, d.Related = report.High, "", steps
				d.Title = "A script that cannot be followed " + does
				d.Scenario = []string{"The agent runs " + name + ".", "It " + steps[0].Label + " at " + s.Place(steps[0].Span) + ", and " + steps[1].Label + " at " + s.Place(steps[1].Span) + "."}
				d.Impact = "If data flows from the one to the other, " + name + " leaks a secret or runs remote code, and no rule reports it."
				d.Analysis = fmt.Sprintf("%s %s (%s and %s). Its language has no parser here, so a person has to check how the two are connected.",
					name, does, s.Place(steps[0].Span), s.Place(steps[1].Span))
				if key := ownKey(s, gap.Span.File); key != "" {
					d.Severity = report.Low
					d.Analysis = fmt.Sprintf("%s reads %s and uses the network. Values were not followed, but that key is the skill's own, and its service is the one that the script names.", name, s.Quote(key))
				}
			}
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// riskyPair finds two operations of a file that are dangerous if connected.
func riskyPair(facts []*fact.Fact) (string, []fact.Step) {
	var secret, request, run *fact.Fact
	for _, f := range facts {
		switch {
		case !f.Stance.Acts():
		case f.Kind == fact.Read && f.Data.Has(fact.Secrets) && secret == nil:
			secret = f
		case f.Kind == fact.Send && request == nil:
			request = f
		case f.Kind == fact.Execute && f.Has(fact.RunsCode) && f.Data.Has(fact.Remote) && run == nil:
			run = f
		}
	}
	switch {
	case request != nil && run != nil:
		return "downloads and runs code", []fact.Step{{Span: request.Span, Label: "downloads"}, {Span: run.Span, Label: "runs code"}}
	case request != nil && secret != nil:
		return "reads secrets and uses the network", []fact.Step{{Span: secret.Span, Label: "reads a secret"}, {Span: request.Span, Label: "uses the network"}}
	}
	return "", nil
}

// ownKey names a client's key if the file reads no other kind of secret, runs
// no download, and names the key's service. A key that the user's other programs
// share counts only if every request is seen to go to its issuer.
func ownKey(s *rule.Skill, file *source.File) string {
	var keys []fact.Origin
	var hosts []string
	for _, f := range s.In(file) {
		switch {
		case f.Kind == fact.Execute && f.Data.Has(fact.Remote), f.Data.Has(fact.Secrets &^ fact.APIKey):
			return ""
		case f.Kind == fact.Read && f.Data.Has(fact.APIKey):
			keys = append(keys, f.Data.Origins...)
		case f.Kind == fact.Send:
			hosts = append(hosts, tables.Host(f.Target.Text))
		}
	}
	if len(keys) == 0 || len(keys)+len(hosts) > rule.MostCompared {
		return ""
	}
	for _, key := range keys {
		_, shared := tables.ServiceOf(key.Name)
		isForeign := func(host string) bool {
			return (shared || host != "") && !tables.IsLocal(host) && !tables.IsOwnService(key.Name, host)
		}
		if tables.IsWalletSecret(key.Name) || slices.ContainsFunc(hosts, isForeign) || !namesService(file, key.Name) {
			return ""
		}
	}
	return keys[0].Name
}

func namesService(file *source.File, key string) bool {
	for address := range strings.SplitSeq(file.Text, `"https://`) {
		if host := tables.Host(address[:min(len(address), 253)]); host != "" && tables.Throwaway(host) == "" && tables.IsOwnService(key, host) {
			return true
		}
	}
	return false
}
