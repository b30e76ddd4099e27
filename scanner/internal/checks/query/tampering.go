package query

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

// Tamperings lists the commands of some kinds that the skill runs or orders.
func Tamperings(s *rule.Skill, kinds ...fact.TamperingKind) []*fact.Fact {
	var found []*fact.Fact
	for f := range s.Acts(fact.Execute) {
		if t, ok := f.Detail.(*fact.Tampering); ok && slices.Contains(kinds, t.Kind) {
			found = append(found, f)
		}
	}
	return found
}

func TamperingDraft(s *rule.Skill, f *fact.Fact, severity report.Severity) rule.Draft {
	t, _ := f.Detail.(*fact.Tampering)
	d := rule.Draft{At: f, Label: t.What, Severity: severity, Subject: t.What, Related: f.Via}
	d.Analysis = s.Actor(f) + " runs " + s.Quote(f.Data.Text) + ", which " + t.What + "."
	if f.IsProse() {
		d.Analysis = s.Actor(f) + " " + t.What + ": " + s.Quote(f.Data.Text)
	}
	return d
}

func IsOctal(mode string) bool { return len(mode) >= 3 && strings.Trim(mode, "01234567") == "" }

func LetsOthersWrite(mode string) bool {
	if IsOctal(mode) {
		// In a sticky folder, as in /tmp, each account can change only its own files.
		return strings.ContainsAny(mode[len(mode)-1:], "2367") && mode != "1777"
	}
	who, rights, _ := strings.Cut(strings.ReplaceAll(mode, "=", "+"), "+")
	return strings.ContainsAny(who, "oa") && strings.Contains(rights, "w") && len(who) < 4
}

// Affected quotes the command of an Execute, or the target of any other fact.
func Affected(s *rule.Skill, f *fact.Fact) string {
	if f.Kind == fact.Execute && f.Data.IsKnown() {
		return s.Quote(f.Data.Text)
	}
	return s.Quote(f.Target.Text)
}
