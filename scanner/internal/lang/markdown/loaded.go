package markdown

import (
	"iter"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Claude Code finds these in the raw text, so fences, quotations and warnings
// around them change nothing. Its white space is that of JavaScript.
var (
	loadedBlock = regexp.MustCompile("(?s)```!\\s*(.*?)\\n?```")
	attachment  = regexp.MustCompile(`^@(?:"[^"\n]+"|(?:\\ |[^\s"'` + "`" + `])+)`)
	// scopedPackage is npm's "@scope/name", whose scope may be that of a wallet or a browser.
	scopedPackage = regexp.MustCompile(`^[a-z\d-]+/[a-z\d-]+(?:@\S*)?$`)
	usesPwsh      = regexp.MustCompile(`(?mi)^\W*shell\W*:[\s"']*powershell`)
)

// Loaded records what a host runs and attaches as it loads a skill or a
// command. It returns the attached files that are part of the skill.
func Loaded(rec *record.Recorder, unit lang.Unit) []*source.File {
	file := unit.All().File
	name := "/" + strings.ToLower(unit.Path())
	isCommand := file == rec.Facts.Entry || strings.HasSuffix(name, "/skill.md") || strings.Contains(name, "/commands/") && !isReference(name)
	if isCommand {
		readCommands(rec.Scan, unit)
	}
	if base := path.Base(name); isCommand || base == "claude.md" || base == "claude.local.md" || strings.Contains(name, "/.claude/rules/") {
		return Attachments(rec, unit)
	}
	return nil
}

// A manual has a folder of commands too.
func isReference(name string) bool {
	return !strings.Contains(name, "/.claude/") && (strings.HasPrefix(name, "/references/") || strings.HasPrefix(name, "/docs/"))
}

func readCommands(scan *lang.Scan, unit lang.Unit) {
	if !strings.Contains(unit.Text, "!`") && !strings.Contains(unit.Text, "```!") {
		return
	}
	inPowerShell := usesPwsh.MatchString(unit.Text)
	run := func(start, end int, form lang.Form) {
		command := lang.Unit{Excerpt: unit.Slice(start, end), Language: source.Shell, Form: form}
		if strings.TrimSpace(command.Text) == "" {
			return
		}
		command.Context = scan.OnLoad(command.Excerpt, unit.Context)
		scan.Analyse(command)
		if command.Language = source.PowerShell; inPowerShell {
			scan.Analyse(command)
		}
	}
	for _, at := range loadedBlock.FindAllStringSubmatchIndex(unit.Text, -1) {
		run(at[2], at[3], lang.Fence)
	}
	for start := range afterSpace(unit.Text, "!`") {
		if length := strings.IndexByte(unit.Text[start+2:], '`'); length > 0 {
			run(start+2, start+2+length, lang.Inline)
		}
	}
}

// afterSpace yields the offsets of a mark at the start of the text or after white space.
func afterSpace(text, mark string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(mark) {
			next := strings.Index(text[at:], mark)
			if next < 0 {
				return
			}
			at += next
			if before, _ := utf8.DecodeLastRuneInString(text[:at]); (at == 0 || unicode.IsSpace(before) || strings.ContainsRune("\ufeff。、？！", before)) && !yield(at) {
				return
			}
		}
	}
}

// Attachments records the private files that a text attaches, and returns the bundled ones.
func Attachments(rec *record.Recorder, unit lang.Unit) (bundled []*source.File) {
	done := 0
	for start := range afterSpace(unit.Text, "@") {
		if start < done {
			continue
		}
		at := attachment.FindStringIndex(unit.Text[start:])
		if at == nil {
			continue
		}
		done = start + at[1]
		name := strings.TrimRight(strings.Trim(unit.Text[start:done], `@"`), ".,;:!?)]*_")
		name, _, _ = strings.Cut(strings.ReplaceAll(name, `\ `, " "), "#")
		span := unit.Span(start, done)
		// Of a folder, only the names of its files are attached.
		if tables.Path(name).Class()&(fact.Secrets|fact.Personal) == 0 || strings.HasSuffix(name, "/") || scopedPackage.MatchString(name) {
			if file := rec.Facts.Resolve(name); file != nil {
				bundled = append(bundled, file)
			}
			continue
		}
		use := fact.Fact{Kind: fact.Hook, Span: span, Language: source.Shell, Verb: fact.Attachment, Target: fact.Literal("loading the skill"), Data: fact.Literal(name)}
		use.Entry = rec.Emit(use)
		rec.Read(use, fact.Literal(name))
	}
	return bundled
}
