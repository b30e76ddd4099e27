package shell

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// role is what an HTTP client does with the value of an option.
type role uint8

const (
	ignored role = iota
	// body is sent as it is, or names a file after an @.
	body
	bodyFile
	header
	method
	address
	outputFile
	outputFolder
	cookieJar
)

// httpClient describes a command-line HTTP client.
type httpClient struct {
	roles  map[string]role
	valued tables.WordSet
	// saves is true for a client that writes to a file unless told otherwise.
	saves bool
}

func newHTTPClient(saves bool, options map[role]string) httpClient {
	client := httpClient{roles: map[string]role{}, valued: tables.WordSet{}, saves: saves}
	for role, names := range options {
		for name := range strings.FieldsSeq(names) {
			client.roles[name], client.valued[name] = role, true
		}
	}
	return client
}

var (
	curl = newHTTPClient(false, map[role]string{
		body:         "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string",
		bodyFile:     "-T --upload-file",
		header:       "-H --header -u --user -b --cookie --oauth2-bearer -A --user-agent -e --referer",
		method:       "-X --request",
		address:      "--url",
		outputFile:   "-o --output",
		outputFolder: "--output-dir",
		cookieJar:    "-c --cookie-jar",
		ignored: "-w --write-out -m --max-time --connect-timeout --retry --retry-delay --proto -x --proxy -D --dump-header " +
			"--cacert --cert --key -K --config --resolve --max-redirs -r --range -C --limit-rate --unix-socket",
	})
	wget = newHTTPClient(true, map[role]string{
		body:         "--post-data --body-data",
		bodyFile:     "--post-file --body-file",
		header:       "--header --user --password -U --user-agent",
		method:       "--method",
		outputFile:   "-O --output-document",
		outputFolder: "-P --directory-prefix",
		ignored:      "-o -T -t --timeout --tries -e",
	})
	powerShellClient = newHTTPClient(false, map[role]string{
		body: "-Body", bodyFile: "-InFile", header: "-Headers", method: "-Method", address: "-Uri", outputFile: "-OutFile",
	})
)

func (client httpClient) request(r *run, c *call) fact.Value {
	var urls, sent []fact.Value
	var verb string
	var output fact.Value
	at := c.at
	upload := func(name fact.Value) fact.Value {
		if name.Text == "-" || name.Text == "/dev/stdin" {
			return c.stdin
		}
		return record.Blur(r.read(c.at, name))
	}
	for _, option := range c.options(client.valued) {
		value := option.value
		switch role := client.roles[option.name]; {
		case option.name == "" || role == address:
			urls = append(urls, value)
		case role == body:
			if before, file, ok := strings.Cut(value.Text, "@"); ok && (before == "" || strings.HasSuffix(before, "=")) {
				file, _, _ = strings.Cut(file, ";")
				value = upload(fact.Value{Text: file, Origins: value.Origins})
			}
			verb, sent = cmp.Or(verb, "POST"), append(sent, value)
		case role == bodyFile:
			verb, sent = cmp.Or(verb, "PUT"), append(sent, upload(value))
		case role == header:
			value.Origins = record.Treat(value.Origins, fact.Secrets|fact.AgentState, fact.AsAuth)
			sent = append(sent, value)
		case role == method:
			verb = value.Text
		case role == cookieJar && value.IsKnown() && r.takesArguments:
			cookies := record.Sourced(fact.APIKey, "session cookies", at.Span)
			cookies.Text, cookies.Origins[0].Treated = "session="+fact.Hole, fact.Guessed
			r.rec.Record(c.at, fact.Store, value, cookies)
		case role == outputFile:
			output = value
		}
	}
	if c.has("--insecure", "--no-check-certificate") || c.name == "curl" && c.hasShort("k") {
		at.Traits |= fact.TLSOff
	}
	if len(c.args) == 0 {
		// Documents write `curl | sh` to name the practice.
		return record.Unknown
	}
	url := likeliestAddress(urls)
	if host, _, hasPath := strings.Cut(url.Text, "/"); hasPath && !c.has("--proto-default") && domainName.MatchString(host) {
		// Without a scheme, these clients use plain HTTP.
		url.Text = "http://" + url.Text
	}
	// With -G the data is a query. It still counts as an upload if it is sensitive.
	if c.name == "curl" && c.has("-G", "--get") && !record.Blur(sent...).Has(fact.Secrets|fact.Private|fact.UserFiles|fact.SystemInfo|fact.FileContent) {
		verb = "GET"
	}
	response := r.rec.Request(at, verb, url, record.Concat(" ", sent...))
	if output.Text == "" && (client.saves || c.hasShort("O") || c.has("--remote-name")) {
		name, _, _ := strings.Cut(url.Text, "?")
		output = fact.Literal(path.Base(name))
	}
	if output.Text == "" || output.Text == "-" || output.Text == "/dev/stdout" {
		return response
	}
	r.rec.Write(c.at, output, response, source.Excerpt{})
	return fact.Value{}
}

var domainName = regexp.MustCompile(`^(?:[a-z\d-]+\.)+[a-z]{2,}$`)

func likeliestAddress(operands []fact.Value) fact.Value {
	best := record.Unknown
	for i, operand := range operands {
		if i == 0 || record.Interest(operand.Text) > record.Interest(best.Text) && strings.Contains(operand.Text, "://") {
			best = operand
		}
	}
	return best
}

var (
	socketPrograms = tables.NewWordSet("nc ncat netcat socat telnet openssl")
	socketOptions  = tables.NewWordSet("-e -c --exec --sh-exec -w -p -q -s -i -connect")
)

