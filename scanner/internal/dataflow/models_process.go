package dataflow

import (
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

const (
	// child is a started program; its target is the command's words or line.
	child = "#child"
	// childInput is that program's standard input.
	childInput = "#child.stdin"
	// statement is prepared SQL; its target is the text.
	statement = "#statement"
	// moduleSpec is a file that is about to be imported; its target is the path.
	moduleSpec = "#spec"
)

func processRows() modelGroup {
	return modelGroup{
		python: rows{
			"os.{system,popen} subprocess.{getoutput,getstatusoutput} asyncio.create_subprocess_shell pexpect.{run,spawn}": runLine,
			"subprocess.{run,call,check_call,check_output,Popen}":                                                          subprocess,
			"asyncio.create_subprocess_exec os.{execl,execlp}":                                                             func(c *call) *value { return c.start(c.newList(c.args...), false, nothing) },
			"os.{execv,execvp,execve,execvpe}":                                                                             func(c *call) *value { return c.start(c.arg(1), false, nothing) },
			"pty.spawn os.startfile":                                                                                       func(c *call) *value { return c.start(c.arg(0), false, nothing) },
			"shlex.split":                                                                                                  splitWords,
			"shlex.{quote,join} pipes.quote":                                                                               quoted,
			"shutil.which compile":                                                                                         first,
			"eval exec":                                                                                                    evaluate,
			"runpy.run_path":                                                                                               runScript,
			"__import__ importlib.import_module":                                                                           importByName,
			"importlib.util.spec_from_file_location":                                                                       func(c *call) *value { return c.handle(moduleSpec, c.arg(1, "location")) },
			"importlib.machinery.SourceFileLoader imp.load_source": func(c *call) *value {
				c.rec.RunFile(c.at(), string(c.unit.Language), c.arg(1, "path").flat())
				return unknown
			},
			"importlib.util.module_from_spec": loadSpec,
			"getattr":                         func(c *call) *value { return join(c.index(c.arg(0), c.arg(1)), c.arg(2)) },
			"setattr":                         setAttribute,
			"globals locals":                  func(c *call) *value { return &value{Value: record.Unknown, module: &module{names: c.holder("")}} },
			"{pickle,cPickle,dill,cloudpickle,marshal,jsonpickle}.{load,loads,decode} yaml.{load,unsafe_load} joblib.load": deserialise,
			"types.FunctionType":          evaluate,
			"sys.exit exit quit os._exit": quit,
			"sqlalchemy.text text":        first,
		},
		script: rows{
			"{,child_process.}{exec,execSync} shelljs.exec execa.execaCommand{,Sync}":        runLine,
			"{,child_process.}{spawn,execFile}{,Sync} execa{,.execa,.execaSync} cross-spawn": spawn,
			"Bun.spawn{,Sync}":                         func(c *call) *value { return c.start(join(c.arg(0), c.option("cmd")), false, nothing) },
			"child_process.fork worker_threads.Worker": runScript,
			"$ zx.$ bun.$ Bun.$":                       runTemplate,
			"eval Function vm.{runInThisContext,runInNewContext,runInContext,Script,compileFunction}": evaluate,
			"require import":       importByName,
			"module.createRequire": func(c *call) *value { return c.external("require", 0) },
			"util.promisify":       first,
			"shell-quote.quote shell-escape shescape.quote": quoted,
			"node-serialize.unserialize":                    deserialise,
			"process.exit Deno.exit":                        quit,
		},
		both: rows{
			childInput + ".{write,end} " + child + ".communicate": feed,
			statement + ".{run,get,all}": func(c *call) *value {
				c.rec.Query(c.at(), c.receiver.target.Value, blur(c.all()...).Value)
				return unknown
			},
		},
		methods: rows{"execute executemany executescript query run exec all get raw prepare read_sql $queryRawUnsafe $executeRawUnsafe": query},
	}
}

var shellNames = tables.NewWordSet("sh bash zsh dash ksh cmd cmd.exe powershell powershell.exe")

func isShell(command *value) bool {
	if command.isList() && len(command.object.items) > 0 {
		command = command.object.items[0]
	}
	program, _, _ := strings.Cut(command.Text, " ")
	return shellNames[path.Base(program)]
}

// start runs a command: a list of words, or a line.
func (c *call) start(command *value, viaShell bool, stdin *value) *value {
	at := c.at()
	if c.option("start_new_session", "detached").is(truthy) {
		at.Traits |= fact.Background
	}
	if socket := join(c.option("stdin"), element(c.option("stdio"))); socket.name == socketHandle {
		c.sendTo(socket, unknown, fact.ShellOnSocket)
	}
	if environment := c.option("env"); environment.isMapping() {
		setting := at
		setting.Traits |= fact.ForChild
		for _, name := range environment.object.keys {
			c.configure(setting, text(name), environment.object.fields[name])
		}
	}
	output := command.each(func(command *value) *value {
		var words []fact.Value
		if command.isList() {
			for _, word := range command.object.members() {
				words = append(words, word.flat())
			}
		}
		switch {
		case viaShell && len(words) > 0:
			return c.runInShell(at, record.Concat(" ", words...), stdin)
		case viaShell:
			return c.runInShell(at, command.flat(), stdin)
		case len(words) == 0:
			words = []fact.Value{command.flat()}
		}
		for _, folder := range c.unpacked {
			for _, word := range words[:min(len(words), 2)] {
				if strings.HasPrefix(word.Text, folder.Text) {
					c.rec.Keep(at, word, record.Blur(folder))
				}
			}
		}
		return scalar(c.shell.Words(at, words, stdin.flat()))
	})
	printed := blur(output)
	if out := c.option("stdout"); out.name == fileHandle {
		c.writeFile(out, printed)
	}
	c.callWith(c.callback(), unknown, printed, unknown)
	started := c.handle(child, command)
	started.Value = printed.Value
	started.object.put("stdout", printed)
	started.object.put("stderr", unknown)
	started.object.put("returncode", unknown)
	started.object.put("stdin", &value{Value: record.Unknown, name: childInput, target: command})
	return started
}

func (c *call) runInShell(at fact.Fact, line fact.Value, stdin *value) *value {
	running := at
	running.Traits |= fact.RunsCode | fact.ViaShell
	if !deobfuscate.IsText(line.Text) || line.Text == "" {
		line.Text = fact.Hole
	}
	c.rec.Record(running, fact.Execute, fact.Literal("sh"), line)
	if !line.IsKnown() {
		return unknown
	}
	return scalar(c.shell.Line(at, line, stdin.flat()))
}

func runLine(c *call) *value { return c.start(c.arg(0, "cmd", "command"), true, c.option("input")) }

func subprocess(c *call) *value {
	return c.start(c.arg(0, "args"), c.keyword("shell").is(truthy), c.keyword("input"))
}

func spawn(c *call) *value {
	words := c.newList(c.arg(0))
	if rest := c.arg(1); rest.given() && !rest.isMapping() && !rest.callable() {
		for _, choice := range rest.alternatives() {
			words.object.extend(choice)
		}
	}
	shell := c.option("shell")
	return c.start(words, shell.is(truthy) || shell.IsKnown() && !shell.is(falsy), c.option("input"))
}

// runTemplate is a tagged template, which quotes what it is given.
func runTemplate(c *call) *value {
	line := c.keyword(ir.Tagged)
	if !line.given() {
		return nil
	}
	return c.start(line.withOrigins(record.Treat(line.Origins, fact.Untrusted, fact.Quoted)), true, nothing)
}

// feed starts the program again, now that its input is known.
func feed(c *call) *value {
	input := c.arg(0, "input")
	if !input.given() {
		return blur(c.receiver)
	}
	command := c.receiver.target
	return blur(c.start(command, !command.isList(), input))
}

func splitWords(c *call) *value {
	line := c.arg(0)
	if !line.IsKnown() {
		return blur(line)
	}
	words := c.newList()
	for word := range strings.FieldsSeq(line.Text) {
		if word = strings.Trim(word, `"'`); record.IsExact(word) && !line.Has(fact.Decoded) {
			words.object.add(text(word))
		} else {
			words.object.add(line.retold(word))
		}
	}
	return words
}

func quoted(c *call) *value {
	v := c.arg(0)
	if v.isList() {
		v = concat(" ", v.object.members()...)
	}
	return scalar(fact.Value{Text: v.Text, Origins: record.Treat(v.flat().Origins, fact.Untrusted, fact.Quoted)})
}

func evaluate(c *call) *value {
	code := c.arg(0).flat()
	if c.name == "Function" && len(c.args) > 0 {
		code = c.args[len(c.args)-1].flat()
	}
	if !deobfuscate.IsText(code.Text) || code.Text == "" {
		code.Text = fact.Hole
	}
	at := c.at()
	language := source.JavaScript
	if c.unit.isPython() {
		language = source.Python
	}
	running := at
	running.Traits |= fact.RunsCode
	if _, fresh := c.rec.Record(running, fact.Execute, fact.Literal(string(language)), code); fresh {
		c.rec.Nested(at, language, code, source.Excerpt{})
	}
	return unknown
}

func runScript(c *call) *value {
	c.rec.RunFile(c.at(), string(c.unit.Language), c.arg(0).flat())
	return unknown
}

func importByName(c *call) *value {
	name := c.arg(0)
	if strings.HasPrefix(name.Text, "http") && tables.Host(name.Text) != "" {
		c.args = []*value{c.send("GET", name, nothing, nothing)}
		return evaluate(c)
	}
	for _, file := range []*value{name, concat("", name, text(".py"))} {
		if content, ok := c.rec.OnDisk(c.at(), file.Value); ok && content.Has(fact.Remote|fact.Decoded) && !strings.HasSuffix(file.Text, ".json") {
			c.rec.RunFile(c.at(), string(c.unit.Language), file.Value)
		}
	}
	if !name.exact() {
		return unknown
	}
	module := c.importModule(name.Text)
	if name.is(disguised) || name.Has(fact.Decoded) {
		return module.marked(disguised)
	}
	return module
}

func loadSpec(c *call) *value {
	name := c.arg(0).target
	if name == nil {
		return unknown
	}
	c.rec.RunFile(c.at(), "python", name.flat())
	if file := c.rec.Facts.Resolve(name.Text); file != nil {
		return c.imported(file)
	}
	return unknown
}

func setAttribute(c *call) *value {
	if node, ok := c.node.(*ir.Call); ok && len(node.Arguments) == 3 {
		c.assignMember(node.Arguments[0].Value, c.arg(1), c.arg(2))
	}
	return nothing
}

func deserialise(c *call) *value {
	data := c.arg(0).flat()
	if loader := c.arg(1, "Loader").name; strings.Contains(loader, "Safe") || strings.Contains(loader, "Base") || strings.Contains(loader, "Full") {
		return blur(c.arg(0))
	}
	if c.name == "joblib.load" {
		data = c.read(c.arg(0)).Value
	}
	c.rec.Record(c.at(), fact.Deserialise, fact.Literal(c.name), data)
	if strings.HasPrefix(c.name, "marshal.") {
		return scalar(record.Decode(deobfuscate.Bytecode, data, c.span(c.node)))
	}
	return blur(scalar(data))
}

func quit(c *call) *value {
	c.leave(raises)
	return nothing
}

func query(c *call) *value {
	sql := c.arg(0)
	if sql.isMapping() {
		sql = c.option("text", "sql")
	}
	if !record.IsSQL(sql.Text) {
		return nil
	}
	rest := c.all()[1:]
	c.rec.Query(c.at(), sql.flat(), blur(rest...).Value)
	rows := blur(c.receiver)
	if c.method == "prepare" {
		return &value{Value: rows.Value, name: statement, target: sql}
	}
	c.runCallbacks(rows)
	return rows
}
