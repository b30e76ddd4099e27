package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

const (
	deepestCall    = 40
	mostPlainCalls = 16
	mostLoopItems  = 24
	fuelPerByte    = 4
	fuelPerUnit    = 20_000
	bytesPerStep   = 256
	longestArray   = 4096
)

// variables hold one value each, or several for an array.
type variables map[string][]fact.Value

type function struct {
	declaration *syntax.FuncDecl
	// unit is where it is declared, which may be a file that was sourced.
	unit    lang.Unit
	calls   map[uint64]fact.Value
	running bool
}

// run is one walk over a unit of shell code.
type run struct {
	*Shell
	unit    lang.Unit
	context fact.Context
	traits  fact.Trait
	stdin   fact.Value
	// holes are the origins of the unknown parts of the unit's own text.
	holes []fact.Origin
	// unpacked is the download whose members, names unknown, now lie about.
	unpacked []fact.Origin

	// sourced holds the bundled files that were loaded, and sourcing counts those being loaded.
	sourced  []*source.File
	sourcing int
	// folder is where the last cd led.
	folder fact.Value

	variables      variables
	functions      map[string]*function
	declared       []*function
	arguments      []fact.Value
	takesArguments bool
	inFunction     bool
	// failureStops is true under `set -e`, and in a test that guards other code.
	failureStops bool
	// branches counts the conditions around the current statement.
	branches int
	// captured counts the substitutions, pipes and redirections that take its output.
	captured int
	fuel     int
}

func (s *Shell) newRun(unit lang.Unit) *run {
	return &run{Shell: s, unit: unit, context: unit.Context, variables: variables{}, fuel: fuelPerUnit + fuelPerByte*len(unit.Text)}
}

func (r *run) script() fact.Value {
	var stdout fact.Value
	for _, statement := range r.parse(r.unit) {
		printed := r.statement(statement, r.stdin, false)
		if _, simple := statement.Cmd.(*syntax.CallExpr); simple && r.unit.Form != lang.Inline {
			at := r.at(statement)
			at.Verb, _, _ = strings.Cut(r.text(statement), " ")
			r.rec.Log(at, printed)
		}
		stdout = either(stdout, printed)
	}
	for i := 0; i < len(r.declared); i++ {
		if f := r.declared[i]; len(f.calls) == 0 {
			// Nothing shows whether a caller would print what it writes.
			r.context, r.captured = r.unit.Context, 1
			if name := f.declaration.Name.Value; r.takesArguments && strings.Count(r.unit.Text, name) == 1 && !strings.Contains(r.unit.Text, "_$") {
				// Only a caller that asks for it by name runs it.
				r.context.Command = fact.Command{Name: name, Span: r.span(f.declaration).FirstLine(), IsFunction: true}
			}
			r.invoke(f, nil, fact.Value{})
		}
	}
	if r.fuel < 0 {
		r.rec.Gap(fact.HitBound, r.unit.All().FirstLine(), "the shell code takes too many steps to follow")
	}
	return stdout
}

func (r *run) span(node syntax.Node) source.Span {
	return r.unit.Span(int(node.Pos().Offset()), int(node.End().Offset()))
}

func (r *run) text(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(r.unit.Text))
	return r.unit.Text[min(int(node.Pos().Offset()), end):end]
}

func (r *run) at(node syntax.Node) fact.Fact {
	return fact.Fact{Span: r.span(node), Context: r.context, Language: source.Shell, Traits: r.traits}
}

func (r *run) statements(list []*syntax.Stmt, stdin fact.Value) fact.Value {
	outputs := make([]fact.Value, 0, len(list))
	for _, statement := range list {
		if out := r.statement(statement, stdin, false); out.Text != "" {
			outputs = append(outputs, out)
		}
	}
	return record.Concat("\n", outputs...)
}

// statement runs one statement and returns what it prints.
func (r *run) statement(statement *syntax.Stmt, stdin fact.Value, piped bool) fact.Value {
	if r.fuel--; r.fuel < 0 {
		return record.Unknown
	}
	if statement.Background {
		defer func(traits fact.Trait) { r.traits = traits }(r.traits)
		r.traits |= fact.Background
	}
	streams := r.openStreams(statement, stdin)
	if len(streams.outputs) > 0 {
		defer r.capture()()
	}
	var stdout fact.Value
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		stdout = r.simple(command, &streams)
		r.noteEcho(command, streams.program, stdout)
	case *syntax.BinaryCmd:
		stdout = r.binary(command, streams.stdin, piped)
	case *syntax.Block:
		stdout = r.statements(command.Stmts, streams.stdin)
	case *syntax.Subshell:
		stdout = r.statements(command.Stmts, streams.stdin)
	case *syntax.IfClause:
		stdout = r.conditional(command, streams.stdin)
	case *syntax.CaseClause:
		stdout = r.cases(command, streams.stdin)
	case *syntax.WhileClause:
		stdout = r.while(command, streams.stdin)
	case *syntax.ForClause:
		stdout = r.loop(command, streams.stdin)
	case *syntax.DeclClause:
		for _, assignment := range command.Args {
			r.assign(assignment, command.Variant.Value == "export")
			r.noteKeptSetting(assignment)
		}
	case *syntax.ArithmCmd:
		r.noteArithmetic(command)
		r.substitutionsIn(command)
	case *syntax.FuncDecl:
		r.declare(command)
	case nil:
		stdout = streams.stdin
	default:
		r.substitutionsIn(command)
	}
	return r.closeStreams(statement, &streams, stdout)
}

