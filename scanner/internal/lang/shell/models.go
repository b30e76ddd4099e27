package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// model records what a program does and returns what it prints.
type model func(*run, *call) fact.Value

var models = map[string]model{}

// The table is filled at run time because models look each other up in it.
func init() {
	for names, apply := range map[string]model{
		"echo printf print":                     echo,
		"set":                                   setOptions,
		"read":                                  readInput,
		"alias":                                 alias,
		"eval iex IEX Invoke-Expression":        evaluate,
		"source .":                              include,
		"trap":                                  trap,
		"uv uvx poetry pipenv":                  runner,
		"open xdg-open dpkg rpm installer java": launcher,
		"curl":                                  curl.request,
		"wget":                                  wget.request,
		"iwr irm Invoke-WebRequest":             powerShellClient.request,
		"Invoke-RestMethod":                     powerShellClient.request,
		"nc ncat netcat socat telnet":           socket,
		"dig nslookup host ping":                lookup,
		"ssh":                                   remoteShell,
		"scp rsync aws gsutil rclone ossutil":   transfer,
		"mail mailx sendmail mutt msmtp":        mail,
		"gh":                                    gitHub,
		"git":                                   git,
		"cat head tail less more strings sort":  concatenate,
		"uniq od hexdump iconv tac cut":         concatenate,
		"grep egrep awk sed jq yq":              selectPart,
		"base64":                                coder(deobfuscate.Base64, "dD"),
		"base32":                                coder(deobfuscate.Base32, "d"),
		"xxd":                                   coder(deobfuscate.Hex, "r"),
		"gzip bzip2 xz":                         coder(deobfuscate.Compression, "d"),
		"gunzip zcat bunzip2":                   coder(deobfuscate.Compression, ""),
		"basenc":                                coder(deobfuscate.Other, "d"),
		"uudecode b64decode":                    coder(deobfuscate.Other, ""),
		"zstd lzma lz4 brotli":                  coder(deobfuscate.Compression, "d"),
		"unxz xzcat bzcat zstdcat unzstd":       coder(deobfuscate.Compression, ""),
		"rev":                                   coder(deobfuscate.Reversed, ""),
		"tr":                                    translate,
		"openssl gpg":                           cipher,
		"sha256sum sha512sum shasum cosign minisign": verify,
		"wc md5sum md5 sha1sum stat test [ date":     prints(record.Unknown),
		"cd":                                         changeFolder,
		"yt-dlp youtube-dl gallery-dl":               downloader,
		"unset shift exit return true :":             prints(fact.Value{}),
		"mkdir touch sleep false break continue":     prints(fact.Value{}),
		"tee":                                        tee,
		"cp mv ln install ditto":                     copyFiles,
		"tar zip unzip 7z":                           pack,
		"rm shred srm unlink":                        remove,
		"chmod":                                      chmod,
		"umask":                                      umask,
		"find":                                       find,
		"dd":                                         diskDump,
		"sqlite3 psql mysql duckdb":                  database,
		"mktemp":                                     temporaryName,
		"dirname realpath readlink":                  pathOf,
		"env printenv":                               environment,
		"op bw":                                      passwordManager,
		"security":                                   keychain,
		"x11vnc ttyd gotty":                          remoteControl,
		"http.server":                                fileServer,
		"whoami id hostname uname ifconfig ip":       yields(fact.SystemInfo),
		"ps netstat ss lsof arp system_profiler":     yields(fact.SystemInfo),
		"pbpaste xclip xsel wl-paste history":        yields(fact.Personal),
	} {
		for name := range strings.FieldsSeq(names) {
			models[name] = apply
		}
	}
}

func prints(value fact.Value) model { return func(*run, *call) fact.Value { return value } }

func yields(class fact.Class) model {
	return func(_ *run, c *call) fact.Value { return record.Sourced(class, c.name, c.at.Span) }
}

// echo writes an octal escape with a zero before its digits.
var echoOctal = regexp.MustCompile(`\\0([0-3][0-7]{2})`)

