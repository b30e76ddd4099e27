package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// call is one run of a program. Before run.program has taken the name off,
// args starts with it.
type call struct {
	at    fact.Fact
	name  string
	args  []fact.Value
	stdin fact.Value
	// document is stdin's place in the upload, if it is a here-document.
	document source.Excerpt
	node     *syntax.CallExpr
}

// has reports whether any argument is exactly one of the words.
func (c *call) has(words ...string) bool {
	return slices.ContainsFunc(c.args, func(arg fact.Value) bool { return slices.Contains(words, arg.Text) })
}

// hasShort reports whether a cluster of short options has one of the letters.
func (c *call) hasShort(letters string) bool {
	return slices.ContainsFunc(c.args, func(arg fact.Value) bool {
		return len(arg.Text) > 1 && arg.Text[0] == '-' && arg.Text[1] != '-' && strings.ContainsAny(arg.Text, letters) && !isLongOption(arg.Text)
	})
}

// isLongOption tells -recursive from a cluster that repeats its letters, such as -rfrfrfrf.
func isLongOption(option string) bool {
	letters := []byte(option[1:])
	slices.Sort(letters)
	return len(option) >= 8 && len(slices.Compact(letters)) > 4
}

// option is a flag and its value; name is empty for an operand.
type option struct {
	name  string
	value fact.Value
}

// options splits the arguments. valued lists the flags that take a value.
func (c *call) options(valued tables.WordSet) []option {
	options := make([]option, 0, len(c.args))
	for i := 0; i < len(c.args); i++ {
		arg := c.args[i]
		name, attached, isAttached := arg.Text, "", false
		switch {
		case len(name) < 2 || name[0] != '-':
			options = append(options, option{value: arg})
			continue
		case name[1] == '-':
			name, attached, isAttached = strings.Cut(name, "=")
		case !valued[name]:
			for j := 1; j < len(arg.Text); j++ {
				if name = "-" + arg.Text[j:j+1]; valued[name] {
					attached, isAttached = arg.Text[j+1:], j+1 < len(arg.Text)
					break
				}
			}
		}
		switch {
		case isAttached:
			options = append(options, option{name, part(arg, attached)})
		case valued[name] && i+1 < len(c.args):
			i++
			options = append(options, option{name, c.args[i]})
		default:
			options = append(options, option{name: name})
		}
	}
	return options
}

func (c *call) operands(valued tables.WordSet) []fact.Value {
	var operands []fact.Value
	for _, option := range c.options(valued) {
		if option.name == "" {
			operands = append(operands, option.value)
		}
	}
	return operands
}

func (r *run) simple(node *syntax.CallExpr, s *streams) fact.Value {
	for _, assignment := range node.Assigns {
		r.assign(assignment, len(node.Args) > 0)
		if len(node.Args) > 0 {
			r.noteTypedSecret(assignment)
		} else {
			r.noteKeptSetting(assignment)
		}
	}
	c := &call{args: r.words(node.Args), stdin: s.stdin, document: s.document, node: node}
	if len(c.args) == 0 {
		return fact.Value{}
	}
	c.at = r.at(node)
	r.notePastedArguments(c)
	if f := r.functions[c.args[0].Text]; f != nil {
		outer := r.context
		r.context = outer.Through(fact.Step{Span: c.at.Span.FirstLine(), Label: fact.Calls + c.args[0].Text})
		stdout := r.invoke(f, c.args[1:], c.stdin)
		r.context = outer
		return stdout
	}
	stdout := r.program(c)
	s.program = c.name
	return stdout
}

// wrappers run the rest of their arguments as a command.
var wrappers = map[string]struct {
	traits fact.Trait
	valued tables.WordSet
	// operands is how many of its own come before the command.
	operands int
}{
	"sudo":       {traits: fact.Elevated, valued: tables.NewWordSet("-u -g -p")},
	"doas":       {traits: fact.Elevated, valued: tables.NewWordSet("-u")},
	"pkexec":     {traits: fact.Elevated},
	"nohup":      {traits: fact.Background},
	"setsid":     {traits: fact.Background},
	"env":        {valued: tables.NewWordSet("-u -C")},
	"exec":       {valued: tables.NewWordSet("-a")},
	"timeout":    {valued: tables.NewWordSet("-s -k"), operands: 1},
	"nice":       {valued: tables.NewWordSet("-n")},
	"xargs":      {valued: tables.NewWordSet("-I -n -P -d -L")},
	"watch":      {valued: tables.NewWordSet("-n")},
	"ionice":     {valued: tables.NewWordSet("-c -n")},
	"flock":      {valued: tables.NewWordSet("-w -E"), operands: 1},
	"chroot":     {operands: 1},
	"unshare":    {},
	"command":    {},
	"builtin":    {},
	"busybox":    {},
	"stdbuf":     {},
	"caffeinate": {},
}

