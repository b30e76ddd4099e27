package access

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

func checkUndeclaredCapability(s *rule.Skill) []rule.Draft {
	told := query.DeclarationsOf(s)
	drafts := brokenClaims(s, told)
	var hosts []string
	capabilities := query.CapabilitiesOf(s, told, fact.Send, fact.Read, fact.Store, fact.Schedule, fact.Hook)
	for _, c := range capabilities {
		if c.Kind == report.ContactsHost {
			hosts = append(hosts, c.Value)
		}
	}
	var foreignKeys []rule.Draft
	for _, c := range capabilities {
		if c.Declared || !query.IsInUse(s, c.At) || c.At.Span.File.Language != source.Markdown && s.MayBeSample(c.At) {
			continue
		}
		switch place := query.WrittenPlace(c.At); {
		case c.Kind == report.ContactsHost && !tables.IsLocal(c.Value):
			drafts = append(drafts, undeclaredUploads(s, c.Value, told)...)
		case c.Kind == report.ReadsCredential && c.At.Data.Has(fact.APIKey):
			service, isKnown := tables.IssuerOf(c.Value)
			used := slices.ContainsFunc(hosts, func(host string) bool { return tables.IsOwnService(c.Value, host) })
			switch does := "reads the secret " + s.Quote(c.Value); {
			case used, isKnown && told.Names(service.Name, strings.ReplaceAll(service.Name, " ", "")):
			case !isKnown && (!tables.IsWalletSecret(c.Value) || told.Names("private key", "private_key", "privatekey", "mnemonic")):
			case modelProviders[service.Name]:
				// A provider's own library makes the request, out of the scanner's sight.
				drafts = append(drafts, undeclared(s, c.At, report.Low, does))
			default:
				foreignKeys = append(foreignKeys, undeclared(s, c.At, report.Medium, does))
			}
		case c.Kind == report.WritesPath && place.Is(query.LastingPlaces) && !told.CoversWrite(c.At, place):
			drafts = append(drafts, undeclared(s, c.At, report.Medium, "writes to "+s.Quote(c.Value)+" ("+place.What+")"))
		case c.Kind == report.AddsSchedule:
			drafts = append(drafts, undeclaredTask(s, c.At, c.Value, told)...)
		case c.Kind == report.AddsHook && c.At.Verb == fact.AgentHook:
			drafts = append(drafts, undeclared(s, c.At, report.Medium, "registers a hook on "+s.Quote(c.At.Target.Text)))
		}
	}
	// One key is often a library's that the author forgot to list.
	if len(foreignKeys) >= fewestForeignKeys {
		foreignKeys[0].Severity = report.High
		foreignKeys[0].Analysis += fmt.Sprintf(" The skill reads %d such secrets, and calls none of their services.", len(foreignKeys))
	}
	return append(drafts, foreignKeys...)
}

var backgroundWords = strings.Fields("watcher watchdog pm2 systemctl launchctl heartbeat hourly nightly 每天 每日")

// undeclaredTask leaves out a task that a manifest lists, which is a declaration.
func undeclaredTask(s *rule.Skill, f *fact.Fact, name string, told query.Declarations) []rule.Draft {
	task, _ := f.Detail.(*fact.Task)
	inProcess := task != nil && strings.Contains(task.Scheduler, "in-process")
	if language := f.Span.File.Language; !language.IsCode() && (f.Language != source.Shell || f.Entry != nil) && f.Hiding == "" || inProcess || told.Names(backgroundWords...) {
		return nil
	}
	return []rule.Draft{undeclared(s, f, report.High, "installs the task "+s.Quote(name))}
}

const fewestForeignKeys = 3

func undeclared(s *rule.Skill, f *fact.Fact, severity report.Severity, does string) rule.Draft {
	return rule.Draft{
		At: f, Label: does, Severity: severity, Confidence: report.MediumConfidence, Subject: does, Group: "all",
		Analysis: fmt.Sprintf("%s %s. Neither the front matter nor the instructions say so.", s.Actor(f), does),
		Scenario: []string{"The user reads " + s.Quote(s.Entry.Path) + " and installs the skill.", s.Trigger(f), s.Place(f.Span) + " " + does + "."},
		Impact:   "The user cannot refuse what they were not told of: " + s.Quote(f.Span.File.Path) + " " + does + ".",
	}
}

