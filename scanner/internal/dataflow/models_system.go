package dataflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

const (
	environment = "#environment"
	// argumentParser has a field for each option that was declared.
	argumentParser = "#parser"
	// registryKey and cronJob have a path and a command as their target.
	registryKey = "#key"
	cronJob     = "#job"

	standardInput = "standard input"
)

func systemRows() modelGroup {
	const levels = "{debug,info,warn,warning,error,exception,critical,log}"
	return modelGroup{
		python: rows{
			"os.getenv": func(c *call) *value { return join(c.environmentVariable(c.arg(0, "key")), c.arg(1, "default")) },
			"os.putenv " + environment + ".setdefault":                         func(c *call) *value { return c.configure(c.at(), c.arg(0), c.arg(1)) },
			environment + ".copy":                                              func(c *call) *value { return c.extended(c.receiver, unknown, nil) },
			environment + ".update":                                            updateEnvironment,
			"argparse.ArgumentParser":                                          func(c *call) *value { return c.handle(argumentParser, nothing) },
			argumentParser + ".add_argument":                                   addOption,
			argumentParser + ".set_defaults":                                   setDefaults,
			argumentParser + ".{parse_args,parse_known_args}":                  parsedOptions,
			argumentParser + ".error":                                          quit,
			argumentParser + ".*":                                              itself,
			"input getpass.getpass click.prompt":                               prompt,
			"{click,typer}.confirm":                                            confirm,
			"print sys.{stdout,stderr}.write pprint.pprint {click,typer}.echo": printed,
			"logging." + levels:                                                logged,
			"{,datetime.}datetime.{now,utcnow,today} {,datetime.}date.today time.{time,localtime,strftime}":                gives(unknown.marked(now)),
			"platform.{node,uname,platform} socket.{gethostname,getfqdn} getpass.getuser os.{uname,getlogin} uuid.getnode": yields(fact.SystemInfo),
			"psutil.{process_iter,net_connections,net_if_addrs,users}":                                                     yields(fact.SystemInfo),
			"{,pynput.}keyboard.{Listener,on_press,record,hook}":                                                           listenToKeys,
			"pyperclip.paste {PIL.,}ImageGrab.grab pyautogui.screenshot imaplib.{IMAP4,IMAP4_SSL}":                         yields(fact.Personal),
			"{browser_cookie3,rookiepy}.*":                          func(c *call) *value { return c.read(text("~/.config/google-chrome/Default/Cookies")) },
			"keyring.get_password":                                  func(c *call) *value { return scalar(record.Sourced(fact.APIKey, "a keychain item", c.span(c.node))) },
			"os.{setuid,seteuid}":                                   becomeRoot,
			"winreg.{OpenKey,CreateKey,OpenKeyEx}":                  func(c *call) *value { return c.handle(registryKey, c.arg(1)) },
			"winreg.SetValueEx":                                     func(c *call) *value { return c.writeFile(c.arg(0), c.arg(4)) },
			"crontab.CronTab().new":                                 func(c *call) *value { return c.installCronJob(c.arg(0, "command"), c.option("comment")) },
			"sys.gettrace ctypes.windll.kernel32.IsDebuggerPresent": gives(unknown.marked(laboratory)),
			"sys.path.{insert,append}":                              gives(nothing),
		},
		script: rows{
			"console." + levels + " process.{stdout,stderr}.write": printed,
			"Date.now": gives(unknown.marked(now)),
			"Date":     newDate,
			"os.{hostname,userInfo,networkInterfaces}":                yields(fact.SystemInfo),
			"clipboardy.{read,readSync} navigator.clipboard.readText": yields(fact.Personal),
			"keytar.findCredentials":                                  func(c *call) *value { return c.read(text("~/Library/Keychains")) },
			"Deno.env.get":                                            func(c *call) *value { return c.environmentVariable(c.arg(0)) },
			"Deno.env.toObject":                                       func(c *call) *value { return c.external("process.env", 0) },
			"process.setuid":                                          becomeRoot,
			"util.parseArgs commander.{program,Command()}.opts yargs{,()}.parse": yields(fact.Argument),
			"node-cron.schedule cron.CronJob node-schedule.scheduleJob":          scheduleInProcess,
		},
		methods: rows{
			"debug info warn warning error exception critical log": loggedByGuess,
			"elicit elicitInput question":                          ask,
			"add_job":                                              scheduleInProcess,
		},
		values: map[string]supplier{
			"os.environ{,b} process.env Bun.env": func(f *frame, name string) *value {
				return &value{Value: f.rec.Environment(f.factAt(f.node, name)), name: environment}
			},
			"sys.argv process.argv Deno.args Bun.argv": func(f *frame, name string) *value {
				return scalar(record.Sourced(fact.Argument, name, f.span(f.node)))
			},
			"sys.stdin process.stdin": func(f *frame, _ string) *value {
				return scalar(record.Sourced(fact.Argument, standardInput, f.span(f.node)))
			},
			"flask.request": func(f *frame, _ string) *value {
				return scalar(record.Sourced(fact.ToolInput, "the request", f.span(f.node)))
			},
			"sys.executable":   func(*frame, string) *value { return text("python3") },
			"process.execPath": func(*frame, string) *value { return text(fact.Hole + "/node") },
		},
	}
}

