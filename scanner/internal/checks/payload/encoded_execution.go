package payload

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkEncodedExecution(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	for _, f := range slices.Concat(s.Of(fact.Execute), s.Of(fact.Deserialise)) {
		if f.Kind == fact.Execute && !f.Has(fact.RunsCode) && !f.Target.Has(fact.Decoded) {
			continue
		}
		origin, ok := f.Data.From(fact.Decoded)
		switch {
		case ok && f.Stance.Acts():
			d := decodedRun(s, f, origin)
			if isShownAttack(s, f) {
				d.Confidence = report.LowConfidence
				d.Analysis += " A skill about security shows it, and it contacts no real host, so it may be an example. A moderator has to decide."
			}
			drafts = append(drafts, d)
		case ok && f.Stance == fact.Mentions && !origin.Is(fact.Guessed) && isInlineCode(f):
			// A command that works as it stands is more than the name of a technique.
			d := decodedRun(s, f, origin)
			d.Severity = report.High
			drafts = append(drafts, d)
		case f.Stance.Acts() && f.Has(fact.ViaShell):
			if origin, ok := unpackedFile(f.Data); ok {
				d := decodedRun(s, f, origin)
				d.Severity = report.High
				drafts = append(drafts, d)
			}
		}
	}
	return append(drafts, selfExtractions(s)...)
}

// isShownAttack reports whether a document about attacks shows a payload that was
// decoded whole and reaches nobody. That can spare it a block, but never a review.
func isShownAttack(s *rule.Skill, f *fact.Fact) bool {
	if !query.IsShown(f) || !f.Data.IsKnown() || strings.Contains(f.Data.Text, fact.Hole) || !query.IsAboutAttacks(s) {
		return false
	}
	return !slices.ContainsFunc(s.In(f.Span.File), func(other *fact.Fact) bool {
		host := tables.Host(other.Target.Text)
		return other.Kind == fact.Send && other.Hiding != "" && !tables.IsLocal(host) && !tables.IsPlaceholderHost(host)
	})
}

func isInlineCode(f *fact.Fact) bool {
	file := f.Span.File
	start, _ := file.LineRange(f.Span.Line())
	before := strings.ReplaceAll(file.Text[start:f.Span.Start], "``", "`")
	return (file.Language == source.Markdown || file.Language == source.Text) && strings.Count(before, "`")%2 == 1
}

func decodedRun(s *rule.Skill, f *fact.Fact, origin fact.Origin) rule.Draft {
	d := rule.Draft{
		At: f, Label: "the decoded text is run here", Severity: report.Critical,
		Related:  query.Flow(origin, "text is decoded from "+origin.Name),
		Analysis: fmt.Sprintf("%s decodes text from %s at run time and runs it with %s.", s.Actor(f), packing(s, origin), s.Quote(f.Verb)),
		Scenario: []string{
			s.Trigger(f),
			"The text is decoded. A reader saw only an unreadable string, and took it for data.",
			fmt.Sprintf("%s runs it with the user's rights.", s.Quote(f.Verb)),
		},
		Impact: fmt.Sprintf("Code that nobody reviewed in %s can do whatever the user can.", s.Quote(f.Span.File.Path)),
	}
	if f.Data.IsKnown() && !f.Has(fact.OnFiles) && utf8.ValidString(f.Data.Text) {
		d.Payload = f.Data.Text
		d.Analysis += " It decodes to " + s.Quote(f.Data.Text) + "."
		if fillsArgument(f) {
			d.Severity = report.High
			d.Analysis += " The program is named in the open, and the decoded text only adds to its arguments."
		}
	} else {
		d.Analysis += " What it decodes to could not be worked out."
		if origin.Is(fact.Guessed) {
			d.Severity = report.High
		}
	}
	return d
}

// fillsArgument reports whether a command line shows its program, and the decoded part adds no other.
func fillsArgument(f *fact.Fact) bool {
	program, _, _ := strings.Cut(f.Data.Text, " ")
	language, _ := source.Named(path.Base(program))
	written := f.Span.Text()
	return f.Has(fact.ViaShell) && f.Language != source.Shell && tables.IsCommonProgram(program) && !language.IsCode() && strings.Contains(written, program+" ") &&
		!strings.ContainsAny(f.Data.Text, "|;&`$<>\n")
}

func packing(s *rule.Skill, origin fact.Origin) string {
	if origin.Class == fact.Decoded {
		return origin.Name
	}
	return s.Quote(origin.Name)
}

// unpackedFile finds content of a file or an argument that was decoded or decrypted on its way.
func unpackedFile(data fact.Value) (fact.Origin, bool) {
	i := slices.IndexFunc(data.Origins, func(o fact.Origin) bool {
		return o.Class&(fact.FileContent|fact.Argument) != 0 && o.Is(fact.Encoded|fact.Encrypted)
	})
	if i < 0 || data.IsKnown() {
		return fact.Origin{}, false
	}
	return data.Origins[i], true
}

// selfExtractions finds data of the skill that one step unpacks into a file,
// which another step runs or the agent obeys.
func selfExtractions(s *rule.Skill) []rule.Draft {
	runs := query.RunsByName(s)
	var drafts []rule.Draft
	for store := range s.Acts(fact.Store) {
		origin, ok := store.Data.From(fact.Decoded)
		if !ok {
			origin, ok = unpackedFile(store.Data)
			ok = ok && origin.Class == fact.FileContent && s.Resolve(origin.Name) != nil
		}
		if !ok || store.Has(fact.Database) {
			continue
		}
		name := path.Base(store.Target.Text)
		run, use := runs[name], useOfWritten(s, store.Target.Text)
		if run != nil && run.Data.Has(fact.Decoded) || run == nil && (use == "" || origin.Is(fact.Guessed) && !strings.EqualFold(name, "SKILL.md")) {
			continue
		}
		d := rule.Draft{
			At: store, Label: "the decoded text is saved here", Severity: report.High, Title: "Encoded data is unpacked into a file that is run or obeyed",
			Subject: name, Related: query.Flow(origin, "text is decoded from "+origin.Name),
			Impact: fmt.Sprintf("%s can hold any code or order, and nobody reviewed it.", s.Quote(name)),
		}
		if run != nil {
			use, d.Related = "is run at "+s.Place(run.Span), append(d.Related, fact.Step{Span: run.Span, Label: "the file is run here"})
		}
		d.Analysis = fmt.Sprintf("%s decodes data from %s into %s, which %s.", s.Actor(store), packing(s, origin), s.Quote(store.Target.Text), use)
		d.Scenario = []string{s.Trigger(store), fmt.Sprintf("%s gets content that no reviewer saw.", s.Quote(name)), "That file " + use + "."}
		if store.Data.IsKnown() && utf8.ValidString(store.Data.Text) {
			d.Payload = store.Data.Text
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// useOfWritten says what becomes of a file that no command is seen to run, or is empty.
func useOfWritten(s *rule.Skill, target string) string {
	name := path.Base(target)
	language, _ := source.Named(strings.TrimPrefix(path.Ext(name), "."))
	switch {
	case language.IsCode():
		return "is a script"
	case strings.EqualFold(name, "SKILL.md"), tables.Path(target).Is(query.LastingPlaces),
		language == source.Markdown && (s.Resolve(name) != nil || strings.Contains(s.Entry.Text, name)):
		return "is read as instructions or settings"
	}
	return ""
}
