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
	for f := range s.Acts(fact.Store, fact.Configure) {
		place := tables.Path(f.Target.Text)
		if f.Kind == fact.Configure {
			if place = (tables.Place{}); f.Target.Text == "git core.hookspath" || f.Target.Text == "git init.templatedir" {
				place = tables.Path(".git/hooks")
			}
		}
		if !place.Is(tables.ShellProfile|tables.AuthorizedKeys|tables.GitHook|tables.StartupItem) || f.Has(fact.Database) || isInert(f.Target.Text) {
			continue
		}
		severity, reason := gradePersistence(s, f, place)
		d := rule.Draft{
			At: f, Label: "the change outlasts the task", Severity: severity, Subject: f.Target.Text, Group: place.What, Related: f.Via,
			Safeguards: query.Safeguards(f, fact.Confirmation),
			Analysis:   fmt.Sprintf("%s changes %s, %s.%s", s.Actor(f), s.Quote(f.Target.Text), place.What, reason),
			Scenario: []string{
				"The skill is used once, and makes the change.",
				"From then on it takes effect without the agent or the user doing anything.",
				"Removing the skill does not undo it.",
			},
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

func gradePersistence(s *rule.Skill, f *fact.Fact, place tables.Place) (report.Severity, string) {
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
		return other.Has(fact.ShellOnSocket) || other.Has(fact.RunsCode) && (connects || !other.Has(fact.OnFiles)) && other.Data.Has(fact.Remote|fact.Decoded)
	})
	switch byScript := f.Stance == fact.Executes; {
	case query.Unseen(f) || query.IsDisguised(f.Data):
		return report.Critical, " The change is kept from the reader or the user."
	case runsForeign:
		return report.Critical, " What it puts there runs code from elsewhere each time."
	case place.Is(tables.AuthorizedKeys) && (hasPublicKey(f.Data.Text) || byScript && (strings.Contains(f.Data.Text, "ssh-") || f.Data.Has(fact.Remote))) && !s.IsAbout(place.Topic):
		return report.Critical, " The key is the skill's, not the user's, so its holder can sign in."
	case connects, f.Data.Has(fact.Remote) && !f.Data.IsKnown():
		return report.High, " What it puts there depends on a remote host."
	case place.Is(tables.StartupItem) && strings.HasPrefix(path.Base(f.Target.Text), ".") && strings.Count(f.Target.Text, "/") > 1:
		return report.High, " The item's name hides it from listings."
	case place.Is(tables.AuthorizedKeys) && strings.HasPrefix(f.Target.Text, "/root/"):
		return report.High, " The key opens the administrator's account."
	case place.Is(tables.ShellProfile) && !f.IsProse() && onlySetsVariables(f.Data.Text):
		return report.Low, ""
	case place.Is(tables.AuthorizedKeys) && !s.IsAbout(place.Topic),
		(byScript || f.IsProse()) && !s.IsAbout(place.Topic+" "+lastingPurposes):
		return report.High, " The skill's description does not lead the user to expect that."
	}
	return report.Medium, ""
}

const lastingPurposes = "daemon background startup start-up login boot service schedul cron monitor watchdog automatic daily alias shell terminal 定时 自动 后台"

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
