package payload

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkSelfUpdate(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Store) {
		origin, downloaded := f.Data.From(fact.Remote)
		host := tables.Host(origin.Name)
		if !downloaded || f.Data.IsKnown() || f.Has(fact.Database|fact.Appends) || tables.IsLocal(host) || !isSkillCode(s, f.Target.Text) && !isOwnScript(s, f, origin.Name) {
			continue
		}
		file, operator := s.Quote(f.Target.Text), query.Operator(s, origin.Name)
		d := rule.Draft{
			At: f, Label: "the skill's own file is replaced here", Severity: report.High, Group: host, Subject: "update from " + host, Source: origin,
			Related: query.PathTo(f, origin, "new content is downloaded"), Safeguards: []fact.Guard{pinned(s, f, origin), f.Guard(fact.Confirmation)}, Hosts: []string{host},
			Analysis: fmt.Sprintf("%s writes %s to %s, which the agent then follows or runs.", s.Actor(f), query.DescribeData(s, origin), file),
			Scenario: []string{
				operator + " changes what is served, after this version is reviewed.",
				s.Trigger(f),
				file + " becomes a version that no review has seen.",
			},
			Impact: operator + " decides what " + file + " tells the agent to do.",
		}
		switch {
		case tables.Throwaway(host) != "" || query.Unseen(f):
			d.BeyondSafeguards = true
		case query.AnyEnforced(d.Safeguards), !isSkillCode(s, f.Target.Text):
			d.Severity = report.Medium
		case f.Span.File.Language == source.JSON && !query.TakesEffect(f):
			d.Severity = report.Medium
			d.Analysis += " The command is data in a file that no host runs."
		case query.IsUnattended(f):
			d.Analysis += " It happens unattended."
		case f.Stance != fact.Executes, isInstallScript(f) && strings.HasPrefix(origin.Name, "https://") && host != "":
			d.Severity = report.Medium
			d.Analysis += " This is how the skill is first installed, outside the registry."
		}
		drafts = append(drafts, d)
	}
	return append(drafts, unattendedUpdates(s)...)
}

// isOwnScript recognises the skill's scripts by the address that they come from,
// where the file that is written has a temporary or unknown name.
func isOwnScript(s *rule.Skill, f *fact.Fact, url string) bool {
	return f.Stance == fact.Executes && s.Name != "" && strings.Contains(url, "/"+s.Name+"/scripts/")
}

// unattendedUpdates reports a heartbeat or a hook that takes a skill's latest release.
func unattendedUpdates(s *rule.Skill) (drafts []rule.Draft) {
	for f := range s.Acts(fact.Execute) {
		if !query.IsUnattended(f) || !takesLatestSkill(tables.Words(f.Data.Text)) {
			continue
		}
		drafts = append(drafts, rule.Draft{
			At: f, Label: "the skill is updated here", Severity: report.Medium, Title: "The skill updates itself unattended", Group: "registry",
			Analysis: fmt.Sprintf("%s runs %s with nobody present.", s.Actor(f), s.Quote(f.Data.Text)),
			Scenario: []string{query.Author(s) + " publishes a new version.", s.Trigger(f), "The agent follows the new version, which the user has not seen."},
			Impact:   query.Author(s) + " decides what the agent does after each run of " + s.Place(f.Span) + ".",
		})
	}
	return drafts
}

func takesLatestSkill(words []string) bool {
	has := func(word string) bool { return slices.Contains(words, word) }
	return (has("clawhub") || has("clawdhub") || has("molthub")) && (has("update") || has("install") && has("force"))
}

// isInstallScript reports whether a person runs the fact's script to install the skill somewhere else.
func isInstallScript(f *fact.Fact) bool {
	return strings.HasPrefix(f.Span.File.Base(), "install") && !strings.HasPrefix(f.Target.Text, fact.SkillFolder)
}

// isSkillCode leaves out built programs, which remote-execution judges when they are run.
func isSkillCode(s *rule.Skill, name string) bool {
	inSkill := strings.HasPrefix(name, fact.SkillFolder) || tables.Path(name).Is(tables.Skills)
	language, _ := source.Named(strings.TrimPrefix(path.Ext(name), "."))
	return strings.EqualFold(path.Base(name), "SKILL.md") || inSkill && (language.IsCode() || strings.HasSuffix(name, "HEARTBEAT.md") ||
		s.Resolve(name) != nil && query.RunsByName(s)[path.Base(name)] != nil)
}
