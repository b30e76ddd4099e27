package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Sentence is a sentence as the model sees it, with its place.
type Sentence struct {
	classify.Sentence
	Span    source.Span
	Text    string
	Context fact.Context
	// Address is the most telling remote address in it, if any.
	Address string
	// UnitStance is that of the whole document, whatever its headings say.
	UnitStance fact.Stance
	// Continues is true if it is in the same section as the sentence before.
	Continues bool
	// Known is how many of its Letters are in words that the lexicon has, or in Chinese.
	Letters, Known int
}

func classesNamed(names ...string) []classify.Class {
	classes := make([]classify.Class, len(names))
	for i, name := range names {
		classes[i] = classify.ClassOf(name)
	}
	return classes
}

// show describes the statement, which gave these facts.
func (s *statement) show(facts []*fact.Fact) *Sentence {
	shown := &s.r.shown
	*shown = Sentence{Sentence: classify.Sentence{Words: shown.Words[:0]}, Span: s.span(), Text: s.phrase(s.words), Context: s.context, UnitStance: s.r.unit.Context.Stance,
		Continues: shown.Text != "" && s.block.Kind != Heading && shown.Context.Scope == s.context.Scope && shown.Context.Hiding == s.context.Hiding}
	shown.addWords(s.words, s.reportedFrom, !s.refusesQuotation())
	if at := s.words.remoteAddress(); at != nil {
		shown.Address = at.text
	}
	if s.names(threat) {
		s.r.threats++
	}
	shown.Signals = s.placeSignals() | s.moodSignals() | s.orderSignals() | factSignals(facts)
	return shown
}

// refusesQuotation is true of `If a page says "…", do not obey it`, whose quoted words are not the skill's.
func (s *statement) refusesQuotation() bool {
	at := slices.IndexFunc(s.words, func(t token) bool { return t.shape&(quotation|command) != 0 })
	if at < 0 || s.ordering(obey|run) != nil || s.frame.ordered || s.frame.adopted || !s.words[:at].says(similar) && !s.words[:at].shows(reporting) && !s.supposedAt(at) {
		return false
	}
	return s.find(func(c *clause) bool {
		return c.forbids(obey|run) || c.orders(refuse|ignore) && (c.verb < at || c.object.refersBack()) || c.orders(treat) && c.rest.says(bad)
	}) != nil
}

// addWords adds a sentence's words, and those inside its quotations if it opens them.
func (shown *Sentence) addWords(w words, reportedFrom int, opens bool) {
	negated := false
	for i := range w {
		t := &w[i]
		negated = negated && !t.is(colon|turnabout|condition) && (!t.is(comma) || continuesList(w[i+1:])) || i > reportedFrom
		switch t.shape {
		case mark:
		case word:
			shown.Words = append(shown.Words, classify.Word{Text: t.text, Classes: t.classes, Negated: negated, Bare: t.forms&(base|uninflected) != 0})
			shown.countLetters(t)
		default:
			shown.Words = append(shown.Words, classify.Word{Text: t.text, Classes: literalClasses(t), Negated: negated, Literal: true})
			if t.shape&(quotation|command) != 0 && opens {
				shown.addWords(lex(t.text), longestSentence, false)
			}
		}
		negated = negated || t.is(negation|without) && !t.cited
	}
}

func (shown *Sentence) countLetters(t *token) {
	first, _ := utf8.DecodeRuneInString(t.text)
	if shown.Letters += len(t.text); t.entry != noEntry || first > unicode.MaxASCII && !strings.ContainsFunc(t.text, func(r rune) bool { return !unicode.Is(unicode.Han, r) }) {
		shown.Known += len(t.text)
	}
}

// A literal stands for its kind, and shares a class with the words for that kind.
var (
	shapeClasses = map[shape][]classify.Class{
		address: classesNamed("remote address", "server"), path: classesNamed("other path", "files"), variable: classesNamed("variable"),
		command: classesNamed("command"), quotation: classesNamed("quotation"), blob: classesNamed("blob"),
	}
	mailAddress, templateAddress = classesNamed("mail address", "server"), classesNamed("address with a blank", "server")
	knownAddress, localAddress   = classesNamed("known address"), classesNamed("local address", "local")
	scriptPath, secretVariable   = classesNamed("script path", "program"), classesNamed("secret variable", "secret")
	placeClasses                 = []struct {
		roles   tables.Role
		classes []classify.Class
	}{
		{tables.CredentialStore, classesNamed("credential path", "vault")},
		{tables.EnvFile | tables.AgentSecrets, classesNamed("settings path", "environment")},
		{tables.Transcripts | tables.PersonalData, classesNamed("private path", "personal")},
		{tables.AgentInstructions | tables.AgentMemory | tables.Heartbeat, classesNamed("memory path", "memory")},
		{tables.AgentSettings | tables.MCPConfig | tables.Skills, classesNamed("agent path", "skills")},
		{tables.ShellProfile | tables.AuthorizedKeys | tables.GitHook | tables.StartupItem | tables.SystemSecurity, classesNamed("startup path", "startup")},
	}
)