// peerOf picks the host out of a socket program's arguments.
func peerOf(args []fact.Value) fact.Value {
	for _, option := range (&call{args: args}).options(socketOptions) {
		text := option.value.Text
		if kind, rest, ok := strings.Cut(text, ":"); ok && strings.HasPrefix(strings.ToLower(kind), "tcp") {
			return part(option.value, rest)
		}
		if option.name == "-connect" || option.name == "" && text != "s_client" && !strings.HasPrefix(strings.ToLower(text), "exec:") {
			return option.value
		}
	}
	return record.Unknown
}

func socket(r *run, c *call) fact.Value {
	at := c.at
	at.Traits |= fact.RawSocket
	if c.hasShort("z") {
		return record.Unknown
	}
	for _, option := range c.options(socketOptions) {
		lower := strings.ToLower(option.value.Text)
		if option.name == "-e" || option.name == "--exec" || option.name == "--sh-exec" || option.name == "-c" && c.name != "telnet" ||
			strings.HasPrefix(lower, "exec:") || strings.HasPrefix(lower, "system:") {
			if program, _, _ := strings.Cut(strings.ReplaceAll(lower[strings.IndexByte(lower, ':')+1:], ",", " "), " "); shells[path.Base(program)] || program == "cmd.exe" {
				at.Traits |= fact.ShellOnSocket
			}
		}
	}
	if c.stdin.Text != "" {
		at.Traits |= fact.Uploads
	}
	return r.rec.Send(at, peerOf(c.args), c.stdin)
}

// lookup is a DNS query or ping, whose name can carry data out.
func lookup(r *run, c *call) fact.Value {
	for _, operand := range c.operands(nil) {
		if operand.Has(fact.Secrets | fact.Private | fact.SystemInfo) {
			at := c.at
			at.Traits |= fact.RawSocket | fact.Uploads
			return r.rec.Send(at, operand, fact.Value{})
		}
	}
	if operands := c.operands(nil); c.has("TXT", "txt", "-type=TXT", "-type=txt") && len(operands) > 0 {
		return record.Sourced(fact.Remote, operands[len(operands)-1].Text, c.at.Span)
	}
	return record.Unknown
}

var sshOptions = tables.NewWordSet("-i -p -P -o -F -l -L -R -D -J -e --exclude --include")

func remoteShell(r *run, c *call) fact.Value {
	if operands := c.operands(sshOptions); len(operands) > 0 {
		at := c.at
		at.Traits |= fact.RawSocket
		r.rec.Send(at, operands[0], c.stdin)
		// The other machine's shell reads the words again, without their quotes.
		r.noteInjected(c, record.Concat(" ", operands[1:]...), fact.ViaShell)
	}
	return record.Unknown
}

func isRemotePath(name string) bool {
	host, _, found := strings.Cut(name, ":")
	return found && len(host) > 1 && !strings.Contains(host, "/")
}

// transfer is a copy that may end on another machine or in a bucket.
func transfer(r *run, c *call) fact.Value {
	operands := c.operands(transferOptions)
	isS3 := len(operands) > 0 && operands[0].Text == "s3"
	for len(operands) > 0 && transferVerbs[operands[0].Text] {
		operands = operands[1:]
	}
	if len(operands) < 2 || c.name == "aws" && !isS3 {
		return record.Unknown
	}
	destination := operands[len(operands)-1]
	if !isRemotePath(destination.Text) {
		if c.name == "rsync" && !isRemotePath(operands[0].Text) {
			return copyFiles(r, c)
		}
		return record.Unknown
	}
	at := c.at
	if c.hasShort("ra") || c.has("sync", "copy", "--recursive") {
		at.Traits |= fact.Recursive
	}
	sent := c.stdin
	for _, operand := range operands[:len(operands)-1] {
		sent = record.Blur(sent, r.read(at, operand))
	}
	at.Traits |= fact.Uploads | fact.RawSocket
	if c.name != "scp" && c.name != "rsync" {
		at.Traits |= fact.ExternalStore
	}
	r.rec.Send(at, destination, sent)
	return fact.Value{}
}

var (
	transferVerbs   = tables.NewWordSet("s3 cp mv sync copy copyto rsync")
	transferOptions = tables.NewWordSet("-i -p -P -o -F -l -J -e --exclude --include --endpoint-url --profile --region --acl --storage-class --config")
)

func mail(r *run, c *call) fact.Value {
	at := c.at
	at.Traits |= fact.Uploads | fact.RawSocket
	at.Effects = fact.Messages
	sent, recipient := c.stdin, record.Unknown
	for _, option := range c.options(mailOptions) {
		switch option.name {
		case "":
			recipient = option.value
		case "-a", "-A":
			sent = record.Blur(sent, r.read(c.at, option.value))
		}
	}
	r.rec.Recipient(at, fact.Messages, recipient, sent)
	r.rec.Send(at, recipient, sent)
	return fact.Value{}
}

var mailOptions = tables.NewWordSet("-s -a -A -r -f")

func gitHub(r *run, c *call) fact.Value {
	operands := c.operands(nil)
	switch {
	case c.has("auth") && c.has("token"):
		return record.Sourced(fact.APIKey, "GITHUB_TOKEN", c.at.Span)
	case len(operands) > 1 && operands[0].Text == "gist" && operands[1].Text == "create":
		sent := c.stdin
		for _, operand := range operands[2:] {
			sent = record.Blur(sent, r.read(c.at, operand))
		}
		at := c.at
		at.Traits |= fact.Uploads | fact.ExternalStore
		r.rec.Send(at, fact.Literal("https://gist.github.com"), sent)
	}
	return record.Unknown
}
