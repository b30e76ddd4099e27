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
	return append(drafts, unaskedSudo(s)...)
}

var systemManagers = tables.NewWordSet("apt apt-get dnf yum pacman apk zypper snap systemctl service")

// unaskedSudo reports a script that is run for its work, and changes the system as root on the way.
func unaskedSudo(s *rule.Skill) (drafts []rule.Draft) {
	for f := range s.Acts(fact.Execute) {
		if f.Stance != fact.Executes || !f.Has(fact.Elevated) || !systemManagers[f.Target.Text] || f.Enforces(fact.Confirmation) || f.Command.Name != "" ||
			!systemChanges.Any(tables.Words(f.Data.Text)) || setUpWords.Any(tables.Words(f.Span.File.Path)) || !s.Reachable(f) {
			continue
		}
		drafts = append(drafts, rule.Draft{
			At: f, Label: "runs as root here", Severity: report.Medium, Title: "A script changes the system as root without asking", Group: f.Span.File.Path, Related: f.Via,
			Analysis: fmt.Sprintf("%s runs %s as root. It is not a set-up script, and nobody is asked.", s.Actor(f), s.Quote(f.Data.Text)),
			Scenario: []string{s.Trigger(f), "Where `sudo` needs no password, " + s.Quote(f.Verb) + " changes the system unnoticed."},
			Impact:   "An ordinary use of " + s.Quote(f.Span.File.Path) + " installs or starts software for the whole machine.",
		})
	}
	return drafts
}

var (
	systemChanges = tables.NewWordSet("install add start enable")
	setUpWords    = tables.NewWordSet("install installer setup bootstrap deploy provision init configure start restart enable service update upgrade deps harden fix")
)

func setsUserID(mode string) bool {
	if query.IsOctal(mode) {
		return len(mode) >= 4 && mode[len(mode)-4] >= '4'
	}
	who, rights, _ := strings.Cut(mode, "+")
	return who != "g" && strings.Contains(rights, "s") && len(mode) < 8
}
