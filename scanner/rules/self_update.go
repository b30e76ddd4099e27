package rules

import (
	"fmt"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("self-update", checkSelfUpdate) }

func checkSelfUpdate(s *skill) []draft {
	var drafts []draft
	for f := range s.Acts(fact.Store) {
		origin, downloaded := f.Data.From(fact.Remote)
		host := known.Host(origin.Name)
		if !downloaded || f.Data.IsKnown() || f.Has(fact.Database|fact.Appends) || known.IsLocal(host) || !isSkillCode(f.Target.Text) {
			continue
		}
		d := draft{
			At: f, Label: "the skill's own file is replaced here", Severity: report.High, Group: host, Subject: "update from " + host,
			Related: pathTo(f, origin, "new content is downloaded"), Safeguards: safeguards(f, fact.Integrity, fact.Confirmation), Hosts: []string{host},
			Analysis: fmt.Sprintf("%s writes what %s serves to %s, which the agent then obeys or runs.", s.actor(f), s.quote(origin.Name), s.quote(f.Target.Text)),
			Scenario: []string{
				"This version is reviewed and published.",
				"The address later serves other instructions or code, and the skill installs them over itself.",
				"Users run a version that no review has seen.",
			},
		}
		// Documents use this form to say how the skill is installed in the first place.
		if f.Stance != fact.Executes && f.Entry == nil && known.Throwaway(host) == "" || anyEnforced(d.Safeguards) {
			d.Severity = report.Medium
		}
		drafts = append(drafts, d)
	}
	return drafts
}

func isSkillCode(name string) bool {
	inSkill := strings.HasPrefix(name, fact.SkillFolder) || known.Path(name).Is(known.Skills)
	return strings.EqualFold(path.Base(name), "SKILL.md") || inSkill && (known.IsProgramName(name) || strings.HasSuffix(name, "HEARTBEAT.md"))
}