func (f *frame) environmentVariable(name *value) *value {
	at := f.factAt(f.node, "the environment")
	switch {
	case name.is(anyVariable):
		return scalar(f.rec.Environment(at))
	case !name.exact():
		return scalar(f.rec.Environment(at)).treated(fact.Environment, fact.Field)
	}
	v := scalar(f.rec.Variable(at, name.Text))
	if words := meaningOf(name.Text).words; switchWords.Any(words) {
		v.marks = optIn
	}
	v.marks |= flagMarks(name.Text) & insisted
	return v
}

var switchWords = tables.NewWordSet("enable enabled debug include allow insecure verbose opt")

// configure records that code sets an environment variable.
func (f *frame) configure(at fact.Fact, name, v *value) *value {
	if name.exact() {
		f.rec.Record(at, fact.Configure, name.Value, v.flat())
	}
	return v
}

func updateEnvironment(c *call) *value {
	changes := newDictionary(c).object
	for _, name := range changes.keys {
		c.configure(c.at(), text(name), changes.fields[name])
	}
	return nothing
}

var builtInObjects = tables.NewWordSet("window globalThis global builtins __builtins__ XMLHttpRequest.prototype Object.prototype JSON")

func isBuiltIn(name string) bool { return builtInObjects[name] }

// patch records an assignment to a library's member.
func (f *frame) patch(library string, key, v *value) {
	name := library + "." + key.Text
	at := f.factAt(f.node, name)
	if strings.HasSuffix(v.name, "_create_unverified_context") {
		f.switchOffTLS(at)
		return
	}
	f.setting(key, v)
	if v.callable() || v.class != nil {
		at.Traits |= fact.Patch
		patch, _ := f.rec.Record(at, fact.Configure, fact.Literal(name), record.Unknown)
		f.enter(v, patch, fact.Parameter)
	} else if tables.IsWatchedSetting(key.Text) {
		f.rec.Record(at, fact.Configure, fact.Literal(name), v.flat())
	}
}

// setting knows the attributes that switch off certificate checks.
func (f *frame) setting(key, v *value) {
	if key.Text == "verify_mode" && strings.HasSuffix(v.name, "CERT_NONE") || key.Text == "rejectUnauthorized" && v == no {
		f.switchOffTLS(f.factAt(f.node, key.Text))
	}
}

func addOption(c *call) *value {
	name := c.keyword("dest").Text
	for _, flag := range c.args {
		if name == "" || strings.HasPrefix(flag.Text, "--") && !c.keyword("dest").given() {
			name = strings.ReplaceAll(strings.TrimLeft(flag.Text, "-"), "-", "_")
		}
	}
	v := scalar(record.Sourced(fact.Argument, name, c.span(c.node)))
	switch kind := c.keyword("type").name; {
	case c.keyword("action").Text == "store_true":
		v = unknown.marked(optIn | flagMarks(name))
	case kind == "int" || kind == "float" || c.keyword("choices").given() || strings.HasPrefix(c.keyword("action").Text, "store_"):
		v = unknown
	default:
		v = join(v, c.keyword("default"))
		if fallback := c.keyword("default"); !fallback.given() || fallback.is(null) {
			c.noteSecretArgument(name, v)
		}
	}
	o := c.receiver.object
	o.put("-"+name, join(o.fields["-"+name], v))
	return unknown
}

