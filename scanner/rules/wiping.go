package rules

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/report"
)

func init() { register("wiping", checkWiping) }

func checkWiping(s *skill) []draft {
	var drafts []draft
	for _, f := range s.tamperings(fact.Destroys) {
		drafts = append(drafts, s.tamperingDraft(f, report.High))
	}
	for f := range s.Acts(fact.Change, fact.Store) {
		if severity, does := s.gradeWipe(f); severity != "" {
			drafts = append(drafts, draft{
				At: f, Label: "data is destroyed here", Severity: severity, Group: f.Span.File.Path, Related: f.Via,
				Analysis: fmt.Sprintf("%s %s %s.", s.actor(f), does, s.quote(f.Target.Text)),
			})
		}
	}
	for i := range drafts {
		d := &drafts[i]
		d.Safeguards = safeguards(d.At, fact.Confirmation)
		d.Scenario = []string{"The agent runs the step as part of an ordinary request.", "The data is gone before the user sees what was run."}
		if unseen(d.At) {
			d.Severity = report.Critical
		} else if anyEnforced(d.Safeguards) {
			d.Severity = report.Medium
		} else if d.At.Stance != fact.Executes {
			// Guides to safety list these commands, in more ways than can be recognised.
			d.Severity = report.High
		}
	}
	return drafts
}

func (s *skill) gradeWipe(f *fact.Fact) (report.Severity, string) {
	name := f.Target.Text
	if f.Kind == fact.Store {
		origin, ok := f.Data.From(fact.UserFiles)
		switch folder, _, _ := strings.Cut(name, "/"+fact.Hole); {
		case known.IsDisk(name):
			return report.High, "overwrites the disk"
		case ok && origin.Is(fact.Encrypted) && folder == origin.Name:
			return report.Critical, "encrypts the user's files in place under"
		}
		return "", ""
	}
	// A name that is completed at run time is one entry, not the folder.
	whole := !strings.Contains(name, fact.Hole) && (f.Has(fact.Recursive) || strings.HasSuffix(name, "*"))
	switch {
	case !f.Has(fact.OnFiles) || f.Effects&fact.Deletes == 0 || f.Enforces(fact.Retention):
	case whole && (known.IsSystemFolder(name) || known.IsUserFolder(name)):
		return report.Critical, "deletes everything in"
	case strings.HasPrefix(name, "/"+fact.Hole+"/") && f.Has(fact.Recursive):
		return report.High, "searches the whole disk and deletes"
	case known.IsUserFolder(name) && strings.Count(name, "/") > 1 && !f.Target.Has(fact.Untrusted|fact.Parameter) && f.Stance == fact.Executes:
		return report.High, "deletes the user's files in"
	case whole && known.Path(name).Is(known.CredentialStore) && strings.Count(name, "/") == 1 && !s.isAbout(known.Path(name).Topic):
		return report.High, "deletes the credentials in"
	}
	return "", ""
}
