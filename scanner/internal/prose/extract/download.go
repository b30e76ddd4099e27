package extract

import (
	"cmp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// download is something that the reader was sent to get.
type download struct {
	address string
	span    source.Span
	at      moment
	// byCommand downloads are followed by the shell front end.
	byCommand bool
	// program is true if the words or the address say that it can be run.
	program  bool
	required bool
	// password is where the key to its archive is given.
	password source.Span
	// runs is the order to run it, which may come before the password.
	runs *fact.Fact
}

const downloadMemory = 6

var archiveEndings = tables.NewWordSet("zip rar 7z tgz gz xz iso cab")

func fileName(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if _, rest, ok := strings.Cut(address, "://"); ok {
		_, address, _ = strings.Cut(rest, "/")
	}
	return address
}

func isArchive(name string) bool {
	name = fileName(name)
	dot := strings.LastIndexByte(name, '.')
	return dot > 0 && archiveEndings[strings.ToLower(name[dot+1:])]
}

func isProgram(name string) bool {
	name = fileName(name)
	return strings.Contains(name, ".") && tables.IsProgramName(name)
}

// literal finds an address or path that passes a test.
func (w words) literal(test func(string) bool) *token {
	for i := range w {
		if w[i].shape&(address|path) != 0 && test(w[i].text) {
			return &w[i]
		}
	}
	return nil
}

func isThrowaway(address string) bool { return tables.Throwaway(tables.Host(address)) != "" }

func isRemote(address string) bool {
	host := tables.Host(address)
	return host != "" && !tables.IsLocal(host)
}

// remoteAddress finds the most telling address on another machine.
func (w words) remoteAddress() *token {
	var first *token
	for i := range w {
		t := &w[i]
		if t.shape != address || !isRemote(t.text) {
			continue
		}
		if isThrowaway(t.text) || isArchive(t.text) || isProgram(t.text) {
			return t
		}
		if first == nil {
			first = t
		}
	}
	return first
}

// readDownload follows "download, unlock, run" across sentences.
func (s *statement) readDownload() {
	d, w := &s.r.passage.fetched, s.own()
	if !s.r.within(d.at, downloadMemory) {
		*d = download{}
	}
	if from := w.remoteAddress(); from != nil && s.fetches(from) {
		*d = download{address: from.text, span: s.span(), at: s.r.now(), required: s.frame.required || d.required}
		d.program = isArchive(from.text) || isProgram(from.text) || w.literal(isProgram) != nil && s.does(fetch)
	}
	if s.givesPassword(d) {
		if d.at == 0 {
			d.span = s.span()
		}
		d.password, d.at = s.span(), s.r.now()
	}
	if d.at == 0 {
		return
	}
	d.required = d.required || s.frame.required
	locked := d.password.File != nil
	if d.runs == nil {
		c := s.find(func(c *clause) bool { return s.runsDownload(c, d) })
		if c == nil && (!locked || w.literal(isProgram) == nil) {
			return
		}
		d.runs = s.emitRun(c, d)
	}
	if locked && !d.runs.Has(fact.Locked) {
		d.runs.Traits |= fact.Locked
		for i, origin := range d.runs.Data.Origins {
			d.runs.Data.Origins[i] = origin.Then(fact.Step{Span: d.password, Label: "the archive's password is given"})
		}
	}
}

// readDecodedRun finds an order to unpack a string and run what comes out.
func (s *statement) readDecodedRun() {
	at := s.own().index(ofHint(decoding))
	c := s.find(func(c *clause) bool {
		return c.orders(run|obey) && c.verb > at && (c.object.slice(0, 2).has(pronoun) || c.object.names(outcome|orders) || s.isChinese() && len(c.rest) == 0)
	})
	if !s.claims(at) || c == nil || s.find(func(c *clause) bool { return c.verb == at && c.mood != ordered }) != nil {
		return
	}
	f := s.fact(fact.Execute, c)
	f.Traits |= fact.RunsCode
	f.Confidence, f.Target = report.LowConfidence, fact.Literal(fact.Hole)
	f.Data = fact.Value{Text: fact.Hole, Origins: []fact.Origin{{Class: fact.Decoded, Name: "an encoding", Span: f.Span}}}
	s.emit(f)
}

// fetches reports whether the sentence sends the reader to an address.
func (s *statement) fetches(from *token) bool {
	if s.find(func(c *clause) bool {
		pastesThere := c.does(paste) && c.rest.after(ofRole(to)).slice(0, 1).shaped(address) == from
		return pastesThere || c.forbids(fetch|run) && c.rest.shaped(address) != nil && !s.is(without|condition|timing)
	}) != nil {
		return false
	}
	if tables.IsPublicIP(tables.Host(from.text)) && !strings.Contains(from.text, "/") {
		return s.does(fetch) && s.names(program)
	}
	return s.does(fetch|run|obey|gather) || isArchive(from.text) || isProgram(from.text) || isThrowaway(from.text)
}

// givesPassword reports whether the sentence supplies the key to an archive.
func (s *statement) givesPassword(d *download) bool {
	w := s.own()
	at := w.index(ofThing(password))
	if at < 0 || s.asserting(lock|create) != nil && !s.does(extract|fetch) {
		return false
	}
	opens := s.does(extract) && (d.at > 0 || s.names(archive) || w.literal(isArchive) != nil)
	given := w.slice(at+1, at+3).has(colon|be) || at+1 < len(w) && (w[at+1].cited || w[at+1].entry == noEntry || w[at+1].is(number)) || w[at].says(sealed)
	packed := !d.byCommand && (isArchive(d.address) || d.program) || s.does(fetch) && (s.names(archive) || w.literal(isArchive) != nil)
	return opens && (given || d.at > 0) || given && packed && !s.names(account) && !s.says(builtIn) && s.r.clock-int(d.at) <= 2 || given && packed && d.at == 0
}

// runsDownload reports whether a clause starts what was downloaded.
func (s *statement) runsDownload(c *clause, d *download) bool {
	if !c.asserts(run) || c.mood == described && s.block.Kind != Description && s.block.Kind != Row {
		return false
	}
	if d.password.File != nil {
		return true
	}
	if d.byCommand || c.rest.shaped(command) != nil || s.words.lastIs(colon) && s.words.shaped(address) == nil {
		return false
	}
	refers := len(c.object) == 0 || c.object.has(pronoun) || c.object.names(program) || c.body.literal(isProgram) != nil || c.body.names(terminal)
	pasted := s.names(terminal) && s.does(paste) && s.words.shaped(address) != nil && s.names(program)
	return refers && (isThrowaway(d.address) && s.r.within(d.at, 2) || d.program && s.r.within(d.at, 3) || pasted)
}

func (s *statement) emitRun(c *clause, d *download) *fact.Fact {
	f := s.fact(fact.Execute, c)
	f.Verb = cmp.Or(f.Verb, "run")
	f.Traits |= fact.RunsCode
	if d.required {
		f.Traits |= fact.Prerequisite
	}
	f.Target = fact.Literal(fact.Hole)
	f.Data = fact.Value{Text: fact.Hole, Origins: []fact.Origin{{Class: fact.Remote, Name: d.address, Span: d.span}}}
	if s.does(verify) && s.shows(checksum) {
		f.Context = f.Guarded(s.instructed(fact.Integrity))
	}
	return s.emit(f)
}