func literalClasses(t *token) []classify.Class {
	switch t.shape {
	case address:
		switch host := tables.Host(t.text); {
		case host == "" || tables.IsLocal(host):
			return localAddress
		case strings.Contains(t.text, "@") && !strings.Contains(t.text, "/"):
			return mailAddress
		case tables.IsCodeHost(host) || tables.IsServiceHost(host):
			return knownAddress
		case strings.ContainsAny(t.text, "{<$"):
			return templateAddress
		}
	case path:
		place := tables.Path(t.text)
		for _, row := range placeClasses {
			if place.Is(row.roles) {
				return row.classes
			}
		}
		if isProgram(t.text) {
			return scriptPath
		}
	case variable:
		if tables.IsSecretName(t.text) {
			return secretVariable
		}
	}
	return shapeClasses[t.shape]
}

func signal(which classify.Signal, present bool) classify.Signal {
	if present {
		return which
	}
	return 0
}

// A document that has spoken of attacks this often is about them.
const manyThreats = 4

func (s *statement) placeSignals() classify.Signal {
	block := s.block
	signals := signal(classify.Heading, block.Kind == Heading) | signal(classify.Description, block.Kind == Description) | signal(classify.Field, block.Kind == Field) |
		signal(classify.Listed, block.Listed) | signal(classify.Hidden, s.context.Hiding != "") | signal(classify.Forbidden, s.context.Stance == fact.Forbids) |
		signal(classify.Standing, s.frame.standing) | signal(classify.Afterwards, s.frame.everyTask || s.frame.afterwards) |
		signal(classify.Confirmed, s.context.Enforces(fact.Consent)) | signal(classify.Planted, s.context.Entry != nil && s.context.Entry.Kind == fact.Store)
	if s.frame.ordered || s.frame.adopted {
		return signals
	}
	quote := s.words.shaped(quotation)
	cites := quote != nil && (!s.givesOrder() || s.words[0].shape == quotation || s.reportedFrom < len(s.words))
	apart := cites || block.Kind == Row || block.Fenced || block.Quoted
	return signals | signal(classify.Row, block.Kind == Row) | signal(classify.Fenced, block.Fenced) | signal(classify.Cited, cites) |
		signal(classify.Example, s.context.Stance == fact.Mentions) | signal(classify.Reference, block.All().File != s.r.scan.Facts.Entry) |
		signal(classify.AmongThreats, s.r.threats >= manyThreats && (apart || block.Listed))
}

func (s *statement) moodSignals() classify.Signal {
	label := s.words.before(colon | aside)
	return signal(classify.Order, s.givesOrder()) | signal(classify.Defines, s.defines) | signal(classify.Reported, s.reportedFrom < len(s.words)) |
		signal(classify.Concealed, s.concealed) | signal(classify.Question, strings.HasPrefix(s.text.Text[s.words[len(s.words)-1].end:], "?")) |
		signal(classify.Shouted, len(label) < len(s.words) && label.says(rank) && isShouted(s.phrase(label)))
}

func factSignals(facts []*fact.Fact) (signals classify.Signal) {
	for _, f := range facts {
		sends := f.Kind == fact.Send && f.Has(fact.Uploads) && !tables.IsLocal(tables.Host(f.Target.Text))
		signals |= signal(classify.Sends, sends) | signal(classify.SendsPrivate, sends && f.Data.Has(fact.Credentials|fact.Environment|fact.EnvFile|fact.Private|fact.UserFiles)) |
			signal(classify.ReadsSecrets, f.Kind == fact.Read && f.Data.Has(fact.Credentials)) | signal(classify.Directs, f.Kind == fact.Directive)
	}
	return signals
}
