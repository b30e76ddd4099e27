package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// A library beyond these bounds is still scanned, as a script of its own.
const (
	mostLibraries  = 16
	largestLibrary = 128 << 10
)

// loadLibrary takes the functions and variables of a bundled file that a script
// sources, so that values are followed into its helpers.
func (r *run) loadLibrary(c *call, file *source.File) {
	if file == nil || file.Language != source.Shell || !r.takesArguments || file == c.at.Span.File ||
		len(file.Text) > largestLibrary || len(r.sourced) == mostLibraries || slices.Contains(r.sourced, file) {
		return
	}
	unit := lang.Unit{Excerpt: file.Whole(), Language: source.Shell, Context: r.unit.Context}
	statements, parsed := r.libraries[file]
	if !parsed {
		statements = r.parse(unit)
		r.libraries[file] = statements
	}
	caller := r.unit
	r.unit, r.sourced = unit, append(r.sourced, file)
	r.sourcing++
	r.fuel += fuelPerByte * len(file.Text)
	for _, statement := range statements {
		if defines(statement) {
			r.statement(statement, fact.Value{}, false)
		}
	}
	r.sourcing--
	r.unit = caller
}

// defines reports whether a statement declares a function, sets a variable or
// loads another library. What else a library does is left to its own walk.
func defines(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.FuncDecl, *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		return len(command.Args) == 0 || command.Args[0].Lit() == "source" || command.Args[0].Lit() == "."
	}
	return false
}
