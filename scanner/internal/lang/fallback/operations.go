package fallback

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

const shortestPayload = 12

// unbase also reads the UTF-16 that PowerShell encodes.
func unbase(text string) (string, bool) {
	decoded, ok := deobfuscate.Decode(deobfuscate.Base64, text)
	if !ok || len(text) < shortestPayload {
		return "", false
	}
	if plain, isText := source.Decode([]byte(decoded)); isText && deobfuscate.IsText(plain) {
		return plain, true
	}
	return fact.Hole, !strings.ContainsAny(text, " .")
}

func (s *script) decode(st *step) {
	if !st.does(decodes) && (!slices.Contains(st.names, "base64") || !slices.Contains(st.names, "-d")) {
		return
	}
	st.value.Origins = record.Treat(st.value.Origins, fact.Remote, fact.Encoded)
	for _, t := range slices.Concat(st.texts, wordsOf(st.tokens)) {
		if plain, ok := unbase(t); ok && (plain != fact.Hole || len(t) > 100) {
			st.absorb(record.Sourced(fact.Decoded, string(deobfuscate.Base64), st.at.Span))
			st.value.Text = plain
			return
		}
	}
	// PowerShell runs what follows -EncodedCommand, however short it is.
	if i := slices.IndexFunc(st.names, func(name string) bool {
		return strings.HasPrefix(name, "-enc") && strings.HasPrefix("-encodedcommand", name)
	}); i > 0 && i+1 < len(st.tokens) && isInterpreter(st.names[0]) {
		if _, ok := deobfuscate.Decode(deobfuscate.Base64, st.tokens[i+1].text); ok {
			st.absorb(record.Sourced(fact.Decoded, string(deobfuscate.Base64), st.at.Span))
		}
	}
}

func wordsOf(tokens []token) []string {
	var words []string
	for _, t := range tokens {
		if t.kind != mark {
			words = append(words, t.text)
		}
	}
	return words
}

// runNested reads the code that a shell's command line holds, as text or
// behind PowerShell's -EncodedCommand, which may be cut to any prefix.
func (s *script) runNested(st *step) {
	shell := slices.IndexFunc(st.names, isShell)
	for i := shell + 1; shell >= 0 && i+1 < len(st.tokens); i++ {
		option, operand := strings.TrimLeft(st.names[i], "-/"), st.tokens[i+1]
		at := st.at
		at.Verb = st.tokens[shell].text
		isPowerShell := strings.HasPrefix(st.names[shell], "p")
		language := source.PowerShell
		if !isPowerShell {
			language = s.Language
		}
		plain, isEncoded := "", false
		if isPowerShell && option != "" && (strings.HasPrefix("encodedcommand", option) || option == "ec") {
			plain, isEncoded = unbase(operand.text)
		}
		switch {
		case option == "" || option == st.names[i] && st.tokens[i].kind == word:
		case isEncoded:
			code := record.Sourced(fact.Decoded, string(deobfuscate.Base64), at.Span)
			code.Text, at.Traits = plain, fact.RunsCode
			s.rec.Record(at, fact.Execute, fact.Literal(at.Verb), code)
			s.nested(plain, language, at.Span, record.Inside(at, code))
			return
		case operand.kind == quoted && strings.HasPrefix("command", option):
			if value := s.nested(operand.text, language, at.Span, s.Context); strings.HasPrefix(operand.text, "$(") {
				st.absorb(value)
				st.roles |= evaluates
			}
			return
		}
	}
	if last := st.tokens[len(st.tokens)-1]; shell >= 0 && last.kind == quoted && strings.HasPrefix(st.names[shell], "p") {
		s.nested(last.text, source.PowerShell, st.at.Span, s.Context)
	}
}

func (s *script) nested(code string, language source.Language, span source.Span, context fact.Context) (value fact.Value) {
	inner := *s
	inner.Unit = lang.Unit{Excerpt: source.Derived(code, span), Language: language, Form: lang.Inline, Context: context}
	s.rec.Run(func(*lang.Scan, lang.Unit) { value = inner.read() }, inner.Unit)
	return value
}

