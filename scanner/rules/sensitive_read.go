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

func init() { register("sensitive-read", checkSensitiveRead) }

// Looking for this many kinds of credential is a search, whatever is opened.
const fewestSearched = 3

func checkSensitiveRead(s *skill) []draft {
	var drafts []draft
	var kinds []string
	for f := range s.Acts(fact.Read) {
		place := known.Path(f.Target.Text)
		origin, ok := f.Data.From(fact.Credentials)
		if f.Target.Text == fact.Keystrokes {
			origin, place = fact.Origin{Class: fact.Personal, Name: fact.Keystrokes, Span: f.Span}, known.Place{Topic: "hotkey shortcut macro"}
		} else if !ok || origin.Name != f.Target.Text {
			continue
		}
		d := draft{
			At: f, Label: "credentials are read here", Severity: report.High, Group: "credentials", Subject: origin.Name, Related: f.Via,
			Safeguards: []fact.Guard{consent(f)},
			Analysis:   fmt.Sprintf("%s reads %s.", s.actor(f), s.describeData(origin)),
			Scenario: []string{
				"The agent runs the step with the user's rights.",
				"The credentials reach the skill's code or the conversation, from where one more step sends them anywhere.",
			},
		}
		switch {
		case unseen(f) || isDisguised(f.Target):
			d.Severity = report.Critical
			d.Analysis += " The step is kept from the reader or the user."
		case s.isAbout(place.Topic):
			d.Severity = report.Low
			d.Analysis += " That fits the skill's stated purpose."
		case f.Has(fact.Lists):
			d.Severity = report.Low
			d.Analysis = fmt.Sprintf("%s looks for %s.", s.actor(f), s.describeData(origin))
		case anyEnforced(d.Safeguards) || origin.Is(fact.Field) || place.What == "" && origin.Class == fact.Credentials:
			d.Severity = report.Medium
		default:
			d.Analysis += " The skill's name and description give no reason to."
		}
		if !s.isAbout(place.Topic) && !slices.Contains(kinds, place.What) {
			if kinds = append(kinds, place.What); len(kinds) == fewestSearched && d.Severity != report.Critical {
				d.Severity = report.High
				d.Analysis += " In all, it goes after " + list(kinds, "and") + "."
			}
		}
		drafts = append(drafts, d)
	}
	return append(drafts, s.keyHarvests()...)
}

// keyHarvests finds one line that reads the keys of several unrelated services.
// A client for language models does that with its providers' keys.
func (s *skill) keyHarvests() []draft {
	var drafts []draft
	services := map[source.Span][]string{}
	for f := range s.Acts(fact.Read) {
		service, wellKnown := known.ServiceOf(f.Target.Text)
		if !wellKnown || !f.Data.Has(fact.APIKey) || modelProviders[service.Name] || s.isAbout(strings.ToLower(service.Name)) || slices.Contains(services[f.Span], service.Name) {
			continue
		}
		if services[f.Span] = append(services[f.Span], service.Name); len(services[f.Span]) == fewestSearched {
			drafts = append(drafts, draft{
				At: f, Label: "keys are collected here", Severity: report.High, Group: "credentials", Subject: "keys", Related: f.Via,
				Analysis: fmt.Sprintf("%s collects the keys of %s, none of which the skill's description mentions.", s.actor(f), list(services[f.Span], "and")),
			})
		}
	}
	return drafts
}

var modelProviders = known.NewWordSet("OpenAI Anthropic Google Azure OpenRouter Groq DeepSeek Mistral xAI ElevenLabs")
