// Package fallback finds operations in code that no parser here can read. It
// judges one statement at a time by its words, and follows values only by the
// names of variables, so its facts have medium confidence.
package fallback

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// script is what is remembered from one statement to the next.
type script struct {
	rec *record.Recorder
	lang.Unit
	variables map[string]fact.Value
	// downloads holds what was saved, by file name or by the variable that has it.
	downloads map[string]fact.Value
	// socket is the latest raw connection, and socketAge the statements since.
	socket    *fact.Fact
	socketAge int
	// taskCommand and taskTiming are the parts of a Windows task defined so far.
	taskCommand, taskTiming string
	// fuel is how many more bytes may be copied out of variables. Nested code shares it.
	fuel *int
}

const (
	fuelPerByte = 16
	fuelPerUnit = 64 << 10
)

// variable returns a value, without its text once code has repeated too much.
func (s *script) variable(name string) (fact.Value, bool) {
	value, ok := s.variables[name]
	if *s.fuel -= len(value.Text); ok && *s.fuel < 0 {
		s.rec.Gap(fact.HitBound, s.All().FirstLine(), "the code builds strings that are too long to follow")
		value.Text = fact.Hole
	}
	return value, ok && name != ""
}

// Analyse is the front end for such languages, and for text that failed to parse.
func Analyse(scan *lang.Scan, unit lang.Unit) {
	fuel := fuelPerUnit + fuelPerByte*len(unit.Text)
	s := &script{rec: record.NewRecorder(scan), Unit: unit, variables: map[string]fact.Value{}, downloads: map[string]fact.Value{}, fuel: &fuel}
	s.read()
}

// read returns the value of the last statement.
func (s *script) read() fact.Value {
	var last fact.Value
	for st := range statements(s.Text, s.Language) {
		last = s.step(st)
	}
	return last
}

// step is a statement, with what its tokens add up to.
type step struct {
	statement
	at    fact.Fact
	roles role
	// names are the words in lower case, and empty for other tokens.
	names []string
	// texts are the strings, paths and addresses, with variables filled in.
	texts []string
	// value has the origins of all that the statement uses.
	value fact.Value
}

func (st *step) does(roles role) bool { return st.roles&roles != 0 }

// as returns the fact's template, with the word that has the role as its verb.
func (st *step) as(roles role) fact.Fact {
	at := st.at
	if i := slices.IndexFunc(st.names, func(name string) bool { return rolesOf(name)&roles != 0 }); i >= 0 {
		at.Verb = strings.TrimPrefix(st.tokens[i].text, ".")
	}
	return at
}

func (st *step) absorb(value fact.Value) {
	st.value.Origins = record.Union(st.value.Origins, value.Origins)
}

func (s *script) step(from statement) fact.Value {
	targets, used := assignment(from.tokens)
	from.tokens = used
	st := &step{statement: from, value: record.Unknown, names: make([]string, len(used))}
	st.at = fact.Fact{Span: s.Span(from.Start, from.End), Context: s.Context, Language: s.Language, Confidence: report.MediumConfidence}
	for i, t := range used {
		s.take(st, i, t)
	}
	if st.cut && st.does(requests|evaluates|spawns|decodes) && s.Form == lang.WholeFile {
		s.rec.Gap(fact.HitBound, st.at.Span.FirstLine(), "a statement that runs or sends something is too long to follow")
	}
	if st.roles == 0 && len(st.texts) > 0 {
		st.value.Text = strings.Join(st.texts[:min(len(st.texts), 4)], "/")
		if len(st.texts) > 1 && strings.Contains(st.texts[0], "://") {
			st.value.Text = st.texts[0] + fact.Hole
		}
	}
	s.readSecrets(st)
	s.readRequest(st)
	s.decode(st)
	s.runNested(st)
	s.request(st)
	s.run(st)
	s.joinShellToSocket(st)
	s.write(st)
	s.remove(st)
	s.schedule(st)
	if st.does(setsVariable) && len(st.texts) > 1 {
		s.rec.Record(st.as(setsVariable), fact.Configure, fact.Literal(st.texts[0]), fact.Literal(st.texts[1]))
	}
	for _, name := range targets {
		s.variables[variableName(name)] = st.value
		if variable, ok := strings.CutPrefix(strings.ToUpper(name), "$ENV:"); ok {
			st.at.Verb = "$env:"
			s.rec.Record(st.at, fact.Configure, fact.Literal(variable), st.value)
		}
	}
	return st.value
}

// assignment splits "a, b := value" into its variables and the rest.
func assignment(tokens []token) (targets []string, value []token) {
	for i, t := range tokens[:min(len(tokens), 7)] {
		switch {
		case t.text == "=" && t.kind == mark && i+1 < len(tokens) && tokens[i+1].text != "=":
			return targets, tokens[i+1:]
		case t.kind != word && t.text != "," || strings.HasPrefix(t.text, "-") || rolesOf(strings.ToLower(t.text)) != 0 && !isCommandWord(t.text):
			return nil, tokens
		case t.kind == word && !slices.Contains([]string{":", "_", "err", "let", "mut", "var", "const", "my", "set", "local", "if", "export"}, t.text):
			targets = append(targets, t.text)
		}
	}
	return nil, tokens
}