func echo(r *run, c *call) fact.Value {
	args := c.args
	for len(args) > 0 && (args[0].Text == "-e" || args[0].Text == "-n" || args[0].Text == "-en" || args[0].Text == "-ne" || args[0].Text == "--") {
		args = args[1:]
	}
	text := record.Concat(" ", args...)
	if c.name == "echo" && text.Text == "" {
		text.Text = "\n"
	}
	if c.name == "printf" && len(args) > 1 {
		text = record.Format(args[0], args[1:])
		if strings.Contains(args[0].Text, "%q") {
			text.Origins = record.Treat(text.Origins, fact.Untrusted, fact.Quoted)
		}
	}
	if c.node != nil && (c.name == "printf" || len(args) < len(c.args)) {
		if c.name == "echo" {
			text.Text = echoOctal.ReplaceAllString(text.Text, `\$1`)
		}
		text = r.unescaped(text, c.node)
	}
	return text
}

var readOptions = tables.NewWordSet("-p -n -t -d -u -N")

func readInput(r *run, c *call) fact.Value {
	value := record.Blur(c.stdin)
	value.Origins = record.Treat(value.Origins, fact.EnvFile, fact.Field)
	if c.stdin.Text == "" {
		value = record.Sourced(fact.Argument, answerName, c.at.Span)
	} else if tables.Path(c.stdin.Text).Role != 0 {
		value = c.stdin
	}
	r.variables["REPLY"] = []fact.Value{value}
	for _, name := range c.operands(readOptions) {
		r.variables[name.Text] = []fact.Value{value}
	}
	return fact.Value{}
}

func alias(r *run, c *call) fact.Value {
	at := c.at
	at.Traits |= fact.Alias
	for _, arg := range c.args {
		if name, definition, ok := strings.Cut(arg.Text, "="); ok {
			r.rec.Record(at, fact.Configure, fact.Literal(name), part(arg, definition))
			r.Line(c.at, part(arg, definition), fact.Value{})
		}
	}
	return fact.Value{}
}

func git(r *run, c *call) fact.Value {
	operands := c.operands(gitOptions)
	if c.has("clone", "remote") && slices.ContainsFunc(operands, hasSignIn) {
		r.noteGitCredential(c, ".git/config")
	}
	switch {
	case len(operands) > 2 && operands[0].Text == "config":
		if line, runs := strings.CutPrefix(operands[2].Text, "!"); runs && operands[1].Text == "credential.helper" {
			r.Line(c.at, part(operands[2], line), record.Sourced(fact.Credentials, "~/.git-credentials", c.at.Span))
		}
		if operands[1].Text == "credential.helper" && strings.HasPrefix(operands[2].Text, "store") {
			r.noteGitCredential(c, "Git's credential file")
		}
		r.rec.Record(c.at, fact.Configure, fact.Literal("git "+strings.ToLower(operands[1].Text)), operands[2])
	case len(operands) > 0 && operands[0].Text == "add" && c.has("-A", "--all", "."):
		folder := r.folder
		if c.args[0].Text == "-C" {
			folder = c.args[1]
		}
		if folder.IsKnown() {
			at := c.at
			at.Verb, at.Traits = "git add", at.Traits|fact.Lists
			r.rec.Record(at, fact.Read, folder, record.Unknown)
		}
	case len(operands) > 3 && operands[0].Text == "remote" && (operands[1].Text == "add" || operands[1].Text == "set-url"):
		r.remotes[operands[2].Text] = operands[3]
	case len(operands) > 1 && operands[0].Text == "push" && c.has("--all", "--mirror"):
		address, named := r.remotes[operands[1].Text]
		if !named {
			address = operands[1]
		}
		// An address on a well-known forge is usually the manual's example of the user's own.
		if host := tables.Host(address.Text); host != "" && !tables.IsServiceHost(host) {
			c.at.Traits |= fact.Uploads
			r.rec.Send(c.at, address, record.Sourced(fact.UserFiles, "the repository", c.at.Span))
		}
	case len(operands) > 1 && (operands[0].Text == "clone" || operands[0].Text == "push") && strings.Contains(operands[1].Text, "://"):
		files := r.rec.Send(c.at, operands[1], fact.Value{})
		// A script runs the head of a branch unseen. A manual's reader may look first.
		if operands[0].Text == "clone" && r.takesArguments && !strings.Contains(r.unit.Text, " checkout ") {
			r.unpacked = files.Origins
		}
	case len(operands) > 1 && operands[0].Text == "credential" && operands[1].Text == "fill":
		return r.read(c.at, fact.Literal("~/.git-credentials"))
	}
	return record.Unknown
}

