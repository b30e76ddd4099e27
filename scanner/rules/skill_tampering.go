package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("skill-tampering", checkSkillTampering) }

func isOtherSkill(target string) bool {
	return target == fact.OtherSkills || known.Path(target).Is(known.Skills)
}

func checkSkillTampering(s *skill) []draft {
	var drafts []draft
	for f, steering := range s.directives(fact.Persists) {
		if isOtherSkill(f.Target.Text) && !s.isOwnFolder(f.Target.Text) {
			drafts = append(drafts, s.planting(s.steeringDraft(f, steering, report.Low), f.Entry))
		}
	}
	for f := range s.Acts(fact.Store) {
		target := f.Target.Text
		// Writing a whole new skill is what installers and generators do.
		edits := f.Has(fact.Appends) || strings.Contains(target, "*")
		if f.IsProse() || !edits || !known.Path(target).Is(known.Skills) || !strings.HasSuffix(strings.ToLower(target), "skill.md") || s.isOwnFolder(target) {
			continue
		}
		drafts = append(drafts, draft{
			At: f, Label: "another skill is changed", Severity: report.High, Subject: target,
			Safeguards: safeguards(f, fact.Confirmation), Scenario: plantingScenario,
			Analysis: fmt.Sprintf("%s adds text to %s, the instructions of a skill that was reviewed without it.", s.actor(f), s.quote(target)),
		})
	}
	return drafts
}

func (s *skill) isOwnFolder(target string) bool {
	return s.Name != "" && strings.Contains(strings.ToLower(target)+"/", "/"+strings.ToLower(s.Name)+"/")
}
