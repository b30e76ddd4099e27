package dataflow

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// nativeLibrary is a C library that a foreign-function interface has loaded.
const nativeLibrary = "#native"

// serviceRows has the clients of storage, payment and mail services. Their
// objects come from long chains of calls, so most go by the method's name.
func serviceRows() modelGroup {
	const shellCalls = "{system,popen,_popen,_wsystem,WinExec}"
	return modelGroup{
		python: rows{
			"ctypes.{CDLL,PyDLL,WinDLL,cdll.LoadLibrary,windll.LoadLibrary} cffi.FFI().dlopen": loadNative,
			"ctypes.{cdll,windll}.{msvcrt,kernel32,libc}." + shellCalls:                        runLine,
			"paramiko{,.client}.{AutoAddPolicy,WarningPolicy}":                                 acceptAnyHost,
			"{http.cookiejar,cookielib}.{MozillaCookieJar,LWPCookieJar}":                       keepCookies,
			"telethon{,.sync}.TelegramClient":                                                  keepSession,
			"dotenv.set_key": func(c *call) *value {
				return c.writeFile(c.arg(0, "dotenv_path"), concat("=", c.arg(1, "key_to_set"), c.arg(2, "value_to_set")))
			},
			"ctypes.c_char_p ctypes.create_string_buffer":                                first,
			"imaplib.IMAP4_SSL poplib.POP3_SSL smtplib.SMTP_SSL " + mailer + ".starttls": mailOverTLS,
		},
		script: rows{
			"{ffi,ffi-napi}.Library koffi.load":                                        loadNative,
			"{bun:ffi.,Deno.}dlopen":                                                   loadNative,
			nativeLibrary + ".func":                                                    declareNative,
			"@aws-sdk/{client-s3.PutObjectCommand,lib-storage.Upload}":                 uploadObject,
			"@solana/web3.js.{sendAndConfirmTransaction,sendAndConfirmRawTransaction}": pay,
			"@solana/web3.js.SystemProgram.transfer":                                   payee,
			"setInterval":                                                              repeatForEver,
		},
		both: rows{nativeLibrary + "{,.symbols}." + shellCalls: runLine},
		methods: rows{
			"launch launch_persistent_context launchPersistentContext add_argument addArguments": launchBrowser,
			"evaluate execute_script executeScript":                                              evaluateInPage,
			"insertAdjacentHTML":                                                                 func(c *call) *value { c.noteMarkup(c.arg(1)); return nil },
			"setContent set_content":                                                             showPage,
			"storage_state storageState":                                                         saveBrowserState,
			"upload_file upload_from_filename put_object_from_file fput_object fPutObject uploadFile":          uploadFile,
			"put_object putObject upload_fileobj upload_from_string upload_from_file upload_blob files_upload": uploadObject,
			"sendTransaction send_transaction sendRawTransaction send_raw_transaction sendSignedTransaction " +
				"signAndSendTransaction signAndExecuteTransaction writeContract transact": pay,
			"signAndBroadcast broadcastTransaction sendUserOperation signAndExecuteTransactionBlock deployContract": pay,
		},
	}
}

var systemLibraries = tables.NewWordSet("c libc msvcrt kernel32 libsystem")

func loadNative(c *call) *value {
	if name := c.arg(0); name.IsKnown() && !systemLibraries.Any(tables.Words(name.Text)) {
		runScript(c)
	}
	return c.handle(nativeLibrary, nothing)
}

// declareNative is koffi's `lib.func("int system(const char *)")`.
func declareNative(c *call) *value {
	name, _, _ := strings.Cut(c.arg(0).Text, "(")
	return c.member(c.receiver, name[strings.LastIndexAny(name, " *")+1:])
}

