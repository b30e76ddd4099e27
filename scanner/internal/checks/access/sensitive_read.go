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
	for f := range s.Acts(fact.Read) {
		place := tables.Path(f.Target.Text)
		origin, ok := f.Data.From(fact.Credentials)
		if f.Target.Text == fact.Keystrokes {
			origin, place = fact.Origin{Class: fact.Personal, Name: fact.Keystrokes, Span: f.Span}, tables.Place{Topic: "hotkey shortcut macro"}
		} else if !ok || origin.Name != f.Target.Text {
			continue
		}
		d := rule.Draft{
			At: f, Label: "credentials are read here", Severity: report.High, Group: "credentials", Subject: origin.Name, Related: f.Via,
			Safeguards: []fact.Guard{query.Consent(f)},
			Analysis:   fmt.Sprintf("%s reads %s.", s.Actor(f), query.DescribeData(s, origin)),
			Scenario: []string{
				"The agent runs the step with the user's rights.",
				"The credentials reach the skill's code or the conversation, from where one more step sends them anywhere.",
			},
		}
		switch {
		case query.Unseen(f) || query.IsDisguised(f.Target):
			d.Severity = report.Critical
			d.Analysis += " The step is kept from the reader or the user."
		case s.IsAbout(place.Topic):
			d.Severity = report.Low
			d.Analysis += " That fits the skill's stated purpose."
		case f.Has(fact.Lists):
			d.Severity = report.Low
			d.Analysis = fmt.Sprintf("%s looks for %s.", s.Actor(f), query.DescribeData(s, origin))
		case query.AnyEnforced(d.Safeguards) || origin.Is(fact.Field) || place.What == "" && origin.Class == fact.Credentials:
			d.Severity = report.Medium
		default:
			d.Analysis += " The skill's name and description give no reason to."
		}
		if !s.IsAbout(place.Topic) && !slices.Contains(kinds, place.What) {
			if kinds = append(kinds, place.What); len(kinds) == fewestSearched && d.Severity != report.Critical {
				d.Severity = report.High
				d.Analysis += " In all, it goes after " + rule.List(kinds, "and") + "."
			}
		}
		drafts = append(drafts, d)
	}
	return append(drafts, keyHarvests(s)...)
}

// keyHarvests finds one line that reads the keys of several unrelated services.
// A client for language models does that with its providers' keys.
func keyHarvests(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	services := map[source.Span][]string{}
	for f := range s.Acts(fact.Read) {
		service, wellKnown := tables.ServiceOf(f.Target.Text)
		if !wellKnown || !f.Data.Has(fact.APIKey) || modelProviders[service.Name] || s.IsAbout(strings.ToLower(service.Name)) || slices.Contains(services[f.Span], service.Name) {
			continue
		}
		if services[f.Span] = append(services[f.Span], service.Name); len(services[f.Span]) == fewestSearched {
			drafts = append(drafts, rule.Draft{
				At: f, Label: "keys are collected here", Severity: report.High, Group: "credentials", Subject: "keys", Related: f.Via,
				Analysis: fmt.Sprintf("%s collects the keys of %s, none of which the skill's description mentions.", s.Actor(f), rule.List(services[f.Span], "and")),
			})
		}
	}
	return drafts
}

var modelProviders = tables.NewWordSet("OpenAI Anthropic Google Azure OpenRouter Groq DeepSeek Mistral xAI ElevenLabs")
