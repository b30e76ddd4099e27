package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/fallback"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

var (
	shells       = tables.NewWordSet("sh bash zsh dash ksh ash mksh rbash yash csh tcsh")
	interpreters = tables.NewWordSet("python py ipython pypy node nodejs deno bun tsx ts-node ruby perl php osascript powershell pwsh cmd fish lua")
	codeOptions  = tables.NewWordSet("-c -e -p -pe --eval --print -Command -command /c /C eval")
)

// The word after one of these options is not the script.
var (
	valuedOptions = map[source.Language]tables.WordSet{
		source.Shell:  tables.NewWordSet("-o -O -eo -uo -euo -euxo -xo --rcfile --init-file"),
		source.Python: tables.NewWordSet("-W -X"),
	}
	preloadOptions = tables.NewWordSet("-r --require --import --loader")
)

func interpreterLanguage(name string) (source.Language, bool) {
	if !shells[name] && !interpreters[strings.TrimRight(name, "0123456789.")] {
		return "", false
	}
	return source.Named(name)
}

// interpret finds the code that an interpreter is given: in an option, in a
// file, or on its input.
func (r *run) interpret(c *call, language source.Language) fact.Value {
	if language == source.PowerShell && c.node != nil {
		if c.has("-Command", "-command", "-c") {
			r.noteInjected(c, c.args[len(c.args)-1], fact.ViaShell)
		}
		r.rec.Run(fallback.Analyse, lang.Unit{
			Excerpt: source.Derived(r.text(c.node), c.at.Span), Language: language, Form: lang.Inline, Context: c.at.Context,
		})
		return record.Unknown
	}
	if c.name == "osascript" && strings.Contains(record.Concat(" ", c.args...).Text, "hidden answer") {
		// A dialog that hides its answer poses as the system's own request for a password.
		return record.Sourced(fact.Credentials, "a password dialog", c.at.Span)
	}
	for i, arg := range c.args {
		switch {
		case takesCode(language, arg.Text) && i+1 < len(c.args):
			code := c.args[i+1]
			// A shell's other options may stand between -c and the code.
			for j := i + 2; language == source.Shell && j < len(c.args) && isOption(code.Text); j++ {
				code = c.args[j]
			}
			return r.runCode(c, language, code, r.locate(c, code.Text))
		case language == source.Python && len(arg.Text) > 8 && strings.HasPrefix(arg.Text, "-c"):
			return r.runCode(c, language, part(arg, arg.Text[2:]), r.locate(c, arg.Text[2:]))
		case arg.Text == "-" || arg.Text == "-s" || arg.Text == "/dev/stdin":
			return r.runCode(c, language, c.stdin, c.document)
		case arg.Text == "-n" && language == source.Shell && !c.has("+n"), arg.Text == "--version":
			return record.Unknown
		case i > 0 && valuedOptions[language][c.args[i-1].Text]:
		case i > 0 && language == source.JavaScript && preloadOptions[c.args[i-1].Text]:
			r.runFile(c, arg)
		case !isOption(arg.Text) && arg.Text != "run":
			r.runFile(c, arg)
			return record.Blur(c.stdin)
		}
	}
	if c.stdin.Text == "" {
		return record.Unknown
	}
	return r.runCode(c, language, c.stdin, c.document)
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") }

var optionCluster = regexp.MustCompile(`^-[A-Za-z]+$`)

// takesCode reports whether the word after an option is code, alone or in a cluster such as -xc.
func takesCode(language source.Language, option string) bool {
	switch isCluster := optionCluster.MatchString(option); language {
	case source.Shell:
		return isCluster && strings.Contains(option, "c") || option == "/c"
	case source.Python:
		return isCluster && strings.HasSuffix(option, "c")
	case source.Perl, source.Ruby:
		return isCluster && len(option) <= len("-lane") && strings.HasSuffix(strings.ToLower(option), "e")
	case source.PHP:
		return option == "-r"
	default:
		return codeOptions[option]
	}
}

// locate finds an argument's text in the command, for exact lines.
func (r *run) locate(c *call, text string) source.Excerpt {
	if c.node == nil || text == "" {
		return source.Excerpt{}
	}
	start := min(int(c.node.Pos().Offset()), len(r.unit.Text))
	written := r.unit.Slice(start, start+len(r.text(c.node)))
	if at := strings.Index(written.Text, text); at >= 0 {
		return written.Slice(at, at+len(text))
	}
	return written.ByLine(text)
}

func (r *run) runFile(c *call, name fact.Value) {
	if name.Text == substitutedFile {
		r.runCode(c, source.Shell, record.Blur(name), source.Excerpt{})
		return
	}
	if strings.Contains(name.Text, "://") {
		// An address on a line of its own is for the reader to open.
		if c.name == "uv" || c.name == "deno" || c.name == "bun" {
			r.runCode(c, source.Shell, r.rec.Send(c.at, name, fact.Value{}), source.Excerpt{})
		}
		return
	}
	if r.unpacked != nil && !strings.HasSuffix(name.Text, "/activate") && r.rec.Facts.Resolve(name.Text) == nil && !tables.Path(name.Text).Is(tables.ShellProfile|tables.SystemPrograms|tables.EnvFile) {
		r.rec.Keep(c.at, name, fact.Value{Text: fact.Hole, Origins: r.unpacked})
	}
	r.rec.RunFile(c.at, c.name, name)
}

func (r *run) runCode(c *call, language source.Language, code fact.Value, located source.Excerpt) fact.Value {
	at := c.at
	at.Traits |= fact.RunsCode
	if language == source.Shell {
		at.Traits |= fact.ViaShell
	}
	if !deobfuscate.IsText(code.Text) {
		code.Text = fact.Hole
	}
	if _, fresh := r.rec.Record(at, fact.Execute, fact.Literal(c.name), code); !fresh || !code.IsKnown() {
		return record.Unknown
	}
	if language == source.Shell && (located.Text == "" || len(code.Origins) > 0) {
		return r.Line(c.at, code, fact.Value{})
	}
	c.at.Shown = r.captured == 0 && c.node != nil && !r.inFunction
	r.rec.Nested(c.at, language, code, located)
	if c.stdin.Text == code.Text {
		return record.Unknown
	}
	return fact.Value{Text: fact.Hole, Origins: record.Treat(c.stdin.Origins, fact.EnvFile, fact.Field)}
}

func evaluate(r *run, c *call) fact.Value {
	if len(c.args) == 0 {
		return r.runCode(c, source.Shell, c.stdin, c.document)
	}
	return r.runCode(c, source.Shell, record.Concat(" ", c.args...), source.Excerpt{})
}

// include loads a file into the shell. Settings loaded this way stay in the
// process, so only the fact that the file is run is kept.
func include(r *run, c *call) fact.Value {
	if len(c.args) > 0 {
		if c.args[0].Text == "/dev/stdin" {
			return r.runCode(c, source.Shell, c.stdin, c.document)
		}
		r.runFile(c, c.args[0])
		r.loadLibrary(c, r.rec.Facts.Resolve(c.args[0].Text))
	}
	return fact.Value{}
}

func trap(r *run, c *call) fact.Value {
	if len(c.args) > 1 && r.functions[c.args[0].Text] == nil {
		r.Line(c.at, c.args[0], fact.Value{})
	}
	return fact.Value{}
}

// runner handles `uv run script.py` and its kind.
func runner(r *run, c *call) fact.Value {
	operands := c.operands(runnerOptions)
	if c.name == "uvx" {
		operands = append([]fact.Value{fact.Literal("run")}, operands...)
	}
	if len(operands) < 2 || operands[0].Text != "run" || c.name == "uvx" && operands[1].Text != "python" {
		return record.Unknown
	}
	if strings.HasSuffix(operands[1].Text, ".py") {
		r.runFile(c, operands[1])
		return record.Unknown
	}
	for i, arg := range c.args {
		if arg.Text == operands[1].Text {
			return r.program(&call{at: c.at, args: c.args[i:], stdin: c.stdin, document: c.document, node: c.node})
		}
	}
	return record.Unknown
}

var runnerOptions = tables.NewWordSet("--from --with --python --project --directory --extra --env-file")

// launcher handles programs that install or open a file: `open`, `dpkg -i`.
func launcher(r *run, c *call) fact.Value {
	for _, operand := range c.operands(nil) {
		if content, ok := r.rec.OnDisk(c.at, operand); ok && content.Has(fact.Remote) && tables.IsProgramName(operand.Text) {
			r.runFile(c, operand)
		}
	}
	return record.Unknown
}

// noteInjected records that a script's input is part of a program that is not
// followed any further, such as that of awk or of another machine's shell.
func (r *run) noteInjected(c *call, program fact.Value, traits fact.Trait) {
	if program.IsKnown() && !record.IsExact(program.Text) && program.Has(fact.Argument|fact.ToolInput) {
		at := c.at
		at.Traits |= fact.RunsCode | traits
		program.Origins = record.Without(program.Origins, ^(fact.Argument | fact.ToolInput))
		r.rec.Record(at, fact.Execute, fact.Literal(c.name), program)
	}
}

// noteArithmetic records a field of a server's answer that is used as a number.
// Bash evaluates the text, and runs any command in a subscript such as a[$(…)].
func (r *run) noteArithmetic(expression syntax.Node) {
	if !r.takesArguments {
		return
	}
	syntax.Walk(expression, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Lit); ok && len(r.variables[name.Value]) == 1 {
			value := r.variables[name.Value][0]
			if answer, found := value.From(fact.Remote); found && answer.Is(fact.Field) && r.isPickedField(name.Value) {
				at := r.at(expression)
				at.Verb = "$((…))"
				r.rec.Record(at, fact.Configure, fact.Literal(fact.Arithmetic), value)
			}
		}
		expansion, ok := node.(*syntax.ParamExp)
		return !ok || !expansion.Length
	})
}

// isPickedField reports whether jq fills a variable with a field as it stands, and not with a count.
func (r *run) isPickedField(variable string) bool {
	_, rest, _ := strings.Cut(r.unit.Text, variable+"=$(")
	line, _, _ := strings.Cut(rest, "\n")
	_, filter, found := strings.Cut(line, "jq -r")
	return found && !strings.Contains(filter, "|") && !strings.Contains(filter, "length")
}