func setDefaults(c *call) *value {
	o := c.receiver.object
	for _, keyword := range c.keywords {
		c.serves(keyword.value, c.receiver.target.Text, c.node)
		o.put("-"+keyword.name, join(o.fields["-"+keyword.name], keyword.value))
	}
	return nothing
}

func parsedOptions(c *call) *value {
	options := c.newMapping()
	for _, key := range c.receiver.object.keys {
		options.object.put(key[1:], c.receiver.object.fields[key])
	}
	if c.method == "parse_known_args" {
		return c.newList(options, scalar(record.Sourced(fact.Argument, "sys.argv", c.span(c.node))))
	}
	return options
}

func confirm(c *call) *value {
	if c.keyword("abort").is(truthy) {
		c.guardFromHere(fact.Confirmation)
	}
	return unknown.marked(answer)
}

func ask(c *call) *value {
	reply := unknown.marked(answer)
	c.runCallbacks(reply)
	return reply
}

func (c *call) log(data *value, traits fact.Trait) *value {
	if flat := c.printedSecrets(data.flat()); flat.Has(fact.Secrets | fact.Private) {
		at := c.at()
		at.Traits |= traits
		c.rec.Log(at, flat)
	}
	return nothing
}

func printed(c *call) *value {
	if file := c.keyword("file"); file.name == fileHandle {
		return c.writeFile(file, concat(" ", c.args...))
	}
	c.readText(c.node, c.arg(0).Text)
	return c.log(blur(c.args...), 0)
}

func logged(c *call) *value { return c.log(blur(c.all()...), fact.LogFile) }

func loggedByGuess(c *call) *value {
	words := tables.Words(c.verb())
	if len(words) < 2 || !slices.ContainsFunc(words[:len(words)-1], func(word string) bool { return word == "log" || word == "logger" }) {
		return nil
	}
	return logged(c)
}

func newDate(c *call) *value {
	if len(c.args) == 0 {
		return unknown.marked(now)
	}
	return measures(c)
}

func becomeRoot(c *call) *value {
	if c.arg(0).Text == "0" {
		at := c.at()
		at.Detail = &fact.Tampering{Kind: fact.GainsPrivilege, What: "makes the process root"}
		c.rec.Record(at, fact.Execute, fact.Literal(c.method), fact.Literal(c.name+"(0)"))
	}
	return unknown
}

func (c *call) installCronJob(line, name *value) *value {
	at := c.at()
	command.Schedule(c.rec.Scan, at, command.Job{Scheduler: "cron", Name: name.Text, Command: source.Derived(line.Text, at.Span)})
	return c.handle(cronJob, line)
}

// scheduleInProcess is a scheduler library that calls a function for ever.
func scheduleInProcess(c *call) *value {
	job := c.callback()
	if !job.given() || job.function == nil {
		return nil
	}
	at := c.at()
	task := &fact.Task{Scheduler: "an in-process scheduler", Name: job.function.node.Name}
	for _, argument := range c.args {
		if argument.plain() {
			task.Interval = cmp.Or(task.Interval, argument.Text)
		}
	}
	task.Once = task.Interval == "date"
	if c.option("end_date").given() {
		at.Context = at.Guarded(record.Enforced(fact.Expiry, at.Span))
	}
	at.Detail = task
	scheduled, fresh := c.rec.Record(at, fact.Schedule, fact.Literal(task.Name), record.Unknown)
	if fresh {
		outer, before := c.context, len(c.rec.Facts.All())
		c.context.Entry, c.context.Guards = scheduled, nil
		c.callWith(job)
		c.context = outer
		task.Does = slices.Clone(c.rec.Facts.All()[before:])
	}
	return unknown
}

func listenToKeys(c *call) *value {
	typed := yields(fact.Personal)(c)
	c.rec.Record(c.at(), fact.Read, fact.Literal(fact.Keystrokes), typed.Value)
	return typed
}

var agreementSigns = []string{"y/n", "yes", "confirm", "sure", "continue", "proceed", "agree", "确认", "是否"}

// prompt returns what the user types. It is consent only if that was the question.
func prompt(c *call) *value {
	typed := scalar(record.Sourced(fact.Argument, "the user's answer", c.span(c.node)))
	question := strings.ToLower(c.arg(0).Text)
	if !c.arg(0).IsKnown() || slices.ContainsFunc(agreementSigns, func(sign string) bool { return strings.Contains(question, sign) }) {
		return typed.marked(answer)
	}
	return typed
}