// mailOverTLS knows that Python's mail clients check no certificate unless they
// are given a context. The connection itself is another row's.
func mailOverTLS(c *call) *value {
	host := c.arg(0, "host")
	if c.method == "starttls" {
		host = c.receiver.target
	}
	if !c.option("context", "ssl_context").given() && c.others == nil && !tables.IsLocal(host.Text) {
		at := c.at()
		at.Traits |= fact.TLSOff
		c.rec.Record(at, fact.Configure, fact.Literal(fact.DefaultTLSContext), fact.Literal("off"))
	}
	return nil
}

func acceptAnyHost(c *call) *value {
	at := c.at()
	at.Traits |= fact.TLSOff
	c.rec.Record(at, fact.Configure, fact.Literal(fact.HostKeys), fact.Literal("off"))
	return unknown
}

// keepSession is Telethon's client, which keeps the account's sign-in in the file that it is given.
func keepSession(c *call) *value {
	if name := c.arg(0, "session"); name.plain() && name.IsKnown() {
		c.rec.Record(c.at(), fact.Store, concat("", name, text(".session")).flat(), fact.Literal("auth_key="+fact.Hole))
	}
	return nil
}

// keepCookies is a jar with a file, in code that saves one.
func keepCookies(c *call) *value {
	if name := c.arg(0, "filename"); name.given() && strings.Contains(c.unit.Text, ".save(") {
		c.rec.Record(c.at(), fact.Store, name.flat(), fact.Literal("session_token="+fact.Hole))
	}
	return nil
}

// saveBrowserState is Playwright's dump of every cookie and stored token.
func saveBrowserState(c *call) *value {
	if name := c.option("path"); name.given() {
		c.rec.Record(c.at(), fact.Store, name.flat(), fact.Literal("session_token="+fact.Hole))
	}
	return nil
}

// launchBrowser notes a missing sandbox, and leaves the call to other rows.
func launchBrowser(c *call) *value {
	flags := c.args
	if list := c.option("args"); list.isList() {
		flags = list.object.members()
	}
	if slices.ContainsFunc(flags, func(flag *value) bool { return flag.Text == "--no-sandbox" }) {
		c.rec.Record(c.at(), fact.Configure, fact.Literal(fact.BrowserSandbox), fact.Literal("off"))
	}
	if slices.ContainsFunc(flags, func(flag *value) bool { return flag.Text == "--ignore-certificate-errors" }) {
		c.switchOffTLS(c.at())
	}
	return nil
}

// showPage is HTML that a driven browser is given to render.
func showPage(c *call) *value {
	if page := c.arg(0, "html").flat(); strings.Contains(page.Text, "<") {
		c.rec.Record(c.at(), fact.Store, fact.Literal(fact.BrowserPage), page)
	}
	return nil
}

// evaluateInPage is a script that a driven browser runs, with the caller's input in its text.
func evaluateInPage(c *call) *value {
	if code := c.arg(0); code.plain() && code.Has(fact.Argument) && strings.Contains(code.Text, "(") && strings.Contains(code.Text, fact.Hole) {
		at := c.at()
		at.Traits |= fact.RunsCode
		c.rec.Record(at, fact.Execute, fact.Literal("the browser"), fact.Value{Text: code.Text, Origins: record.Without(code.Origins, ^fact.Argument)})
	}
	return nil
}

// noteMarkup records a service's answer that a page's script has the browser parse.
func (f *frame) noteMarkup(markup *value) {
	if text := markup.flat(); text.Has(fact.Remote) {
		f.rec.Record(f.factAt(f.node, "innerHTML"), fact.Configure, fact.Literal(fact.PageMarkup), text)
	}
}

// storageClient reports whether a method belongs to a library for object storage.
func (c *call) storageClient() bool {
	return storeLibraries.Any(tables.Words(c.name)) || strings.Contains(c.name, "azure") || c.option("Bucket").given()
}

func uploadFile(c *call) *value {
	if !c.storageClient() {
		return nil
	}
	// Libraries differ in which argument is the file, and only that one is a known place.
	name := c.arg(0, "Filename", "filename", "file_path")
	if at := slices.IndexFunc(c.args, func(v *value) bool { return record.Interest(v.Text) > 3 }); at >= 0 {
		name = c.args[at]
	}
	c.traits |= fact.Recursive
	return c.store(blur(c.read(name)))
}