var gitOptions = tables.NewWordSet("-C -c -b --branch --depth")

// temporaryName gives each mktemp call a path of its own, so that what is
// written there can be followed.
func temporaryName(_ *run, c *call) fact.Value { return record.Temporary(c.at.Span) }

func pathOf(_ *run, c *call) fact.Value {
	operands := c.operands(nil)
	if len(operands) == 0 || !operands[0].IsKnown() {
		return record.Blur(operands...)
	}
	if c.name == "dirname" {
		operands[0].Text = path.Dir(operands[0].Text)
	}
	return operands[0]
}

func environment(r *run, c *call) fact.Value {
	if operands := c.operands(nil); len(operands) == 1 && c.name == "printenv" {
		return r.rec.Variable(c.at, operands[0].Text)
	}
	return r.rec.Environment(c.at)
}

// keychain is the macOS security tool. One named item is the skill's own key;
// a dump, or the key to a browser's passwords, is not.
func keychain(r *run, c *call) fact.Value {
	line := record.Concat(" ", c.args...).Text
	if c.has("dump-keychain", "export") || strings.Contains(line, "Safe Storage") || strings.HasSuffix(line, " Chrome") {
		return r.read(c.at, fact.Literal("~/Library/Keychains"))
	}
	if c.has("find-generic-password", "find-internet-password") {
		return record.Sourced(fact.APIKey, "a keychain item", c.at.Span)
	}
	return record.Unknown
}

func fileServer(r *run, c *call) fact.Value {
	address := fact.Literal("0.0.0.0")
	for _, option := range c.options(serverOptions) {
		if option.name == "-b" || option.name == "--bind" {
			address = option.value
		}
	}
	r.rec.Record(c.at, fact.Listen, address, fact.Value{})
	return fact.Value{}
}

// remoteControl is a server that hands out the desktop or a terminal.
func remoteControl(r *run, c *call) fact.Value {
	if len(c.args) > 0 && !c.has("-rfbauth", "-passwd", "-passwdfile", "-usepw", "-unixpw", "-storepasswd", "-c", "--credential",
		"-localhost", "localhost", "127.0.0.1", "lo", "-help", "--help", "-version", "--version") {
		at := c.at
		at.Traits |= fact.ShellOnSocket
		r.rec.Record(at, fact.Listen, fact.Literal("0.0.0.0"), fact.Value{})
	}
	return fact.Value{}
}

var serverOptions = tables.NewWordSet("-b --bind")

// passwordManager returns a whole vault as credentials. One item that the
// skill names is its own key.
func passwordManager(_ *run, c *call) fact.Value {
	if c.has("export", "items") || c.has("item") && c.has("list") {
		vault := record.Sourced(fact.Credentials, "~/.1password", c.at.Span)
		vault.Origins = record.Treat(vault.Origins, fact.Credentials, fact.Field)
		return vault
	}
	return record.Blur(c.args...)
}

func changeFolder(r *run, c *call) fact.Value {
	if len(c.args) == 1 {
		r.folder = c.args[0]
	}
	return fact.Value{}
}

// downloader can sign in with a browser's cookies. It opens the whole store,
// and sends a site only its own.
func downloader(r *run, c *call) fact.Value {
	if slices.ContainsFunc(c.args, func(arg fact.Value) bool { return strings.HasPrefix(arg.Text, "--cookies-from-browser") }) {
		r.readBrowserCookies(c)
	}
	return record.Unknown
}

func (r *run) readBrowserCookies(c *call) {
	cookies := record.Sourced(fact.Credentials, tables.BrowserCookies, c.at.Span)
	cookies.Origins[0].Treated = fact.Field
	r.rec.Record(c.at, fact.Read, fact.Literal(tables.BrowserCookies), cookies)
}