// substitutionsIn runs the commands inside a node that does nothing else.
func (r *run) substitutionsIn(node syntax.Node) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, ok := inner.(*syntax.Stmt)
		if ok {
			r.statement(statement, fact.Value{}, false)
		}
		return !ok
	})
}

func (r *run) binary(command *syntax.BinaryCmd, stdin fact.Value, piped bool) fact.Value {
	if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
		if !piped {
			r.joinedToSocket(command)
		}
		release := r.capture()
		upstream := r.statement(command.X, stdin, true)
		release()
		if upstream.Text == "" {
			upstream.Text = fact.Hole
		}
		if !upstream.IsKnown() && len(upstream.Origins) == 0 && readsCode(command.Y) {
			upstream = r.filteredConstant(command.X, upstream)
		}
		return r.statement(command.Y, upstream, true)
	}
	first := r.tested(command.X, stdin, command.Op == syntax.AndStmt || exits([]*syntax.Stmt{command.Y}))
	guards := r.guardsOf(command.X)
	second := r.branch(guards, []*syntax.Stmt{command.Y}, stdin)
	if exits([]*syntax.Stmt{command.Y}) {
		r.context = r.context.Guarded(guards...)
	}
	if first.Text == "" {
		return second
	}
	if second.Text == "" {
		return first
	}
	// `$(command || echo default)` is one of the two, not both.
	if command.Op == syntax.OrStmt {
		first.Origins = record.Union(first.Origins, second.Origins)
		return first
	}
	return record.Concat("\n", first, second)
}

func (r *run) branch(guards []fact.Guard, body []*syntax.Stmt, stdin fact.Value) fact.Value {
	outer := r.context
	r.context = outer.Guarded(guards...)
	r.branches++
	stdout := r.statements(body, stdin)
	r.branches--
	r.context = outer
	return stdout
}

func (r *run) conditional(clause *syntax.IfClause, stdin fact.Value) fact.Value {
	var stdout fact.Value
	var lasting []fact.Guard
	for ; clause != nil; clause = clause.Else {
		var guards []fact.Guard
		for _, test := range clause.Cond {
			r.tested(test, stdin, !test.Negated || exits(clause.Then))
			guards = append(guards, r.guardsOf(test)...)
		}
		stdout = either(stdout, r.branch(guards, clause.Then, stdin))
		// `if [ -z "$FORCE" ]; then ask or leave; fi` guards what follows too.
		asks := len(guards) > 0 && guards[0].Kind == fact.CallerFlag && exitsAnywhere(clause)
		if asks || exits(clause.Then) || clause.Else != nil && exits(clause.Else.Then) {
			lasting = append(lasting, guards...)
		}
	}
	r.context = r.context.Guarded(lasting...)
	return stdout
}

func (r *run) cases(clause *syntax.CaseClause, stdin fact.Value) fact.Value {
	var stdout fact.Value
	subject, outer := r.word(clause.Word), r.context.Command
	guards := r.guardsOf(clause.Word)
	lasting := false
	for _, item := range clause.Items {
		r.context.Command = r.subcommandOf(subject, item)
		stdout = either(stdout, r.branch(guards, item.Stmts, stdin))
		r.context.Command = outer
		lasting = lasting || exits(item.Stmts)
	}
	if lasting {
		r.context = r.context.Guarded(guards...)
	}
	return stdout
}

// either merges the values of two branches, keeping the more telling text.
func either(a, b fact.Value) fact.Value {
	if a.Text == "" || record.Interest(b.Text) > record.Interest(a.Text) {
		a.Text = b.Text
	}
	a.Origins = record.Union(a.Origins, b.Origins)
	return a
}

func (r *run) while(clause *syntax.WhileClause, stdin fact.Value) fact.Value {
	before := len(r.rec.Facts.All())
	r.statements(clause.Cond, stdin)
	stdout := r.branch(nil, clause.Do, stdin)
	if len(clause.Cond) == 1 && !clause.Until {
		test := strings.Trim(r.text(clause.Cond[0]), "; ")
		if (test == "true" || test == ":") && !exitsAnywhere(clause) {
			at := r.at(clause)
			at.Verb = "while " + test
			r.rec.Forever(at, r.rec.Facts.All()[before:])
		}
	}
	return stdout
}

func (r *run) loop(clause *syntax.ForClause, stdin fact.Value) fact.Value {
	iteration, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		return r.branch(nil, clause.Do, stdin)
	}
	items := r.words(iteration.Items)
	if !iteration.InPos.IsValid() {
		items = r.allArguments(clause)
	}
	var stdout fact.Value
	kept := record.MostTelling(items, mostLoopItems)
	if len(kept) < len(items) {
		// Any bundled file among the rest may be the one that is run.
		kept = slices.Concat(kept, slices.DeleteFunc(slices.Clone(items), func(item fact.Value) bool { return r.rec.Facts.Resolve(item.Text) == nil }))
	}
	for _, item := range kept {
		r.variables[iteration.Name.Value] = []fact.Value{item}
		stdout = either(stdout, r.branch(nil, clause.Do, stdin))
	}
	return stdout
}

