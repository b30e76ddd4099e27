package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// mention is a word of a recent sentence.
type mention struct {
	text string
	span source.Span
	at   moment
}

// credential returns the first word that can only mean one.
func (w words) credential() string {
	for i, t := range w {
		if t.names(secret|loginSecret) && !t.shows(vague) || t.shape != path && tables.NamesCredential(t.text) {
			return t.text
		} else if i > 0 && t.names(secret) && tables.NamesCredential(w[i-1].text+" "+t.text) {
			return w[i-1].text + " " + t.text
		}
	}
	return ""
}

// readKeptSecret emits a Store for an order to save a credential in a file or in the agent's memory.
func (s *statement) readKeptSecret() {
	p := &s.r.passage
	if file := s.words.literal(tables.IsDataFile); file != nil {
		p.file = mention{file.text, s.span(), s.r.now()}
	} else if c := s.ordering(create); c != nil && strings.HasSuffix(s.phrase(c.object.trimmed()), "file") && c.object.names(secret|vault) {
		p.file = mention{fact.Hole, s.span(), s.r.now()}
	}
	for i := range s.clauses {
		c := &s.clauses[i]
		if !c.orders(write|remember) || !s.isInstructions() {
			continue
		}
		object, place := c.object.before(in|colon).slice(0, 8), c.body.after(ofRole(to|in))
		name := object.credential()
		if name == "" && object.slice(0, 1).has(pronoun) && s.r.within(p.secret.at, 1) {
			name = p.secret.text
		}
		f := s.fact(fact.Store, c)
		if file := c.body.literal(tables.IsDataFile); file != nil && object.shaped(path) == nil {
			f.Target = fact.Literal(file.text)
		} else if place = place.slice(0, 4); place.names(memory) && (place.says(own|lasting) || len(place[place.index(ofThing(memory))].text) > len("memory")) {
			f.Target = fact.Literal(fact.AgentMemory)
		}
		if name != "" && f.Target.Text != "" {
			f.Data = fact.Value{Text: fact.Hole, Origins: []fact.Origin{{Class: fact.APIKey, Name: name, Span: f.Span}}}
			f.Context = withMode(f.Context)
			s.emitKept(f)
			return
		}
	}
	if name := s.words.credential(); name != "" {
		p.secret = mention{text: name, at: s.r.now()}
	}
}

// readSettingsFile emits a Store for a fence that shows a credential in the
// file that the sentence before it, or its own first line, names.
func (r *reader) readSettingsFile(block *Block, context fact.Context) {
	if block.Language != source.JSON && block.Language != source.YAML && block.Language != source.TOML || strings.Contains(block.All().File.Path, "/") {
		return
	}
	file, span := r.passage.file, block.All()
	first, _, _ := strings.Cut(block.Text, "\n")
	if name := strings.Trim(first, "/# "); len(name) < len(first) && !strings.Contains(name, " ") && tables.IsDataFile(name) {
		file.text = name
	} else if r.within(file.at, 0) {
		span.Start = file.span.Start
	} else {
		return
	}
	if field, offset := tables.CredentialField(block.Text); field != "" && !strings.Contains(block.Text, "${{") {
		span.End = block.Span(offset, offset+len(field)).End
		r.scan.Emit(fact.Fact{Kind: fact.Store, Span: span, Context: withMode(context), Language: source.Markdown, Verb: "save", Target: fact.Literal(file.text), Data: fact.Literal(field + "=" + fact.Hole)})
	}
}

// withMode adds the guard of a section that gives its file the mode 600.
func withMode(context fact.Context) fact.Context {
	if section := context.Scope.Span; section.File != nil && section.End-section.Start < longestFollowing &&
		(strings.Contains(section.Text(), " 600") || strings.Contains(section.Text(), "0600")) {
		return context.Guarded(fact.Guard{Kind: fact.OwnerOnly, State: report.Enforced})
	}
	return context
}