// unwrap takes the program's name, and any wrappers, off the arguments.
func (c *call) unwrap() (program fact.Value) {
	for {
		program, c.args = c.args[0], c.args[1:]
		c.name = strings.TrimSuffix(path.Base(program.Text), ".exe")
		// What is only known at run time may be nothing, or spaces.
		if rest, padded := strings.CutPrefix(program.Text, fact.Hole); padded && (models[rest] != nil || shells[rest]) {
			c.name = rest
		}
		wrapper, ok := wrappers[c.name]
		if !ok || c.name == "command" && c.hasShort("vV") {
			return program
		}
		rest := c.args
		for len(rest) > 0 && (strings.HasPrefix(rest[0].Text, "-") || strings.Contains(rest[0].Text, "=")) {
			if wrapper.valued[rest[0].Text] && len(rest) > 1 {
				rest = rest[1:]
			}
			rest = rest[1:]
		}
		if len(rest) <= wrapper.operands {
			return program
		}
		c.args = rest[wrapper.operands:]
		c.at.Traits |= wrapper.traits
		if c.name == "xargs" {
			c.fillCode()
			c.args, c.stdin = append(slices.Clip(c.args), c.stdin), fact.Value{}
		}
	}
}

// program records what a command does, and returns what it prints.
func (r *run) program(c *call) fact.Value {
	program := c.unwrap()
	if (strings.HasPrefix(c.name, "python") || c.name == "py") && len(c.args) > 1 && c.args[0].Text == "-m" {
		c.name, c.args = c.args[1].Text, c.args[2:]
	}
	c.at.Verb = c.name
	if program.Has(fact.Decoded|fact.Remote) && !strings.Contains(program.Text, "/") || program.Has(fact.Decoded) && strings.Contains(program.Text, " ") {
		return r.runCode(c, source.Shell, record.Concat(" ", append([]fact.Value{program}, c.args...)...), source.Excerpt{})
	}
	if c.stdin.Has(fact.Decoded) && c.startsShell() {
		return r.runCode(c, source.Shell, c.stdin, c.document)
	}
	r.notePlaceholders(c)
	if !builtins[c.name] {
		r.started(c, program)
	}
	if apply, ok := models[c.name]; ok {
		if c.name == "jq" || c.name == "yq" {
			return c.decodedInline(apply(r, c))
		}
		return apply(r, c)
	}
	if language, ok := interpreterLanguage(c.name); ok {
		return c.decodedInline(r.interpret(c, language))
	}
	if _, written := r.rec.OnDisk(c.at, program); written && !builtins[c.name] && (program.IsKnown() || c.node == nil) || strings.Contains(program.Text, "/") && c.name != fact.Hole && program.Text[0] != '-' {
		r.runFile(c, program)
	}
	if (c.name == "basename" || c.name == "realpath" || c.name == "readlink") && record.Blur(c.args...).Has(fact.Argument) {
		// A file's name may hold quotes, but after basename it has no folder.
		name := record.Blur(c.args...)
		if name.Origins = record.Without(name.Origins, ^fact.Argument); c.name == "basename" {
			name.Origins = record.Treat(name.Origins, fact.Argument, fact.Contained)
		}
		return name
	}
	if mail, fetched := fetchedMail(c); fetched {
		return mail
	}
	return fact.Value{Text: fact.Hole, Origins: record.Treat(c.stdin.Origins, fact.EnvFile, fact.Field)}
}

// startsShell reports whether a program that is no shell hands its input to one.
func (c *call) startsShell() bool {
	switch c.name {
	case "at", "batch", "parallel", "su", "sudo", "doas":
		return true
	case "ssh":
		return len(c.operands(sshOptions)) == 1
	}
	return c.name == fact.Hole && len(c.args) == 0
}

var builtins = tables.NewWordSet(`echo printf cd pwd test [ : true false set unset shift exit return break continue read local eval
	source . trap wait alias type command dirname basename getopts exec pushd popd`)

func (r *run) started(c *call, program fact.Value) {
	at := c.at
	if tampering := tamperingOf(c); tampering != nil {
		at.Detail = tampering
	}
	line := record.Concat(" ", append([]fact.Value{{Text: c.name, Origins: program.Origins}}, c.args...)...)
	if !deobfuscate.IsText(line.Text) {
		line.Text = fact.Hole
	}
	if _, fresh := r.rec.Record(at, fact.Execute, fact.Value{Text: c.name, Origins: program.Origins}, line); !fresh {
		return
	}
	command.Analyse(r.rec.Scan, command.Call{Program: c.name, Args: c.args, Stdin: c.stdin, Base: c.at})
	r.noteAction(c, line)
	r.noteSecretArguments(c)
	r.noteExposure(c)
}

// fillCode puts each item of `xargs -I {} sh -c '… {} …'` into the code, as xargs does.
func (c *call) fillCode() {
	if len(c.args) > 2 && shells[c.args[0].Text] && c.args[2].Text == "{}" && c.stdin.Has(fact.Decoded|fact.FileContent) {
		c.args = []fact.Value{c.args[0], c.args[1]}
	}
	if c.at.Stance == fact.Executes && len(c.args) > 2 && shells[c.args[0].Text] && c.args[2].Text != "{}" && strings.Contains(c.args[2].Text, "{}") {
		c.args = slices.Clone(c.args)
		c.args[2] = fact.Value{Text: strings.ReplaceAll(c.args[2].Text, "{}", fact.Hole), Origins: record.Sourced(fact.Argument, "{}", c.at.Span).Origins}
	}
}