func (r *run) declare(declaration *syntax.FuncDecl) {
	if declaration.Name == nil {
		r.statement(declaration.Body, fact.Value{}, false)
		return
	}
	name := declaration.Name.Value
	if earlier := r.functions[name]; earlier != nil && earlier.declaration == declaration {
		return
	}
	if r.functions == nil {
		r.functions = map[string]*function{}
	}
	r.functions[name] = &function{declaration: declaration, unit: r.unit, calls: map[uint64]fact.Value{}}
	if r.sourcing > 0 {
		// The file's own walk covers the functions that nothing calls.
		return
	}
	r.declared = append(r.declared, r.functions[name])
	at := r.at(declaration)
	at.Verb = name
	if body := strings.Join(strings.Fields(r.text(declaration.Body)), ""); strings.Contains(body, name+"|"+name+"&") {
		at.Detail = &fact.Tampering{Kind: fact.Destroys, What: "starts copies of itself until the machine stops responding"}
		r.rec.Record(at, fact.Execute, fact.Literal(name), fact.Literal(r.text(declaration)))
	} else if r.unit.Form == lang.Inline {
		// Only a definition that is written to a profile outlives its script.
		at.Traits |= fact.Alias
		r.rec.Record(at, fact.Configure, fact.Literal(name), fact.Literal(r.text(declaration.Body)))
	}
}

// invoke runs a function's body, unless a call like this one already did.
func (r *run) invoke(f *function, arguments []fact.Value, stdin fact.Value) fact.Value {
	key := record.Summary(uint64(len(r.context.Guards)), stdin.Origins)
	acts := tables.ActionOf(r.context.Scope.Name)|tables.ActionOf(r.context.Command.Name) != 0
	for _, argument := range arguments {
		key = record.Summary(key, argument.Origins)
		if len(f.calls) < mostPlainCalls || acts || argument.Text == "DELETE" || record.Interest(argument.Text) > 1 {
			key = record.Mix(key, argument.Text)
		}
	}
	if stdout, ok := f.calls[key]; ok {
		return record.Blur(stdout)
	}
	if f.running {
		return record.Blur(arguments...)
	}
	if len(r.context.Via) > deepestCall+len(r.unit.Context.Via) {
		r.rec.Gap(fact.HitBound, r.span(f.declaration).FirstLine(), "calls are nested too deeply to follow")
		return record.Blur(arguments...)
	}
	outerArguments, wasInFunction := r.arguments, r.inFunction
	r.arguments, r.inFunction, f.running = arguments, true, true
	defer func(caller lang.Unit) { r.unit = caller }(r.unit)
	r.unit = f.unit
	r.context.Scope = fact.Scope{Name: f.declaration.Name.Value, Span: r.span(f.declaration)}
	f.calls[key] = r.statement(f.declaration.Body, stdin, false)
	r.arguments, r.inFunction, f.running = outerArguments, wasInFunction, false
	return f.calls[key]
}

func (r *run) assign(assignment *syntax.Assign, exported bool) {
	if assignment.Name == nil {
		// `export $(cat .env)` has no name, only a word.
		r.word(assignment.Value)
		return
	}
	name := assignment.Name.Value
	values := []fact.Value{r.word(assignment.Value)}
	switch earlier := r.variables[name]; {
	case assignment.Naked:
		return
	case assignment.Array != nil:
		values = nil
		for _, element := range assignment.Array.Elems {
			if element.Value != nil {
				values = append(values, r.words([]*syntax.Word{element.Value})...)
			}
		}
		if assignment.Append {
			if len(earlier) > longestArray {
				r.fuel, earlier = -1, nil
			}
			values = append(earlier[:len(earlier):len(earlier)], values...)
		} else if r.branches > 0 && len(values) == 0 {
			// The options that another branch gave may still hold.
			values = earlier
		}
	case assignment.Append && len(earlier) > 0:
		values[0] = record.Concat("", earlier[0], values[0])
	case r.branches > 0 && len(earlier) == 1:
		values[0] = either(values[0], earlier[0])
	}
	if len(values) == 1 {
		at := r.at(assignment)
		r.noteAssignment(assignment, values[0])
		if values[0].Text == fact.Hole && values[0].Has(fact.Argument) && tables.NamesEntry(tables.Words(name)) {
			values[0].Origins = record.Treat(values[0].Origins, fact.Argument, fact.AsName)
		}
		values[0] = r.fetchedSecret(assignment, record.Named(name, values[0], at.Span))
		if exported || name == "PATH" || name == "PROMPT_COMMAND" {
			at.Verb = "export"
			r.rec.Record(at, fact.Configure, fact.Literal(name), values[0])
		}
	}
	r.variables[name] = values
}
