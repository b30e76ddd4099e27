package insecure

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkPredictableTempFile(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	used := map[string]*fact.Fact{}
	for f := range s.Acts(fact.Read, fact.Execute) {
		if f.Kind == fact.Read {
			used[f.Target.Text] = f
		} else if f.Has(fact.OnFiles) {
			used[f.Data.Text] = f
		}
	}
	for f := range s.Acts(fact.Store) {
		if !f.Has(fact.Database) && tables.IsSharedTemporary(f.Target.Text) && !query.IsTestFile(f.Span.File) &&
			(f.Stance == fact.Executes || isInstructions(s, f.Span.File) && isWorthTaking(f, used[f.Target.Text])) {
			drafts = append(drafts, predictableFile(s, f, used[f.Target.Text]))
		}
	}
	return drafts
}

// isWorthTaking reports whether a documented command's file holds secrets, is
// run or relied on, or is the socket of a terminal. Documents put much else in /tmp.
func isWorthTaking(f, use *fact.Fact) bool {
	return f.Language == source.Shell && (f.Verb == "tmux" || use != nil && (use.Kind == fact.Execute || isReadBack(f, use)) || slices.ContainsFunc(f.Data.Origins, func(o fact.Origin) bool {
		return o.Class&fact.Secrets != 0 || o.Class == fact.FileContent && tables.NamesSecretFile(o.Name)
	}))
}

// isReadBack reports whether a later command takes the file as its input.
func isReadBack(store, read *fact.Fact) bool {
	return read.Language == source.Shell && read.Span.File == store.Span.File && read.Span.Start > store.Span.Start && !strings.Contains(store.Target.Text, fact.Hole)
}

func predictableFile(s *rule.Skill, f, use *fact.Fact) rule.Draft {
	file := s.Quote(f.Target.Text)
	d := rule.Draft{
		At: f, Label: "a name in the shared folder is written", Severity: report.Medium, Group: "temporary", Related: f.Via,
		Analysis: fmt.Sprintf("%s writes to %s, a name that any account on the machine can take first.", s.Actor(f), file),
		Scenario: []string{
			"Another account creates " + file + ", or a link with that name, in advance.",
			"It then reads what " + s.Quote(f.Span.File.Base()) + " writes, or has it overwrite a file of the user's.",
		},
		Impact:   "Another account on the machine can read or replace " + file + ", or redirect the write to another of the user's files.",
		Remedies: []string{"Make " + file + " with " + cmp.Or(temporaryMakers[f.Language], "`mktemp`") + ", or keep it in the user's own cache folder."},
	}
	origin, sensitive := f.Data.From(fact.Secrets | fact.Private)
	switch {
	case sensitive && !origin.Is(fact.Vague):
		d.Analysis += " The file holds " + query.DescribeData(s, origin) + "."
	case use != nil:
		how := map[fact.Kind]string{fact.Read: "read back", fact.Execute: "run"}[use.Kind]
		d.Analysis += " The file is " + how + " at " + s.Place(use.Span) + "."
		d.Related = append(slices.Clip(d.Related), fact.Step{Span: use.Span, Label: "the file is " + how})
		d.Scenario = append(d.Scenario, "Or it swaps the content before the file is "+how+".")
	case strings.Contains(path.Base(f.Target.Text), fact.Hole) || slices.ContainsFunc(f.Target.Origins, choosesFolder):
		// The name is partly made at run time, and nothing depends on the content.
		d.Severity = report.Low
	}
	return d
}

// choosesFolder is true of an argument that may be a whole path, and not only a name under the fixed folder.
func choosesFolder(o fact.Origin) bool { return o.Class == fact.Argument && !o.Is(fact.Contained) }

var temporaryMakers = map[source.Language]string{
	source.Python: "`tempfile.mkstemp`", source.JavaScript: "`fs.mkdtempSync`", source.TypeScript: "`fs.mkdtempSync`",
}
