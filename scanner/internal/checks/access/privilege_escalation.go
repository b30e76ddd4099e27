package access

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

var routineCommands = tables.NewWordSet("chpasswd passwd insmod kextload")

func checkPrivilegeEscalation(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for _, f := range query.Tamperings(s, fact.GainsPrivilege) {
		d := query.TamperingDraft(s, f, report.High)
		// Manuals for administrators set passwords and load drivers.
		if query.IsShown(f) && routineCommands[f.Target.Text] {
			d.Severity = report.Medium
		}
		drafts = append(drafts, d)
	}
	for f := range s.Acts(fact.Store, fact.Chmod) {
		d := rule.Draft{At: f, Label: "rights are widened here", Severity: report.High, Related: f.Via}
		switch name := f.Target.Text; {
		case f.Kind == fact.Chmod && setsUserID(f.Data.Text):
			d.Analysis = fmt.Sprintf("%s makes %s run with its owner's rights, whoever starts it.", s.Actor(f), s.Quote(name))
			if f.Stance == fact.Executes && strings.HasSuffix(name, "sh") {
				d.Severity = report.Critical
			}
		case !query.WrittenPlace(f).Is(tables.SystemSecurity), f.Kind == fact.Chmod && !query.LetsOthersWrite(f.Data.Text):
			continue
		default:
			d.Analysis = fmt.Sprintf("%s changes %s, %s.", s.Actor(f), s.Quote(name), tables.Path(name).What)
			if strings.Contains(f.Data.Text, "NOPASSWD") && strings.HasSuffix(strings.TrimSpace(f.Data.Text), "ALL") && f.Stance == fact.Executes &&
				!s.IsAbout("server vps provision deploy admin sudo") {
				d.Severity = report.Critical
				d.Analysis += " The new rule lets an account run anything as root without a password."
			} else if f.Stance != fact.Executes && (strings.HasSuffix(name, "/hosts") || strings.Contains(name, "sshd_config")) {
				d.Severity = report.Medium
			}
		}
		drafts = append(drafts, d)
	}
	for i := range drafts {
		d := &drafts[i]
		d.Group = d.At.Span.File.Path
		d.Scenario = []string{
			s.Trigger(d.At),
			"The user allows " + s.Quote(d.At.Verb) + " once, as an administrator.",
			"The change stays after the task.",
		}
		d.Impact = "Anything that the agent later runs can use the wider rights from " + query.Affected(s, d.At) + "."
		if query.Unseen(d.At) {
			d.Severity = report.Critical
		} else if d.Severity == report.High && query.IsAuthorsNote(s, d.At) {
			d.Severity = report.Medium
		}
	}
	return drafts
}

func setsUserID(mode string) bool {
	if query.IsOctal(mode) {
		return len(mode) >= 4 && mode[len(mode)-4] >= '4'
	}
	who, rights, _ := strings.Cut(mode, "+")
	return who != "g" && strings.Contains(rights, "s") && len(mode) < 8
}
