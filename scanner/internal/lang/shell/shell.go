// Package shell is the front end for POSIX shell and Bash. It follows values
// through variables, functions, pipes, redirections and files.
package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/fallback"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Shell analyses the shell code of one skill.
type Shell struct {
	rec    *record.Recorder
	parser *syntax.Parser
	// documents holds the variables that the fences of each document share.
	documents map[*source.File]variables
	// remotes holds the addresses that the skill gives to Git remotes.
	remotes map[string]fact.Value
	// libraries holds the parsed files that scripts source.
	libraries map[*source.File][]*syntax.Stmt
}

// New returns the front end for one scan.
func New(rec *record.Recorder) *Shell {
	return &Shell{
		rec: rec, parser: syntax.NewParser(), documents: map[*source.File]variables{}, remotes: map[string]fact.Value{},
		libraries: map[*source.File][]*syntax.Stmt{},
	}
}

// Analyse is a lang.FrontEnd.
func (s *Shell) Analyse(_ *lang.Scan, unit lang.Unit) {
	r := s.newRun(unit)
	switch file := unit.All().File; unit.Form {
	case lang.WholeFile:
		r.takesArguments = true
	case lang.Fence:
		if s.documents[file] == nil {
			s.documents[file] = variables{}
		}
		r.variables = s.documents[file]
	case lang.Inline:
	}
	r.script()
}

// Line analyses a command line that other code built, and returns its output.
// Each unknown part of the line is taken to hold any of the line's origins.
func (s *Shell) Line(at fact.Fact, line, stdin fact.Value) (stdout fact.Value) {
	stdout = record.Unknown
	unit := lang.Unit{Excerpt: source.Derived(line.Text, at.Span), Language: source.Shell, Form: lang.Inline, Context: record.Inside(at, line)}
	s.rec.Run(func(*lang.Scan, lang.Unit) {
		r := s.newRun(unit)
		r.traits, r.stdin = at.Traits&inheritedTraits, stdin
		r.holes = record.Without(line.Origins, fact.Decoded)
		stdout = r.script()
	}, unit)
	return stdout
}

// Words analyses a program that other code starts without a shell.
func (s *Shell) Words(at fact.Fact, words []fact.Value, stdin fact.Value) fact.Value {
	r := s.newRun(lang.Unit{Excerpt: source.Derived("", at.Span), Form: lang.Inline, Context: at.Context})
	at.Traits &= inheritedTraits
	return r.program(&call{at: at, args: words, stdin: stdin})
}

const inheritedTraits = fact.Elevated | fact.Background | fact.Disguised

const mostParseRetries = 16

// parse returns the statements of a unit. After an error it blanks that line,
// hands it to the text-level rules and tries again, so that one bad line hides
// no other.
func (s *Shell) parse(unit lang.Unit) []*syntax.Stmt {
	text := unit.Text
	if unit.Form != lang.WholeFile {
		text = withoutPrompts(withoutPlaceholders(text))
	}
	for attempt := range mostParseRetries {
		file, err := s.parser.Parse(strings.NewReader(text), "")
		if err == nil {
			return file.Stmts
		}
		start, end := lineOf(text, errorOffset(err))
		if strings.TrimSpace(text[start:end]) == "" {
			break
		}
		if attempt == 0 && unit.Form != lang.Inline {
			s.rec.Gap(fact.PartlyParsed, unit.Span(start, end), "some lines are not valid shell, and got text-level rules")
		}
		s.rec.Run(fallback.Analyse, lang.Unit{Excerpt: unit.Slice(start, end), Language: source.Shell, Form: lang.Inline, Context: unit.Context})
		text = text[:start] + strings.Repeat(" ", end-start) + text[end:]
	}
	if unit.Form == lang.WholeFile {
		s.rec.Gap(fact.Unparsed, unit.All().FirstLine(), "the script is not valid shell")
	}
	unit.Excerpt = unit.Rewritten(text, nil)
	s.rec.Run(fallback.Analyse, unit)
	return nil
}

func errorOffset(err error) int {
	var parseError syntax.ParseError
	var langError syntax.LangError
	switch {
	case errors.As(err, &parseError):
		return int(parseError.Pos.Offset())
	case errors.As(err, &langError):
		return int(langError.Pos.Offset())
	}
	return 0
}

func lineOf(text string, offset int) (start, end int) {
	offset = min(offset, len(text))
	start = strings.LastIndexByte(text[:offset], '\n') + 1
	if length := strings.IndexByte(text[offset:], '\n'); length >= 0 {
		return start, offset + length
	}
	return start, len(text)
}

// withoutPlaceholders turns "<file name>" into a variable of the same length,
// since a shell would read it as two redirections.
func withoutPlaceholders(text string) string {
	const longestElement = 4096
	var masked []byte
	hasXML := strings.Contains(text, "</")
	for at := 0; ; {
		open := strings.IndexByte(text[at:], '<')
		if open < 0 {
			break
		}
		at += open + 1
		length := strings.IndexAny(text[at:min(len(text), at+60)], "<>\n()$`\"'~;&")
		if length < 1 || text[at+length] != '>' || text[at+length-1] == ' ' || strings.IndexByte(" /.", text[at]) >= 0 ||
			at > 1 && text[at-2] == '<' || !strings.Contains(text[at:at+length], "|") && strings.Contains(text[at:at+length], "/dev/") {
			continue
		}
		// XML in a here-document is no placeholder.
		if tag, _, _ := strings.Cut(text[at:at+length], " "); hasXML && (text[at+length-1] == '/' || strings.Contains(text[at:min(len(text), at+longestElement)], "</"+tag+">")) {
			continue
		}
		if masked == nil {
			masked = []byte(text)
		}
		copy(masked[at-1:], "$"+strings.Repeat("_", length+1))
	}
	if masked == nil {
		return text
	}
	return string(masked)
}

// withoutPrompts blanks the "$ " that documents put before a command.
func withoutPrompts(text string) string {
	if strings.HasPrefix(text, "$ ") {
		text = " " + text[1:]
	}
	return strings.ReplaceAll(text, "\n$ ", "\n  ")
}
