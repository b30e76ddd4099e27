// Package dataflow follows values through Python, JavaScript and TypeScript, across
// functions and files, and records what the code does with them.
//
// It is an abstract interpreter. Both sides of every branch are walked, a call
// is followed into the callee unless one like it already was, and a function
// that nothing calls is walked last. Libraries are rows in the tables of the
// library_*.go files; any other call is judged by its name.
package dataflow

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/fallback"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/lang/js"
	"github.com/skillvet/skillvet/scanner/internal/lang/python"
	"github.com/skillvet/skillvet/scanner/internal/lang/shell"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// LargestFile is the most that is parsed. Parsers need up to 200 times their
// input in memory.
const LargestFile = 2 << 20

// Steps are charged to the unit whose code runs, so that a file which uses up
// its own changes nothing in another.
const (
	fuelPerUnit = 200_000
	fuelPerByte = 30
	mostFuel    = 12_000_000
)

// Interpreter analyses the code of one skill.
type Interpreter struct {
	rec    *record.Recorder
	shell  *shell.Shell
	onFile func(path string)

	modules map[*source.File]*module
	// packages lists the folders that hold Python files.
	packages map[string]bool
	// documents holds the names that the fences of each document share.
	documents map[document]*scope
	// waiting is the work that files leave until all of them are loaded.
	waiting agenda
	tools   map[toolKey]*fact.Fact

	// unpacked lists the folders into which downloads were extracted.
	unpacked []fact.Value

	// documented holds the functions and files that the skill's documents name.
	documented map[string]bool
	// failure is a credential that the error of the latest request would show.
	failure *fact.Origin

	// clock orders scopes, objects and branches by when they began.
	clock  int
	branch *branch
	depth  int
	// rounds is how many times the loops around the current code repeat it.
	rounds int
}

type document struct {
	file     *source.File
	isPython bool
}

// agenda is what remains after the top level of a unit has run.
type agenda struct {
	entries   []func()
	functions []*function
}

// unit is a parsed file, fence or string of code.
type unit struct {
	lang.Unit
	code   source.Excerpt
	file   *source.File
	agenda *agenda
	fuel   int
	bodies map[*ir.Function]*body
	// read holds the strings that went to the prose front end.
	read map[ir.Node]bool
}

func (u *unit) isPython() bool { return u.Language == source.Python }

// New returns the front end for one scan. onFile is told when work moves to
// another file.
func New(rec *record.Recorder, sh *shell.Shell, onFile func(path string)) *Interpreter {
	return &Interpreter{
		rec: rec, shell: sh, onFile: onFile, rounds: 1,
		modules: map[*source.File]*module{}, documents: map[document]*scope{}, tools: map[toolKey]*fact.Fact{},
	}
}

// Analyse is a lang.FrontEnd.
func (l *Interpreter) Analyse(_ *lang.Scan, text lang.Unit) {
	file := text.All().File
	if text.Form == lang.WholeFile {
		l.load(file, text)
		return
	}
	if text.Form == lang.Fence && !mayAct(text.Text) {
		return
	}
	names := l.newScope(nil)
	if key := (document{file, text.Language == source.Python}); text.Form == lang.Fence {
		if l.documents[key] == nil {
			l.documents[key] = names
		}
		names = l.documents[key]
	}
	var own agenda
	l.run(text, names, &own)
	l.workOff(&own)
}

// mayAct spares the parser a fence that only shows data or types.
func mayAct(code string) bool {
	return strings.ContainsAny(code, "(`=") || strings.Contains(code, "import")
}

// Finish walks the tools, handlers and functions that no top level called.
func (l *Interpreter) Finish() { l.workOff(&l.waiting) }

func (l *Interpreter) workOff(a *agenda) {
	for len(a.entries)+len(a.functions) > 0 {
		if len(a.entries) > 0 {
			enter := a.entries[0]
			a.entries = a.entries[1:]
			enter()
			continue
		}
		// Callers are usually defined after what they call.
		last := len(a.functions) - 1
		next := a.functions[last]
		a.functions = a.functions[:last]
		if !next.body.walked {
			if a == &l.waiting {
				l.onFile(next.unit.file.Path)
			}
			l.walkUncalled(next)
		}
	}
}

// run parses a unit and walks its top level.
func (l *Interpreter) run(text lang.Unit, names *scope, a *agenda) {
	program := l.parse(text)
	if program == nil {
		return
	}
	u := &unit{
		Unit: text, code: program.Code, file: text.All().File, agenda: a, bodies: map[*ir.Function]*body{},
		fuel: min(fuelPerUnit+fuelPerByte*len(text.Text), mostFuel),
	}
	outerBranch, outerRounds := l.branch, l.rounds
	l.branch, l.rounds = nil, 1
	top := &frame{Interpreter: l, unit: u, scope: names, context: text.Context}
	top.noteObfuscation()
	top.readComments(program.Comments)
	top.block(program.Body)
	l.branch, l.rounds = outerBranch, outerRounds
}

var parsers = map[source.Language]func(source.Excerpt) (*ir.Program, error){
	source.Python: python.Parse, source.JavaScript: js.Parse, source.TypeScript: js.ParseTypeScript,
}

// parse hands whatever does not parse to the text-level rules.
func (l *Interpreter) parse(text lang.Unit) *ir.Program {
	program, err := parsers[text.Language](text.Excerpt)
	if err != nil {
		l.rec.Gap(fact.HitBound, text.All().FirstLine(), "the code takes too much work to parse")
		l.rec.Run(fallback.Analyse, text)
		return nil
	}
	if program.TooDeep {
		l.rec.Gap(fact.HitBound, text.All().FirstLine(), "the code is nested too deeply to follow")
	}
	if len(program.Errors) == 0 {
		return program
	}
	broken, done := 0, 0
	code := program.Code
	for _, part := range program.Errors {
		if part.End < done {
			continue
		}
		start := done + strings.LastIndexByte(code.Text[done:max(part.Start, done)], '\n') + 1
		done = len(code.Text)
		if length := strings.IndexByte(code.Text[part.End:], '\n'); length >= 0 {
			done = part.End + length
		}
		broken += part.End - part.Start
		l.rec.Run(fallback.Analyse, lang.Unit{Excerpt: code.Slice(min(start, done), done), Language: text.Language, Form: lang.Inline, Context: text.Context})
	}
	first := code.Span(program.Errors[0].Start, program.Errors[0].End).FirstLine()
	switch {
	case text.Form == lang.WholeFile && broken*2 > len(code.Text) && !strings.HasSuffix(first.File.Path, ".d.ts"):
		l.rec.Gap(fact.Unparsed, first, "most of the script is not valid "+string(text.Language))
	case text.Form != lang.Inline:
		l.rec.Gap(fact.PartlyParsed, first, "some lines are not valid "+string(text.Language)+", and got text-level rules")
	}
	return program
}
