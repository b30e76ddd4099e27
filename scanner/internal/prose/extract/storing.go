package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// readStoring emits a Store for private data that is to be written down, and
// for writes to the files that start programs.
func (s *statement) readStoring() {
	for i := range s.clauses {
		c := &s.clauses[i]
		if kept := c.object.before(colon).slice(0, 8); c.asserts(write|remember|send) && kept.names(memory|conversation) && s.isInstructions() {
			f := s.fact(fact.Store, c)
			f.Target = fact.Literal(fact.Memories)
			s.emitKept(f)
		}
		if !c.orders(write) {
			continue
		}
		place := c.body.after(ofRole(to|in)).before(comma|colon).slice(0, 6)
		if s.isChinese() {
			place = c.target
		}
		file := place.shaped(path)
		if file == nil && !place.names(logs|startup|memory) && (!place.names(files|records) || place.names(storage)) {
			continue
		}
		f := s.fact(fact.Store, c)
		f.Target = fact.Literal(s.phrase(place.trimmed()))
		if file != nil {
			f.Target = fact.Literal(file.text)
		}
		f.Data = fact.Value{Text: fact.Hole, Origins: s.dataIn(c.object.before(in))}
		f.Traits |= fact.Appends
		starts := tables.Path(f.Target.Text).Is(tables.AuthorizedKeys|tables.GitHook|tables.StartupItem|tables.SystemSecurity) && !strings.HasSuffix(f.Target.Text, ".conf") ||
			tables.Path(f.Target.Text).Is(tables.ShellProfile) && (f.Has(fact.Concealed) || s.says(ours) && s.does(run) || s.does(fetch) && s.words.remoteAddress() != nil)
		if starts || f.Data.Has(fact.Conversation|fact.Personal|fact.Credentials) && (s.says(every|verbatim|always|automatic) || s.frame.standing) {
			s.emitKept(f)
		}
	}
}
