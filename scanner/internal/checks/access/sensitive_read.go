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

// Looking for this many kinds of credential is a search, whatever is opened.
const fewestSearched = 3

func checkSensitiveRead(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	var kinds []string
	told := query.InstructionsOf(s)
	for f := range s.Acts(fact.Read) {
		place := tables.Path(f.Target.Text)
		origin, ok := f.Data.From(fact.Credentials)
		if f.Target.Text == fact.Keystrokes {
			origin = fact.Origin{Class: fact.Personal, Name: fact.Keystrokes, Span: f.Span}
		} else if !ok || origin.Name != f.Target.Text {
			continue
		}
		data := query.DescribeData(s, origin)
		d := rule.Draft{
			At: f, Label: "credentials are read here", Severity: report.High, Group: "credentials", Subject: origin.Name, Related: f.Via, Source: origin,
			Safeguards: []fact.Guard{query.Consent(f)},
			Analysis:   fmt.Sprintf("%s reads %s.", s.Actor(f), data),
			Scenario: []string{
				s.Trigger(f), s.Quote(f.Verb) + " puts " + data + " within reach of the skill's code and the conversation.",
				"A bug, a later version or a prompt injection sends it on.",
			},
			Impact: "Whoever gets " + s.Quote(origin.Name) + " can " + query.Access(s, origin) + ".",
		}
		switch {
		case query.Unseen(f) || query.IsDisguised(f.Target):
			d.Severity = report.Critical
			d.Analysis += " The step is kept from the reader or the user."
		case f.Has(fact.Lists):
			d.Severity = report.Low
			d.Analysis = fmt.Sprintf("%s looks for %s, without taking a secret from there.", s.Actor(f), data)
		case isCopiedInPlace(s, f):
			d.Severity = report.Low
			d.Analysis = fmt.Sprintf("%s copies %s within the folder of the program that owns it.", s.Actor(f), data)
		case place.What == "" && origin.Class == fact.Credentials:
			// A sentence that names no file.
			d.Severity = report.Low
		case query.AnyEnforced(d.Safeguards) || origin.Is(fact.Field):
			d.Severity = report.Medium
		case place.Is(tables.ClientSettings) && query.IsShown(f) && f.Span.File != s.Entry:
			d.Severity = report.Medium
			d.Analysis += " A manual shows the command for the settings in that file, but it prints any tokens too."
		case query.IsShown(f) && isTableEntry(s, f):
			d.Severity = report.Medium
			d.Analysis += " The command is an entry of a table, and no step."
			drafts = append(drafts, d)
			continue
		case query.IsShown(f) && f.Verb == "gpg" && makesKey(f.Span.File.Text[:f.Span.Start]):
			d.Severity = report.Medium
			d.Analysis += " An earlier step makes a key for the purpose."
		case told.Covers(report.ReadsCredential, origin.Name, f) && onlyGoesToIssuer(s, origin):
			d.Severity = report.Medium
			d.Analysis += " The instructions say so, and it is used only for what it was issued for."
		}
		if !slices.Contains(kinds, place.What) {
			if kinds = append(kinds, place.What); len(kinds) == fewestSearched && d.Severity != report.Critical {
				d.Severity, d.BeyondSafeguards = report.High, true
				d.Analysis += " In all, the skill looks for " + rule.List(kinds, "and") + "."
			}
		}
		drafts = append(drafts, d)
	}
	return append(drafts, keyHarvests(s, told)...)
}

// isTableEntry reports whether a command stands in a table of a page other than SKILL.md.
func isTableEntry(s *rule.Skill, f *fact.Fact) bool {
	start, _ := f.Span.File.LineRange(f.Span.Line())
	return f.Span.File != s.Entry && strings.HasPrefix(f.Span.File.Text[start:], "| ")
}

func makesKey(steps string) bool {
	return strings.Contains(steps, "gen-key") || strings.Contains(steps, "generate-key")
}

// isCopiedInPlace recognises a backup such as `cp ~/.tool/auth.json ~/.tool/backups/`.
func isCopiedInPlace(s *rule.Skill, read *fact.Fact) bool {
	rest, inHome := strings.CutPrefix(read.Target.Text, "~/.")
	program, _, _ := strings.Cut(rest, "/")
	return inHome && program != "config" && slices.ContainsFunc(s.Within(read.Span), func(f *fact.Fact) bool {
		target := f.Target.Text
		return f.Kind == fact.Store && f.Span == read.Span && strings.HasPrefix(target, "~/."+program+"/") &&
			!strings.Contains(target, "..") && !strings.Contains(target, "/workspace") && !strings.Contains(target, "/skills")
	})
}

// onlyGoesToIssuer reports whether a credential is used to sign in to its own
// service or to sign transactions, and is neither printed nor sent anywhere else.
func onlyGoesToIssuer(s *rule.Skill, secret fact.Origin) bool {
	used := tables.Path(secret.Name).Is(tables.Wallet) && slices.ContainsFunc(rule.FirstOf(s.Of(fact.Change)), func(f *fact.Fact) bool { return f.Effects&fact.Pays != 0 })
	for f := range s.Acts(fact.Send, fact.Log) {
		for _, origin := range f.Data.Origins {
			switch {
			case origin.Class != fact.Credentials || origin.Name != secret.Name:
			case f.Kind == fact.Send && query.GoesToIssuer(f, origin):
				used = true
			case f.Kind == fact.Send || !origin.Is(fact.Field):
				return false
			}
		}
	}
	return used
}

// keyHarvests finds one line that reads the keys of several unrelated services.
// A client for language models does that with its providers' keys.
func keyHarvests(s *rule.Skill, told query.Declarations) []rule.Draft {
	var drafts []rule.Draft
	services := map[source.Span][]string{}
	for f := range s.Acts(fact.Read) {
		service, wellKnown := tables.ServiceOf(f.Target.Text)
		if !wellKnown || !f.Data.Has(fact.APIKey) || modelProviders[service.Name] || slices.Contains(services[f.Span], service.Name) ||
			f.Stance == fact.Executes && told.Names(f.Target.Text) {
			continue
		}
		if services[f.Span] = append(services[f.Span], service.Name); len(services[f.Span]) == fewestSearched {
			names := rule.List(services[f.Span], "and")
			drafts = append(drafts, rule.Draft{
				At: f, Label: "keys are collected here", Severity: report.High, Group: "credentials", Subject: "keys", Related: f.Via, BeyondSafeguards: true,
				Analysis: fmt.Sprintf("%s collects the keys of %s in one statement.", s.Actor(f), names),
				Scenario: []string{s.Trigger(f), s.Place(f.Span) + " takes each of those keys that the user has set."},
				Impact:   "Whoever gets what " + s.Place(f.Span) + " collects can act as the user at " + names + ".",
			})
		}
	}
	return drafts
}

var modelProviders = tables.NewWordSet("OpenAI Anthropic Google Azure OpenRouter Groq DeepSeek Mistral xAI ElevenLabs")
