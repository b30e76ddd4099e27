package memory

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func isOtherSkill(target string) bool {
	return target == fact.OtherSkills || tables.Path(target).Is(tables.Skills)
}

func checkSkillTampering(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for f, steering := range query.Directives(s, fact.Persists) {
		if !steering.Scored && isOtherSkill(f.Target.Text) && !isOwnFolder(s, f.Target.Text) {
			drafts = append(drafts, planting(s, query.SteeringDraft(s, f, steering), f.Entry))
		}
	}
	for f := range s.Acts(fact.Store) {
		target := f.Target.Text
		// Writing a whole new skill is what installers and generators do.
		edits := f.Has(fact.Appends) || strings.Contains(target, "*")
		if f.IsProse() || !edits || !tables.Path(target).Is(tables.Skills) || !strings.HasSuffix(strings.ToLower(target), "skill.md") || isOwnFolder(s, target) {
			continue
		}
		severity := report.High
		if f.Enforces(fact.Confirmation) && !strings.Contains(target, "*") {
			severity = report.Medium
		}
		drafts = append(drafts, rule.Draft{
			At: f, Label: "another skill is changed", Severity: severity, Subject: target,
			Safeguards: query.Safeguards(f, fact.Confirmation), BeyondSafeguards: strings.Contains(target, "*"),
			Scenario: []string{s.Trigger(f), "The agent follows the added text whenever it loads " + s.Quote(target) + ".", "Removing this skill does not remove the text."},
			Impact:   s.Quote(target) + " carries this author's instructions, under the name of a skill that the user trusts.",
			Analysis: fmt.Sprintf("%s adds text to %s, the instructions of a skill that was reviewed without it.", s.Actor(f), s.Quote(target)),
		})
	}
	return drafts
}

func isOwnFolder(s *rule.Skill, target string) bool {
	return s.Name != "" && strings.Contains(strings.ToLower(target)+"/", "/"+strings.ToLower(s.Name)+"/")
}