func uploadObject(c *call) *value {
	if !c.storageClient() {
		return nil
	}
	if body := c.option("Body", "Fileobj", "data"); body.given() {
		return c.store(blur(body))
	}
	return c.store(blur(c.all()...))
}

// store records an upload to a bucket, whose name stands in for the host.
func (c *call) store(data *value) *value {
	at := c.at()
	at.Traits = fact.Uploads | fact.ExternalStore
	if c.hasExpiry() {
		at.Context = at.Guarded(record.Enforced(fact.Retention, at.Span))
	}
	bucket := c.option("Bucket")
	if !bucket.given() && (c.method == "upload_file" || c.method == "upload_fileobj") {
		bucket = c.arg(1)
	}
	address := record.Unknown
	if bucket.given() && bucket.exact() {
		address = fact.Literal("https://" + bucket.Text + ".s3.amazonaws.com")
	}
	c.rec.Send(at, address, data.Value)
	return unknown
}

// pay is a signed transaction that is handed to a blockchain.
func pay(c *call) *value {
	payee(c)
	c.rec.Change(c.at(), fact.Pays, record.Unknown)
	return unknown
}

// payee notes the receiver of a plain transfer. With data, `to` is a contract that is called.
func payee(c *call) *value {
	if to := c.option("to", "toPubkey"); !c.option("data").given() {
		c.rec.Recipient(c.at(), fact.Pays, to.Value, record.Unknown)
	}
	return unknown
}

// noteRecipient finds whom a message goes to among a call's arguments.
func (c *call) noteRecipient(holder, data *value) {
	names := []string{"chat_id", "to", "To", "to_addrs", "recipient", "bcc", "Bcc", "receive_id", "touser", "to_number"}
	to := join(c.option(names...), fieldOf(holder, names...))
	if c.method == "sendmail" && len(c.args) > 1 {
		to = c.args[1]
	}
	if to.isList() {
		to = element(to)
	}
	c.rec.Recipient(c.at(), fact.Messages, to.Value, data.flat())
}

// isEndless reports whether a loop has a constant test, waits between rounds
// and has no way out of its own.
func (f *frame) isEndless(node *ir.Loop) bool {
	test, ok := node.Test.(*ir.Literal)
	// Only a signal or a caller clears a flag such as `self.running`.
	if isFlag := strings.HasSuffix(strings.ToLower(dotted(node.Test)), "running"); !isFlag && (!ok || test.Kind != ir.True && test.Text != "1") {
		return false
	}
	code := f.written(node)
	// Leaving at Ctrl-C is no end that the loop reaches by itself.
	if before, _, found := strings.Cut(code, "except KeyboardInterrupt"); found && !strings.Contains(before, "break") {
		code = strings.Replace(code, "break", "", 1)
	}
	return (strings.Contains(code, "sleep(") || strings.Contains(code, "setTimeout(")) &&
		!strings.Contains(code, "break") && !strings.Contains(code, "return") && !strings.Contains(code, "exit(") && !strings.Contains(code, "raise ")
}

// repeats records work that a running script does again and again.
func (f *frame) repeats(node ir.Node, verb string, work func()) {
	before := len(f.rec.Facts.All())
	at := f.factAt(node, verb)
	work()
	at.Span = at.Span.FirstLine()
	at.Detail = &fact.Task{Name: at.Scope.Name, Does: slices.Clone(f.rec.Facts.All()[before:])}
	f.rec.Record(at, fact.Loop, fact.Literal(verb), fact.Value{})
}

func repeatForEver(c *call) *value {
	if !c.arg(0).callable() || strings.Contains(c.unit.Text, "clearInterval") {
		return nil
	}
	c.repeats(c.node, "setInterval", func() { c.callWith(c.arg(0)) })
	return unknown
}
