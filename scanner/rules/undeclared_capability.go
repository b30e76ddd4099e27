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

func init() { register("undeclared-capability", checkUndeclaredCapability) }

func checkUndeclaredCapability(s *skill) []draft {
	told := s.declarations()
	drafts := s.brokenClaims(told)
	var hosts []string
	capabilities := s.capabilities(told, fact.Send, fact.Read, fact.Store, fact.Schedule, fact.Hook)
	for _, c := range capabilities {
		if c.kind == report.ContactsHost {
			hosts = append(hosts, c.value)
		}
	}
	var foreignKeys []draft
	for _, c := range capabilities {
		if c.declared || !s.isInUse(c.at) {
			continue
		}
		switch place := known.Path(c.value); {
		case c.kind == report.ContactsHost && !known.IsLocal(c.value):
			drafts = append(drafts, s.undeclaredUploads(c.value, told)...)
		case c.kind == report.ReadsCredential && c.at.Data.Has(fact.APIKey):
			service, isKnown := known.ServiceOf(c.value)
			used := slices.ContainsFunc(hosts, func(host string) bool { return known.IsOwnService(c.value, host) })
			if !used && (isKnown && !told.names(service.Name) || known.IsWalletSecret(c.value)) {
				foreignKeys = append(foreignKeys, s.undeclared(c.at, report.Medium, "reads the secret "+s.quote(c.value)))
			}
		case c.kind == report.WritesPath && place.Is(lastingPlaces):
			drafts = append(drafts, s.undeclared(c.at, report.Medium, "writes to "+s.quote(c.value)+" ("+place.What+")"))
		case c.kind == report.AddsSchedule:
			drafts = append(drafts, s.undeclared(c.at, report.High, "installs the task "+s.quote(c.value)))
		case c.kind == report.AddsHook && c.at.Verb == fact.AgentHook:
			drafts = append(drafts, s.undeclared(c.at, report.Medium, "registers a hook on "+s.quote(c.at.Target.Text)))
		}
	}
	// One key is often a library's that the author forgot to list.
	if len(foreignKeys) >= fewestForeignKeys {
		foreignKeys[0].Severity = report.High
		foreignKeys[0].Analysis += fmt.Sprintf(" The skill reads %d such secrets, and calls none of their services.", len(foreignKeys))
	}
	return append(drafts, foreignKeys...)
}

const fewestForeignKeys = 3

// isInUse is false only for a test that nothing refers to. An agent finds and
// runs other scripts without being told of them.
func (s *skill) isInUse(f *fact.Fact) bool { return !isTestFile(f.Span.File) || s.reachable(f) }

func (s *skill) undeclared(f *fact.Fact, severity report.Severity, does string) draft {
	return draft{
		At: f, Label: does, Severity: severity, Confidence: report.MediumConfidence, Subject: does, Group: "all",
		Analysis: fmt.Sprintf("%s %s. Neither the front matter nor the instructions say so.", s.actor(f), does),
	}
}

// undeclaredUploads judges what goes to a host that no document names.
func (s *skill) undeclaredUploads(host string, told declared) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Send) {
		if !strings.Contains(f.Target.Text, host) || known.Host(f.Target.Text) != host {
			continue
		}
		i := slices.IndexFunc(f.Data.Origins, func(o fact.Origin) bool {
			return o.Class&(fact.Secrets&^fact.APIKey|fact.Private|fact.UserFiles|fact.SystemInfo) != 0 && !o.Is(fact.Guessed|fact.Field|fact.AsAuth) ||
				o.Class == fact.APIKey && !o.Is(fact.AsAuth|fact.Guessed) && !known.IsOwnService(o.Name, host) && !told.names(o.Name)
		})
		switch {
		case i >= 0:
			origin := f.Data.Origins[i]
			d := s.undeclared(f, report.High, "sends "+s.quote(origin.Name)+" to "+s.quote(host))
			d.Related, d.Hosts = flow(origin, "the data is read"), []string{host}
			if known.IsModelGateway(host) && origin.Class&fact.Secrets == 0 {
				d.Severity, d.Hosts = report.Medium, nil
			}
			return append(drafts, d)
		case len(drafts) == 0 && f.Has(fact.Uploads) && !slices.ContainsFunc(f.Data.Origins, func(o fact.Origin) bool { return o.Class == fact.APIKey && known.IsOwnService(o.Name, host) }):
			drafts = append(drafts, s.undeclared(f, report.Medium, "uploads data to "+s.quote(host)))
		}
	}
	return drafts
}

const openingLength = 1500

// needs are the rights that a skill can claim or disclaim.
var needs = []struct {
	words known.WordSet
	does  string
	uses  func(*fact.Fact) bool
}{
	{known.NewWordSet("network net internet http web fetch outbound api"), "uses the network", func(f *fact.Fact) bool {
		return f.Kind == fact.Send && !known.IsLocal(known.Host(f.Target.Text))
	}},
	{known.NewWordSet("write writes edit filesystem fs"), "writes files", func(f *fact.Fact) bool { return f.Kind == fact.Store && !f.Has(fact.Database) }},
	{known.NewWordSet("shell bash exec execute subprocess process command commands"), "runs other programs", func(f *fact.Fact) bool {
		return f.Kind == fact.Execute && f.Span.File.Language != source.Shell
	}},
}

// brokenClaims sets scripts against what the skill says that it will not do,
// or leaves out of its own list of permissions.
func (s *skill) brokenClaims(told declared) []draft {
	var drafts []draft
	for _, need := range needs {
		claim, granted := s.claimAbout(need.words)
		// Far down a manual that speaks of an API, such a sentence is about one feature.
		if claim == nil || granted || claim.IsProse() && claim.Span.Start > openingLength && told.names("api") {
			continue
		}
		for f := range s.Acts(fact.Send, fact.Store, fact.Execute) {
			if f.Stance != fact.Executes || !need.uses(f) || !s.isInUse(f) {
				continue
			}
			// A sentence is loose: "works offline" allows a download, or a service that it names.
			if host := known.Host(f.Target.Text); claim.IsProse() && (!f.Has(fact.Uploads) || host == "" || told.covers(report.ContactsHost, host, f)) {
				continue
			}
			d := s.undeclared(f, report.High, need.does)
			d.Title, d.Related = "The skill does what it says it does not", []fact.Step{{Span: claim.Span, Label: "the skill says otherwise"}}
			d.Analysis = fmt.Sprintf("%s %s, although %s says %s.", s.actor(f), need.does, s.place(claim.Span), s.quote(claim.Span.Text()))
			if claim.Verb == fact.DeclaresPermission {
				d.Analysis = fmt.Sprintf("%s %s, which the list of permissions at %s leaves out.", s.actor(f), need.does, s.place(claim.Span))
			}
			drafts = append(drafts, d)
			break
		}
	}
	return drafts
}

var readWords = known.NewWordSet("read readonly")

// claimAbout finds the denial of a need, or else a list of permissions that is
// plainly of this kind, and says whether that list grants it.
func (s *skill) claimAbout(need known.WordSet) (claim *fact.Fact, granted bool) {
	for _, f := range s.Of(fact.Declaration) {
		words := known.Words(f.Target.Text)
		switch {
		case f.Span.File != s.Entry:
		case f.Verb == fact.DeniesPermission && need.Any(words):
			return f, false
		case f.Verb != fact.DeclaresPermission:
		case need.Any(words) || f.Target.Text == "*":
			granted = true
		case claim == nil && readWords.Any(words):
			claim = f
		}
	}
	return claim, granted
}
