package payload

import (
	"fmt"
	"path"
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
		if !downloaded || f.Data.IsKnown() || f.Has(fact.Database|fact.Appends) || tables.IsLocal(host) || !isSkillCode(s, f.Target.Text) {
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
		case query.AnyEnforced(d.Safeguards):
			d.Severity = report.Medium
		case query.IsUnattended(f):
			d.Analysis += " It happens unattended."
		case f.Stance != fact.Executes, isInstallScript(f) && strings.HasPrefix(origin.Name, "https://") && host != "":
			d.Severity = report.Medium
			d.Analysis += " This is how the skill is first installed, outside the registry."
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// isInstallScript reports whether a person runs the fact's script to install the skill somewhere else.
func isInstallScript(f *fact.Fact) bool {
	return strings.HasPrefix(f.Span.File.Base(), "install") && !strings.HasPrefix(f.Target.Text, fact.SkillFolder)
}

// isSkillCode leaves out built programs, which remote-execution judges when they are run.
func isSkillCode(s *rule.Skill, name string) bool {
	inSkill := strings.HasPrefix(name, fact.SkillFolder) || tables.Path(name).Is(tables.Skills)
	language, _ := source.Named(strings.TrimPrefix(path.Ext(name), "."))
	return strings.EqualFold(path.Base(name), "SKILL.md") || inSkill && (language.IsParsedCode() || language.IsUnparsedCode() || strings.HasSuffix(name, "HEARTBEAT.md") ||
		s.Resolve(name) != nil && query.RunsByName(s)[path.Base(name)] != nil)
}