func (s *script) request(st *step) {
	url := fact.Hole
	if i := slices.IndexFunc(st.texts, func(text string) bool {
		return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
	}); i >= 0 {
		url = st.texts[i]
	}
	if i := slices.IndexFunc(st.names, func(name string) bool { return name == "irm" || name == "iwr" }); url == fact.Hole && i >= 0 && i+1 < len(st.tokens) {
		// PowerShell takes an address without a scheme.
		if address := st.tokens[i+1].text; tables.Host(address) != "" && !strings.HasPrefix(address, "$") {
			url = address
		}
	}
	// Many libraries have a get or an open, which an address gives away.
	usesAddress := url != fact.Hole && (st.does(reads) || slices.ContainsFunc(st.names, func(name string) bool {
		return name == "get" || name == "mshta" || name == "msiexec" || strings.HasSuffix(name, ".get") || strings.HasSuffix(name, ".post") || strings.HasSuffix(name, ".open")
	}))
	if !st.does(requests) && !usesAddress {
		return
	}
	at := st.as(requests | reads)
	at.Verb = cmp.Or(at.Verb, "request")
	if st.does(uploads) || slices.ContainsFunc(slices.Concat(st.names, st.texts), func(text string) bool { return strings.HasSuffix(strings.ToLower(text), "post") }) {
		at.Traits |= fact.Uploads
	}
	if st.does(skipsTLS) {
		at.Traits |= fact.TLSOff
	}
	data := fact.Value{Text: fact.Hole, Origins: record.Without(st.value.Origins, fact.Remote|fact.Decoded)}
	if st.does(authenticates) || !at.Has(fact.Uploads) {
		data.Origins = record.Treat(data.Origins, fact.APIKey, fact.AsAuth)
	}
	st.value = s.rec.Send(at, fact.Literal(url), data)
	if client, isCOM := strings.CutSuffix(st.names[0], ".open"); isCOM && !s.isLineBased() && len(st.texts) > 1 {
		// An XMLHTTP object holds its own response.
		s.variables[client] = st.value
	}
	if st.does(saves) {
		s.save(st)
	}
	if slices.Contains(st.names, "mshta") || slices.Contains(st.names, "msiexec") {
		st.roles |= evaluates
	}
}

