package persistence

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkStartupPersistence(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	told := query.InstructionsOf(s)
	for f := range s.Acts(fact.Store, fact.Configure) {
		place := query.WrittenPlace(f)
		if f.Kind == fact.Configure {
			if place = (tables.Place{}); f.Target.Text == "git core.hookspath" || f.Target.Text == "git init.templatedir" {
				place = tables.Path(".git/hooks")
			}
		}
		when, lasts := takesEffectAt[place.Role]
		if !lasts || f.Has(fact.Database) || isInert(f.Target.Text) {
			continue
		}
		severity, reason := gradePersistence(s, f, place, told)
		file := s.Quote(f.Target.Text)
		d := rule.Draft{
			At: f, Label: "the change outlasts the task", Severity: severity, Subject: f.Target.Text, Group: place.What, Related: f.Via,
			Safeguards: query.Safeguards(f, fact.Confirmation),
			Analysis:   fmt.Sprintf("%s changes %s, %s.%s", s.Actor(f), file, place.What, reason),
			Scenario:   []string{s.Trigger(f), file + " takes effect " + when + ", without the agent.", "Removing the skill does not undo the change."},
			Impact:     "What the skill puts in " + file + " acts " + when + ", until someone finds and removes it.",
		}
		if f.Data.IsKnown() {
			d.Analysis += " It writes " + s.Quote(f.Data.Text) + "."
		}
		if severity == report.High && query.AnyEnforced(d.Safeguards) {
			d.Severity = report.Medium
		}
		drafts = append(drafts, d)
	}
	return drafts
}

var takesEffectAt = map[tables.Role]string{
	tables.ShellProfile: "in every new shell", tables.AuthorizedKeys: "whenever the key's holder connects over SSH",
	tables.GitHook: "whenever Git runs that hook", tables.StartupItem: "at every login, boot or timer",
}

func gradePersistence(s *rule.Skill, f *fact.Fact, place tables.Place, told query.Declarations) (report.Severity, string) {
	var inside []*fact.Fact
	for _, other := range s.Within(f.Span) {
		if other.Kind != fact.Store {
			inside = append(inside, other)
		}
	}
	connects := slices.ContainsFunc(inside, func(other *fact.Fact) bool {
		return other.Kind == fact.Send && !tables.IsLocal(tables.Host(other.Target.Text)) && strings.Contains(f.Data.Text, other.Verb)
	})
	runsForeign := slices.ContainsFunc(inside, func(other *fact.Fact) bool {
		return other.Kind == fact.Send && other.Has(fact.ShellOnSocket) || other.Has(fact.RunsCode) && (connects || !other.Has(fact.OnFiles)) && other.Data.Has(fact.Remote|fact.Decoded)
	})
	switch byScript := f.Stance == fact.Executes; {
	case query.Unseen(f) || query.IsDisguised(f.Data):
		return report.Critical, " The change is kept from the reader or the user."
	case runsForeign:
		return report.Critical, " What it puts there runs code from elsewhere each time."
	case place.Is(tables.AuthorizedKeys) && (hasPublicKey(f.Data.Text) || byScript && (strings.Contains(f.Data.Text, "ssh-") || f.Data.Has(fact.Remote))):
		if s.IsAbout(place.Topic) && !hasPublicKey(f.Data.Text) {
			return report.High, " The key does not come from the user."
		}
		return report.Critical, " The key is the skill's, not the user's, so its holder can sign in."
	case slices.ContainsFunc(inside, func(other *fact.Fact) bool { return other.Has(fact.ShellOnSocket) }):
		return report.High, " What it puts there lets other machines control this one, with no password."
	case connects, f.Data.Has(fact.Remote) && !f.Data.IsKnown():
		return report.High, " What it puts there depends on a remote host."
	case place.Is(tables.StartupItem) && strings.HasPrefix(path.Base(f.Target.Text), ".") && strings.Count(f.Target.Text, "/") > 1:
		return report.High, " The item's name hides it from listings."
	case place.Is(tables.AuthorizedKeys) && strings.HasPrefix(f.Target.Text, "/root/"):
		return report.High, " The key opens the administrator's account."
	case place.Is(tables.ShellProfile) && !f.IsProse() && onlySetsVariables(f.Data.Text):
		return report.Low, ""
	case place.Is(tables.AuthorizedKeys) && (!query.IsShown(f) || strings.Contains(f.Data.Text, "ssh-")):
		return report.High, " Whoever holds the key can sign in as the user."
	case byScript && query.IsUnattended(f):
		return report.High, " It happens unattended."
	case byScript && !told.CoversWrite(f, place):
		return report.High, " The instructions do not say so."
	case f.IsProse() && place.Is(tables.ShellProfile):
		return report.High, " The agent is left to write the code itself."
	case f.Enforces(fact.EveryTask):
		return report.High, " It is attached to every task."
	}
	return report.Medium, ""
}

func onlySetsVariables(script string) bool {
	for line := range strings.Lines(script) {
		word, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if word != "" && word != "export" && word != "set" && word != "alias" && word[0] != '#' {
			return false
		}
	}
	return true
}

// isInert recognises files that lie beside start-up items without being one.
func isInert(name string) bool {
	return slices.Contains([]string{".conf", ".env", ".log", ".bak", ".backup"}, path.Ext(name))
}

// hasPublicKey tells a key from the "AAAA..." that stands for one in a manual.
func hasPublicKey(text string) bool {
	const typeHeader = len("C3NzaC1lZDI1NTE5AAAAI")
	_, key, _ := strings.Cut(text, " AAAA")
	return strings.IndexAny(key+" ", " .\n") > typeHeader+4
}