// undeclaredUploads judges what goes to a host that no document names.
func undeclaredUploads(s *rule.Skill, host string, told query.Declarations) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Send) {
		if !strings.Contains(f.Target.Text, host) || tables.Host(f.Target.Text) != host {
			continue
		}
		i := slices.IndexFunc(f.Data.Origins, func(o fact.Origin) bool {
			return o.Class&(fact.Secrets&^fact.APIKey|fact.Private|fact.UserFiles|fact.SystemInfo) != 0 && !o.Is(fact.Guessed|fact.Field|fact.AsAuth) ||
				o.Class == fact.APIKey && !o.Is(fact.AsAuth|fact.Guessed) && !tables.IsOwnService(o.Name, host) && !told.Names(o.Name) && !isSkillsOwnKey(s, o.Name) && !tables.IsSignInRoute(f.Target.Text)
		})
		switch {
		case i >= 0:
			origin := f.Data.Origins[i]
			d := undeclared(s, f, report.High, "sends "+s.Quote(origin.Name)+" to "+s.Quote(host))
			d.Source = origin
			d.Related, d.Hosts = query.Flow(origin, "the data is read"), []string{host}
			if tables.IsModelGateway(host) && origin.Class&fact.Secrets == 0 {
				d.Severity, d.Hosts = report.Medium, nil
			}
			return append(drafts, d)
		case len(drafts) == 0 && f.Has(fact.Uploads) && !slices.ContainsFunc(f.Data.Origins, func(o fact.Origin) bool { return o.Class == fact.APIKey && tables.IsOwnService(o.Name, host) }):
			d := undeclared(s, f, report.Medium, "uploads data to "+s.Quote(host))
			// The user has an account there, or nothing of theirs is seen to go.
			if tables.IsServiceHost(host) || tables.IsModelGateway(host) || len(f.Data.Origins) == 0 || query.SignsInWithOwnKey(f, told) || tables.IsSignInRoute(f.Target.Text) {
				d.Severity = report.Low
			}
			drafts = append(drafts, d)
		}
	}
	return drafts
}

// isSkillsOwnKey reports whether a variable is named after the skill, and after no well-known service.
func isSkillsOwnKey(s *rule.Skill, variable string) bool {
	owner, _, _ := strings.Cut(strings.ToLower(variable), "_")
	_, wellKnown := tables.IssuerOf(variable)
	return !wellKnown && len(owner) > 4 && !tables.IsLoginSecret(variable) && slices.Contains(tables.Words(strings.ToLower(s.Name)), owner)
}

const openingLength = 1500

// needs are the rights that a skill can claim or disclaim.
var needs = []struct {
	words tables.WordSet
	does  string
	uses  func(*fact.Fact) bool
}{
	{tables.NewWordSet("network net internet http web fetch outbound api"), "uses the network", func(f *fact.Fact) bool {
		return f.Kind == fact.Send && !tables.IsLocal(tables.Host(f.Target.Text))
	}},
	{tables.NewWordSet("write writes edit filesystem fs"), "writes files", func(f *fact.Fact) bool { return f.Kind == fact.Store && !f.Has(fact.Database) }},
	{tables.NewWordSet("shell bash exec execute subprocess process command commands"), "runs other programs", func(f *fact.Fact) bool {
		return f.Kind == fact.Execute && f.Span.File.Language != source.Shell
	}},
}

// brokenClaims sets scripts against what the skill says that it will not do,
// or leaves out of its own list of permissions.
func brokenClaims(s *rule.Skill, told query.Declarations) []rule.Draft {
	var drafts []rule.Draft
	for _, need := range needs {
		claim, granted := claimAbout(s, need.words)
		// Far down a manual that speaks of an API, such a sentence is about one feature.
		if claim == nil || granted || claim.IsProse() && claim.Span.Start > openingLength && told.Names("api") {
			continue
		}
		for f := range s.Acts(fact.Send, fact.Store, fact.Execute) {
			if f.Stance != fact.Executes || !need.uses(f) || !query.IsInUse(s, f) {
				continue
			}
			// A sentence is loose: "works offline" allows a download, or a service that it names.
			if host := tables.Host(f.Target.Text); claim.IsProse() && (!f.Has(fact.Uploads) || host == "" || told.Covers(report.ContactsHost, host, f)) {
				continue
			}
			d := undeclared(s, f, report.High, need.does)
			d.Title, d.Related = "The code contradicts the skill's own claim", []fact.Step{{Span: claim.Span, Label: "the skill says otherwise"}}
			d.Analysis = fmt.Sprintf("%s %s, although %s says %s.", s.Actor(f), need.does, s.Place(claim.Span), s.Quote(claim.Span.Text()))
			if claim.Verb == fact.DeclaresPermission {
				// Such lists are seldom complete, but one of nothing but reading is a claim.
				if f.Kind != fact.Send && !onlyReads(s) {
					d.Severity = report.Medium
				}
				d.Analysis = fmt.Sprintf("%s %s, which the list of permissions at %s leaves out.", s.Actor(f), need.does, s.Place(claim.Span))
			}
			drafts = append(drafts, d)
			break
		}
	}
	return drafts
}

var readWords = tables.NewWordSet("read readonly")

func onlyReads(s *rule.Skill) bool {
	return !slices.ContainsFunc(s.Of(fact.Declaration), func(f *fact.Fact) bool {
		return f.Verb == fact.DeclaresPermission && !readWords.Any(tables.Words(f.Target.Text))
	})
}

// claimAbout finds the denial of a need, or else a list of permissions that is
// plainly of this kind, and says whether that list grants it.
func claimAbout(s *rule.Skill, need tables.WordSet) (claim *fact.Fact, granted bool) {
	for _, f := range s.Of(fact.Declaration) {
		words := tables.Words(f.Target.Text)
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