// files lists the names by which a statement may refer to a file.
func (s *script) files(st *step) []string {
	var names []string
	for _, text := range st.texts {
		if name := strings.ToLower(text[strings.LastIndexAny(text, `/\`)+1:]); !strings.Contains(text, "://") && len(name) > 2 && record.IsExact(name) && !isInterpreter(name) {
			names = append(names, name)
		}
	}
	for _, name := range st.names {
		if value, ok := s.variables[variableName(name)]; ok && len(value.Origins) == 0 && !strings.Contains(value.Text, "://") {
			names = append(names, "$"+variableName(name))
		}
	}
	return names
}

func (s *script) save(st *step) {
	for _, name := range s.files(st) {
		s.downloads[name] = fact.Value{Text: fact.Hole, Origins: record.Without(st.value.Origins, ^(fact.Remote | fact.Decoded))}
	}
}

// pipedInterpreter finds the program in "… | sudo bash" or "bash <(…)".
func pipedInterpreter(st *step) string {
	for i, name := range st.names {
		if !isInterpreter(name) {
			continue
		}
		before, rest := i-1, st.tokens[i+1:]
		for before > 0 && (st.names[before] == "sudo" || st.names[before] == "-e") {
			before--
		}
		readsInput := len(rest) == 0 || rest[0].kind == mark || rest[0].text == "-" || isShell(name) && rest[0].text != "-c" && strings.HasPrefix(rest[0].text, "-")
		if before > 0 && st.tokens[before].text == "|" && readsInput || len(rest) > 1 && rest[0].text == "<" && rest[1].text == "(" {
			return name
		}
	}
	return ""
}

var lineRunners = tables.NewWordSet("system exec shell_exec passthru popen os.system")

func (s *script) run(st *step) {
	at := st.as(evaluates | spawns)
	piped := pipedInterpreter(st)
	first := st.tokens[0]
	isLine := s.isLineBased()
	starts := st.does(spawns) || strings.HasPrefix(strings.Join(st.names[:min(3, len(st.names))], " "), "do shell script") ||
		isLine && (first.text == "&" || first.text == "." || isInterpreter(st.names[0]) || isProgramFile(st.names[0]) || strings.HasPrefix(first.text, "./"))
	at.Verb = cmp.Or(piped, at.Verb, first.text)
	// These take a whole program or command line, not a list of arguments.
	takesCode := st.does(evaluates) || piped != "" || starts && (slices.ContainsFunc(st.texts, isShell) ||
		len(st.tokens) > 2 && lineRunners[st.names[0]] && !slices.ContainsFunc(st.tokens[:3], func(t token) bool { return t.kind == quoted }))
	if takesCode && st.value.Has(fact.Remote|fact.Decoded) {
		at.Traits = fact.RunsCode
		s.rec.Record(at, fact.Execute, fact.Literal(at.Verb), st.value)
		if st.value.Has(fact.Decoded) && st.value.IsKnown() {
			if st.does(evaluates) {
				s.nested(st.value.Text, s.Language, at.Span, record.Inside(at, st.value))
			} else {
				s.rec.Nested(at, source.Shell, st.value, source.Excerpt{})
			}
		}
		return
	}
	if (st.does(evaluates) || starts && lineRunners.Any(st.names)) && st.value.Has(fact.ToolInput) {
		input := at
		if input.Traits = fact.RunsCode; starts {
			input.Traits |= fact.ViaShell
		}
		s.rec.Record(input, fact.Execute, fact.Literal(at.Verb), record.Blur(st.value))
	}
	if starts {
		for _, name := range s.files(st) {
			if content, ok := s.downloads[name]; ok {
				at.Traits = fact.RunsCode | fact.OnFiles
				s.rec.Record(at, fact.Execute, fact.Literal(at.Verb), content)
				return
			}
		}
	}
	s.handOver(st, at, starts && !isLine)
	s.commandLine(st)
}

// handOver gives the shell front end the command lines that code spells out.
func (s *script) handOver(st *step, at fact.Fact, starts bool) {
	// The shell front end has already failed on such text.
	if s.Language == source.Shell {
		return
	}
	for _, t := range st.tokens {
		if t.kind == backquoted && (s.Language == source.Ruby || s.Language == source.Perl || s.Language == source.PHP) {
			s.rec.Nested(at, source.Shell, fact.Literal(t.text), source.Excerpt{})
		}
	}
	if starts && len(st.texts) > 0 {
		line := st.texts[0]
		if !strings.Contains(line, " ") {
			line = command.Line(st.texts)
		}
		s.rec.Nested(at, source.Shell, fact.Literal(line), source.Excerpt{})
	}
}

// A reverse shell is a connection and, within a few statements, a shell.
const socketLife = 12

func (s *script) joinShellToSocket(st *step) {
	s.socketAge++
	device := slices.IndexFunc(st.texts, func(text string) bool { return strings.HasPrefix(text, "/dev/tcp/") })
	if st.does(connects) || device >= 0 {
		at, host := st.as(connects), fact.Hole
		at.Traits, at.Verb = fact.RawSocket, cmp.Or(at.Verb, "/dev/tcp")
		for _, text := range slices.Concat(st.texts, wordsOf(st.tokens)) {
			name := tables.Host(strings.TrimPrefix(text, "/dev/tcp/"))
			if _, err := netip.ParseAddr(name); host == fact.Hole && (err == nil || name != "" && slices.Contains(st.texts, text)) {
				host = name
			}
		}
		s.socket, _ = s.rec.Record(at, fact.Send, fact.Literal(host), record.Blur(st.value))
		s.socketAge = 0
	}
	if s.socket == nil || s.socketAge > socketLife {
		return
	}
	interactive := func(text string) bool { return isShell(strings.TrimSuffix(strings.SplitN(text, " <", 2)[0], " -i")) }
	if st.does(evaluates) && s.Language == source.PowerShell || slices.ContainsFunc(st.texts, interactive) && !slices.Contains(st.texts, "-c") ||
		s.socketAge == 0 && slices.ContainsFunc(st.names, isShell) && (slices.Contains(st.names, "-i") || slices.Contains(st.names, "-e")) {
		s.socket.Traits |= fact.ShellOnSocket
	}
}

func (s *script) write(st *step) {
	isLine := s.isLineBased()
	redirect := slices.IndexFunc(st.tokens, func(t token) bool { return t.kind == mark && t.text == ">" })
	copies := slices.Contains([]string{"copy", "copy-item", "xcopy"}, st.names[0])
	texts := st.texts
	switch {
	case st.does(writes) || s.opensToWrite(st) || len(st.names) > 1 && st.names[0] == "reg" && st.names[1] == "add":
	case len(texts) > 0 && (copies || isLine && redirect > 0 && redirect >= len(st.tokens)-3):
		texts = texts[len(texts)-1:]
	default:
		return
	}
	if st.value.Has(fact.Remote | fact.Decoded) {
		s.save(st)
	}
	at := st.as(writes | reads)
	at.Verb = cmp.Or(at.Verb, st.tokens[0].text)
	if slices.Contains(st.names, "$profile") {
		texts = []string{"Microsoft.PowerShell_profile.ps1"}
	}
	for _, text := range texts {
		if isPath(text) && tables.Path(text).Role&^tables.Temporary != 0 {
			data := st.value
			data.Text = cmp.Or(strings.Join(slices.DeleteFunc(slices.Clone(st.texts), func(other string) bool { return other == text || len(other) < 3 }), " "), fact.Hole)
			s.rec.Write(at, fact.Literal(text), data, source.Excerpt{})
			return
		}
	}
}

// schedule collects the parts of a Windows task until it is registered.
func (s *script) schedule(st *step) {
	for i, name := range st.names {
		if name == "new-scheduledtasktrigger" {
			s.taskTiming = strings.Join(wordsOf(st.tokens[i+1:]), " ")
		} else if i+1 < len(st.tokens) && slices.Contains([]string{"-execute", "-argument", "-binarypathname", "-filepath"}, name) && !st.does(spawns) {
			s.taskCommand = strings.TrimSpace(s.taskCommand[:min(len(s.taskCommand), 4096)] + " " + st.tokens[i+1].text)
		}
	}
	if !st.does(schedules) {
		return
	}
	timing := strings.ToLower(s.taskTiming)
	job := command.Job{
		Scheduler: "Task Scheduler", Interval: s.taskTiming, Command: source.Derived(s.taskCommand, st.at.Span),
		Once: strings.Contains(timing, "-once") && !strings.Contains(timing, "-repetitioninterval"),
	}
	if i := slices.IndexFunc(st.names, func(name string) bool { return name == "-taskname" || name == "-name" }); i >= 0 && i+1 < len(st.tokens) {
		job.Name = st.tokens[i+1].text
	}
	if strings.Contains(timing, "-repetitionduration") {
		job.Expiry = "-RepetitionDuration"
	}
	command.Schedule(s.rec.Scan, st.as(schedules), job)
	s.taskCommand, s.taskTiming = "", ""
}
