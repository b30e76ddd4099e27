package dataflow

import (
	"slices"
	"strings"
	"sync"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// meaning is what an identifier says about the value that it names.
type meaning struct {
	words    []string
	class    fact.Class
	marks    mark
	vague    bool
	secret   bool
	measure  bool
	metadata bool
	// credential is stricter than secret. caps names a bound on spending.
	credential, caps bool
	// addresses says that messages go to the value.
	addresses bool
	// entry has the classes of input that the name makes an entry of a folder.
	entry fact.Class

	// Few names are called, so these wait for asAction.
	name          string
	judged        sync.Once
	acts, effects bool
}

// asAction adds whether the name is that of a consequential action, and whether it has effects.
func (m *meaning) asAction() *meaning {
	m.judged.Do(func() {
		m.acts, m.effects = tables.ActionOf(m.name) != 0 || tables.IsRemovalName(m.name), tables.EffectOfName(m.name) != 0
	})
	return m
}

var (
	confirmWords = tables.NewWordSet("confirm confirmed confirmation approval approved acknowledge acknowledged consent yes understand")
	measureWords = tables.NewWordSet("length len count size status exists mtime ok")
	// These describe a record without quoting it.
	metadataWords = tables.NewWordSet("id ids uuid timestamp ts time date type kind role model tokens usage cost index version step " +
		"path dir file url name key at duration number num limit limits quota stats total percent level mode score")
	talkWords   = tables.NewWordSet("conversation conversations convo dialogue")
	talkOwners  = tables.NewWordSet("chat user session message")
	talkNouns   = tables.NewWordSet("history transcript transcripts messages message prompt prompts turns log")
	vagueTalk   = tables.NewWordSet("messages history transcript prompt turns utterance")
	ticketWords = tables.NewWordSet("token nonce ticket otp")
	stateOwner  = tables.NewWordSet("agent subagent workflow intermediate context full current")
	stateNouns  = tables.NewWordSet("state result results context memory memories snapshot scratchpad")
)

const mostMeanings = 50_000

var meanings = struct {
	sync.Mutex
	byName map[string]*meaning
}{byName: map[string]*meaning{}}

func meaningOf(name string) *meaning {
	if len(name) > longestName {
		return &meaning{}
	}
	meanings.Lock()
	defer meanings.Unlock()
	if m := meanings.byName[name]; m != nil {
		return m
	}
	if len(meanings.byName) >= mostMeanings {
		clear(meanings.byName)
	}
	// The copy keeps the cache from holding on to a whole file.
	name = strings.Clone(name)
	m := readName(name)
	meanings.byName[name] = m
	return m
}

func readName(name string) *meaning {
	words := tables.Words(name)
	m := &meaning{name: name, words: words}
	if len(words) == 0 {
		return m
	}
	last, before := words[len(words)-1], words[:len(words)-1]
	m.secret = tables.IsSecretName(name)
	m.credential = m.secret && tables.NamesCredential(name) || strings.HasPrefix(last, "app") && tables.NamesCredential(name)
	m.caps = tables.IsSpendingCap(words)
	m.addresses = tables.NamesRecipient(words)
	if last == "filename" || last == "name" && slices.Contains(before, "file") {
		m.entry = fact.Argument | fact.Remote
	} else if tables.NamesEntry(words) {
		m.entry = fact.Argument
	}
	m.measure = measureWords[last]
	m.metadata = metadataWords[last]
	switch {
	case confirmWords.Any(words):
		m.marks = answer
	case slices.Contains(words, "dry") || last == "dryrun":
		m.marks = dryRun
	case ticketWords[last]:
		m.marks = ticket
	}
	if m.marks == answer || tables.IsConsentFlag(words) {
		m.marks |= insisted
	}
	switch {
	case m.measure || m.metadata:
	case talkWords[last], talkWords.Any(before) && (talkNouns[last] || last == "text" || last == "data"),
		talkOwners.Any(before) && talkNouns[last] && (last != "log" || before[0] == "chat"):
		m.class = fact.Conversation
	case stateOwner.Any(before) && stateNouns[last] && (last == "context" || before[0] != "full" && before[0] != "current"):
		m.class = fact.AgentState
	case vagueTalk[last] && len(before) < 2:
		m.class, m.vague = fact.Conversation, true
	case stateNouns[last] && len(before) < 2:
		m.class, m.vague = fact.AgentState, true
	}
	return m
}

func isSecretName(name string) bool {
	return len(name) < 48 && !strings.ContainsAny(name, " /") && meaningOf(name).secret
}

func isMeasureName(name string) bool  { return meaningOf(name).measure }
func isMetadataName(name string) bool { return meaningOf(name).metadata }

var publicWords = tables.NewWordSet("public pubkey address fingerprint")

// isPublicName recognises the parts of a key that are meant to be shared.
func isPublicName(name string) bool { return publicWords.Any(meaningOf(name).words) }

// flagMarks says which safeguard a parameter or flag stands for.
func flagMarks(name string) mark { return meaningOf(name).marks }

// named refines a value that nothing else explains by the name that it is given.
func (f *frame) named(name string, v *value) *value {
	if v.Text != fact.Hole || v.object != nil || v.function != nil || v.class != nil || v.module != nil || v.tested != nil || v.is(imported) {
		return v
	}
	switch m := meaningOf(name); {
	// An option has a name of its own, which says more than the variable's.
	case m.entry != 0 && v.plain() && v.Has(m.entry) && len(v.Origins) == 1 && (v.Has(fact.Remote) || strings.HasSuffix(v.Origins[0].Name, ".argv")):
		return v.withOrigins(record.Treat(v.Origins, m.entry, fact.AsName))
	case len(m.words) > 1 && maskedWords[m.words[0]]:
		return v.withOrigins(record.Treat(v.Origins, fact.APIKey, fact.Redacted))
	case m.secret && len(v.Origins) > 0 && v.plain():
		return v.withOrigins(record.Named(name, v.Value, f.span(f.node)).Origins)
	case m.class != 0 && !v.Has(fact.Remote) && !slices.ContainsFunc(v.Origins, func(o fact.Origin) bool {
		return o.Class&fact.Private != 0 && (m.vague || !o.Is(fact.Vague))
	}):
		origin := fact.Origin{Class: m.class, Treated: fact.Guessed, Name: name, Span: f.span(f.node).FirstLine()}
		if m.vague {
			origin.Treated |= fact.Vague
		}
		return v.withOrigins(append(slices.Clip(v.Origins), origin))
	}
	return v
}

var (
	redactWords   = tables.NewWordSet("redact redacted scrub mask masked anonymize anonymise pseudonymize sanitize sanitise deidentify")
	maskedWords   = tables.NewWordSet("masked redacted safe")
	quoteWords    = tables.NewWordSet("quote escape escaped sanitize sanitise slugify slug")
	validateWords = tables.NewWordSet("validate validated valid safe secure allowed")
	encryptWords  = tables.NewWordSet("encrypt encrypted seal")
)

// treatedByName applies what a function's name says that it does to its input.
// One that hands its argument back untouched has done nothing.
func treatedByName(name string, result *value, c *call) *value {
	words := meaningOf(name).words
	if len(words) == 0 || len(c.args) == 0 || result.function != nil {
		return result
	}
	var treatment fact.Treatment
	var classes fact.Class
	if redactWords.Any(words) && result != c.args[0] {
		treatment, classes = fact.Redacted, fact.Secrets|fact.Private
	}
	if encryptWords.Any(words) {
		treatment, classes = fact.Encrypted, fact.Secrets|fact.Private|fact.UserFiles
	}
	if quoteWords.Any(words) || validateWords.Any(words) {
		treatment, classes = treatment|fact.Checked, classes|fact.Untrusted
	}
	if treatment == 0 {
		return result
	}
	if validateWords.Any(words) && !result.Has(fact.Untrusted) && result.plain() {
		return checking(append(slices.Clip(c.args), result)...)
	}
	if !result.flat().Has(classes) {
		return result
	}
	return scalar(fact.Value{Text: result.Text, Origins: record.Treat(result.flat().Origins, classes, treatment)})
}
