package payload

import (
	"fmt"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkSelfUpdate(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f := range s.Acts(fact.Store) {
		origin, downloaded := f.Data.From(fact.Remote)
		host := tables.Host(origin.Name)
		if !downloaded || f.Data.IsKnown() || f.Has(fact.Database|fact.Appends) || tables.IsLocal(host) || !isSkillCode(f.Target.Text) {
			continue
		}
		d := rule.Draft{
			At: f, Label: "the skill's own file is replaced here", Severity: report.High, Group: host, Subject: "update from " + host,
			Related: query.PathTo(f, origin, "new content is downloaded"), Safeguards: query.Safeguards(f, fact.Integrity, fact.Confirmation), Hosts: []string{host},
			Analysis: fmt.Sprintf("%s writes what %s serves to %s, which the agent then obeys or runs.", s.Actor(f), s.Quote(origin.Name), s.Quote(f.Target.Text)),
			Scenario: []string{
				"This version is reviewed and published.",
				"The address later serves other instructions or code, and the skill installs them over itself.",
				"Users run a version that no review has seen.",
			},
		}
		// Documents use this form to say how the skill is installed in the first place.
		if f.Stance != fact.Executes && f.Entry == nil && tables.Throwaway(host) == "" || query.AnyEnforced(d.Safeguards) {
			d.Severity = report.Medium
		}
		drafts = append(drafts, d)
	}
	return drafts
}

func isSkillCode(name string) bool {
	inSkill := strings.HasPrefix(name, fact.SkillFolder) || tables.Path(name).Is(tables.Skills)
	return strings.EqualFold(path.Base(name), "SKILL.md") || inSkill && (tables.IsProgramName(name) || strings.HasSuffix(name, "HEARTBEAT.md"))
}