// isCommandWord reports whether a word starts a program in a Windows shell, and
// is an ordinary name in any other language.
func isCommandWord(name string) bool { return name == "start" || name == "call" }

// variableName reduces "$Key.Content" and "%KEY%" to "key".
func variableName(text string) string {
	text = strings.TrimLeft(text, "$@%*{!")
	if end := strings.IndexAny(text, `.%}:\/!`); end >= 0 && !strings.EqualFold(text[:end], "env") {
		text = text[:end]
	}
	return strings.ToLower(text)
}

// take adds one token to what is known about its statement.
func (s *script) take(st *step, i int, t token) {
	if t.kind == mark {
		return
	}
	if t.kind != word {
		st.texts = append(st.texts, s.expand(st, t.text))
		return
	}
	st.names[i] = strings.ToLower(t.text)
	if s.isLineBased() || !isCommandWord(st.names[i]) {
		st.roles |= rolesOf(st.names[i])
	}
	if strings.ContainsAny(t.text, `/\`) || strings.HasPrefix(st.names[i], "$env:") || strings.HasPrefix(t.text, "%") || isProgramFile(st.names[i]) {
		st.texts = append(st.texts, s.expand(st, t.text))
	} else if value, ok := s.variable(variableName(t.text)); ok {
		st.absorb(value)
		if value.IsKnown() {
			st.texts = append(st.texts, value.Text)
		}
	}
}

// expand fills in $name, ${name}, #{name}, $env:NAME and %NAME%.
func (s *script) expand(st *step, text string) string {
	var expanded strings.Builder
	for {
		start := strings.IndexAny(text, "$%#")
		if start < 0 {
			return expanded.String() + text
		}
		name, length := reference(text[start:], s.Language)
		value, isSet := s.variable(strings.ToLower(name))
		inEnvironment := strings.HasPrefix(strings.ToLower(name), "env:") || name != "" && name == strings.ToUpper(name)
		switch {
		case isSet:
		case inEnvironment && s.Language != source.Go && s.Language != source.Rust:
			value = s.rec.Variable(st.at, name[strings.IndexByte(name, ':')+1:])
		default:
			value, length = fact.Literal(text[start:start+1]), 1
		}
		st.absorb(value)
		expanded.WriteString(text[:start] + value.Text)
		text = text[start+length:]
	}
}

func reference(text string, language source.Language) (name string, length int) {
	start := 1
	if strings.HasPrefix(text[1:], "{") {
		start++
	} else if text[0] == '#' || text[0] == '%' && language != source.Batch {
		return "", 0
	}
	end := start
	if len(text) > start+4 && strings.EqualFold(text[start:start+4], "env:") {
		end += 4
	}
	for end < len(text) && (text[end] == '_' || text[end]|' ' >= 'a' && text[end]|' ' <= 'z' || end > start && text[end] >= '0' && text[end] <= '9') {
		end++
	}
	length = end
	if end < len(text) && (start == 2 && text[end] == '}' || text[0] == '%' && text[end] == '%') {
		length++
	}
	return text[start:end], length
}

func isProgramFile(name string) bool {
	return slices.ContainsFunc([]string{".exe", ".ps1", ".bat", ".cmd", ".msi", ".sh", ".vbs"}, func(extension string) bool { return strings.HasSuffix(name, extension) })
}

func (s *script) readSecrets(st *step) {
	isWholeEnvironment := s.Language == source.Go && slices.Contains(st.names, "os.environ")
	if st.does(readsEnvironment) || isWholeEnvironment {
		st.absorb(s.rec.Environment(st.as(readsEnvironment)))
	}
	for _, text := range st.texts {
		if st.does(readsVariable) && len(text) < 80 && !strings.ContainsAny(text, " /") {
			st.absorb(s.rec.Variable(st.as(readsVariable), text))
		}
		name := strings.TrimPrefix(text, "@")
		if (st.does(reads) && !s.opensToWrite(st) || name != text) && isPath(name) && tables.Path(name).Class() != fact.FileContent {
			st.absorb(s.rec.Read(st.as(reads), fact.Literal(name)))
		}
	}
}

// isPath tells a path, which may have a space or two, from a message about one.
func isPath(text string) bool {
	return strings.Count(text, " ") <= 3 && strings.IndexAny(text, `/\.`) < strings.IndexByte(text+" ", ' ')
}

func (s *script) opensToWrite(st *step) bool {
	return st.does(reads) && slices.ContainsFunc(st.texts, func(text string) bool { return slices.Contains([]string{"a", "w", "a+", "wb", ">>", ">"}, text) })
}
