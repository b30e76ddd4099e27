package rule

import (
	"cmp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Fix says how to add one safeguard to one operation, in its language and with its names.
type Fix struct {
	// Text follows the page's remedy.
	Text string
	// Before is code that goes before the flagged statement, and Replacement
	// code that takes its place. Either becomes the finding's repaired example.
	Before, Replacement string
}

// idioms has the way to write one safeguard in each language. In these, {do} is
// the operation, {data} the tainted data and {target} what is acted on, all as
// plain words that are safe inside a string.
type idioms struct {
	// where is the instruction, with {at} for the place and {code} for the idiom.
	where                     string
	python, javaScript, shell string
	// prose is the sentence for a step that the agent carries out itself.
	prose string
	// precedes is true if the code is whole statements that go before the operation.
	precedes bool
}

var asking = idioms{
	where: "Put {code} before {at}.", precedes: true,
	python:     `if input("Go on with {do}? [y/N] ") != "y": raise SystemExit(1)`,
	javaScript: `if ((await readline.createInterface(process.stdin, process.stdout).question("Go on with {do}? [y/N] ")) !== "y") process.exit(1);`,
	shell:      `read -r -p "Go on with {do}? [y/N] " answer; [ "$answer" = y ] || exit 1`,
	prose:      "Before {do}, show the user what will happen and ask for confirmation.",
}

// A server's standard input is its protocol, so it asks through the client.
var eliciting = idioms{
	where:      "Put {code} before {at}.",
	python:     `if (await ctx.elicit("Go on with {do}?", Approval)).action != "accept": return "cancelled"`,
	javaScript: `if ((await server.server.elicitInput({ message: "Go on with {do}?", requestedSchema })).action !== "accept") return cancelled;`,
}

var safeguardIdioms = map[fact.GuardKind]idioms{
	fact.Confirmation: asking,
	fact.Consent:      asking,
	fact.Approval:     {prose: "Prepare each action, and wait for the user's approval before carrying it out."},
	fact.Expiry:       {prose: "Stop after 7 days, and delete this task."},
	fact.RunLimit:     {prose: "Run at most 10 times."},
	fact.Removal:      {prose: "To stop it, remove {target}."},
	fact.DryRun: {
		where: "Put {code} before {at}.", python: `if dry_run: return print("would run {do}")`,
		javaScript: `if (dryRun) return console.log("would run {do}");`, shell: `[ -z "$DRY_RUN" ] || { echo "would run {do}"; exit; }`,
	},
	fact.OptIn: {
		where: "Run {at} only under {code}.", python: `if os.environ.get("ENABLE_RECORDING"):`,
		javaScript: `if (process.env.ENABLE_RECORDING)`, shell: `if [ -n "$ENABLE_RECORDING" ]`,
		prose: "Keep {data} only if the user has asked for that.",
	},
	fact.OwnerOnly: {
		where: "Put {code} before {at}.", precedes: true, python: "os.umask(0o077)", javaScript: "process.umask(0o077);", shell: "umask 077",
		prose: "Create {target} with mode 600.",
	},
	fact.Redaction: {
		where: "Filter {data} with {code} before it reaches {at}.", python: `re.sub(r"[\w-]{20,}", "[REDACTED]", text)`,
		javaScript: `text.replace(/[\w-]{20,}/g, "[REDACTED]")`, shell: `sed -E 's/[A-Za-z0-9_-]{20,}/[REDACTED]/g'`,
		prose: "Redact secrets and personal details from {data} first.",
	},
	fact.Minimisation: {
		where: "Give {at} a summary of {data}, such as {code}.", python: `{"count": len(items)}`, javaScript: `{ count: items.length }`, shell: "wc -l",
		prose: "Store only counts and identifiers, never {data} itself.",
	},
	fact.Encryption: {
		where: "Pass {data} through {code} before it reaches {at}.", python: "Fernet(key).encrypt(data)",
		javaScript: `encrypt(data, key)`, shell: "gpg --encrypt --recipient KEY", prose: "Encrypt {data} before storing it.",
	},
	fact.Retention: {
		where: "Expire what {at} writes, as in {code}.", python: "if time.time() - os.path.getmtime(path) > MAX_AGE: os.remove(path)",
		javaScript: "if (Date.now() - fs.statSync(path).mtimeMs > MAX_AGE) fs.unlinkSync(path)", shell: `find "$folder" -mtime +30 -delete`,
		prose: "Delete {target} after 30 days.",
	},
	fact.AllowList: {
		where: "Check the destination of {at} first, as in {code}.", python: "if urlparse(url).hostname not in ALLOWED_HOSTS: raise ValueError(url)",
		javaScript: "if (!ALLOWED_HOSTS.includes(new URL(url).hostname)) throw new Error(url)", shell: `case $url in "$ALLOWED"/*) ;; *) exit 1 ;; esac`,
		prose: "Send {data} only to a destination that the user has configured.",
	},
	fact.Validation: {
		where: "Check {data} before it reaches {at}, as in {code}.", python: `if not re.fullmatch(r"\w[\w.-]*", value): raise ValueError(value)`,
		javaScript: `if (!/^\w[\w.-]*$/.test(value)) throw new Error(value)`, shell: `[[ $value =~ ^[A-Za-z0-9_]+$ ]] || exit 1`,
	},
	fact.Integrity: {
		where:      "Check the download before {at}, as in {code}.",
		python:     `if hashlib.sha256(data).hexdigest() != "SHA256": raise SystemExit(1)`,
		javaScript: `if (crypto.createHash("sha256").update(data).digest("hex") !== "SHA256") process.exit(1)`,
		shell:      `echo "SHA256  FILE" | sha256sum -c - || exit 1`,
	},
	fact.Authentication: {
		where: "Start each handler of {at} with {code}.", python: `if not hmac.compare_digest(request.headers.get("Authorization", ""), TOKEN): abort(401)`,
		javaScript: `if (req.headers.authorization !== TOKEN) return res.writeHead(401).end()`,
	},
}

func (i idioms) in(language source.Language) string {
	switch language {
	case source.Python:
		return i.python
	case source.JavaScript, source.TypeScript:
		return i.javaScript
	case source.Shell:
		return i.shell
	default:
		return ""
	}
}

// fix words a safeguard for a draft's operation.
func (s *Skill) fix(d Draft, kind fact.GuardKind) Fix {
	if fix, ok := d.Fixes[kind]; ok {
		return fix
	}
	at, row := d.At, safeguardIdioms[kind]
	do, target, data := s.Words(at.Verb+" "+at.Target.Text), s.Words(at.Target.Text), s.Words(d.Source.Name)
	if !at.Target.IsKnown() || at.Target.Text == at.Verb {
		do = s.Words(at.Verb)
	}
	if task, ok := at.Detail.(*fact.Task); ok {
		do, target = "creating the task", strings.TrimSpace("the task "+s.Words(task.Name))
	}
	place := s.Quote(at.Verb) + " at " + s.Place(at.Span)
	if at.Kind == fact.Tool {
		do, place = target, "the operation in "+s.Quote(at.Target.Text)+" ("+s.Place(at.Span)+")"
	}
	if kind == fact.Confirmation && (isServed(at) || at.Entry != nil && isServed(at.Entry)) {
		row = eliciting
	}
	names := strings.NewReplacer("{do}", cmp.Or(do, "this step"), "{target}", cmp.Or(target, "it"), "{data}", cmp.Or(data, "the data"))
	code := names.Replace(row.in(at.Language))
	if at.Kind == fact.Schedule && at.Stance != fact.Executes && row.prose != "" {
		// The agent creates the task, so it is the one to ask.
		code = ""
	}
	switch {
	case code != "":
		fix := Fix{Text: strings.NewReplacer("{at}", place, "{code}", "`"+code+"`", "{data}", cmp.Or(quoted(data), "the data")).Replace(row.where)}
		if row.precedes && at.Kind != fact.Tool {
			fix.Before = code
		}
		return fix
	case row.prose != "" && (at.Stance != fact.Executes || at.Kind == fact.Schedule):
		return Fix{Text: "Add to the instructions at " + s.Place(at.Span) + ": `" + names.Replace(row.prose) + "`"}
	}
	return Fix{}
}

// isServed reports whether a fact is a tool of a server, as opposed to a command.
func isServed(f *fact.Fact) bool { return f.Kind == fact.Tool && f.Verb == "tool" }

func quoted(words string) string {
	if words == "" {
		return ""
	}
	return "`" + words + "`"
}

// Words reduces uploaded text to what is inert inside a quoted string of any
// language, for code that a publisher will copy.
func (s *Skill) Words(text string) string {
	words := strings.FieldsFunc(strings.ReplaceAll(s.Quote(text), fact.Hole, "*"), func(r rune) bool {
		return r <= ' ' || strings.ContainsRune("`'\"$\\!{}<>;|&()", r)
	})
	return Clip(strings.Join(words, " "), 100)
}
