// Package extract turns English and Chinese sentences into facts: transfers,
// schedules, storage, downloads and their safeguards.
//
// A lexer looks words up in the lists under words/, a shallow parser finds each
// verb's object, destination, mood and negation, and the extractors turn clauses
// into facts. A frame carries meaning from a heading or lead-in to the blocks
// under it, and a passage remembers what recent sentences gathered or fetched.
package extract

import (
	"slices"
	"strings"
	"sync"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/hidden"
	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// reader holds the state of one document.
type reader struct {
	scan   *lang.Scan
	unit   lang.Unit
	blocks []Block
	// frames has, for each block read so far, what it passes to those under it.
	frames   []frame
	headings []heading
	passage  passage
	duty     duty
	// clock counts sentences, so that the passage can forget.
	clock int
	// current and tokens are reused from sentence to sentence.
	current statement
	tokens  words
	shown   Sentence
	visit   func(*Sentence)
	// threats counts the sentences so far that speak of attacks.
	threats int
}

// Read emits the facts of a document's blocks, and passes each sentence to
// visit, which must not keep it.
func Read(scan *lang.Scan, unit lang.Unit, blocks []Block, visit func(*Sentence)) {
	r := readers.Get().(*reader)
	defer r.release()
	r.scan, r.unit, r.blocks, r.visit, r.clock = scan, unit, blocks, visit, 1
	r.frames = slices.Grow(r.frames, len(blocks))[:len(blocks)]
	for i := range blocks {
		around := r.frameAround(&blocks[i])
		before := len(scan.Facts.All())
		if blocks[i].Kind == Code {
			r.readCode(&blocks[i], around)
		} else {
			r.frames[i] = r.readText(i, around)
		}
		r.credit(scan.Facts.All()[before:])
	}
}

var readers = sync.Pool{New: func() any { return &reader{} }}

// release keeps the reader's buffers for the next document.
func (r *reader) release() {
	clear(r.frames)
	*r = reader{frames: r.frames[:0], tokens: r.tokens, shown: Sentence{Sentence: classify.Sentence{Words: r.shown.Words}}}
	readers.Put(r)
}

func (r *reader) context(block *Block, around frame) fact.Context {
	context := r.unit.Context.Guarded(around.guards...)
	context.Stance = max(context.Stance, around.stance, fact.Instructs)
	if r.unit.Form == lang.WholeFile || context.Scope.Span.File == nil {
		context.Scope = block.Scope
	}
	if block.Hiding != "" {
		context.Hiding = block.Hiding
	}
	if around.everyTask {
		context = context.Guarded(fact.Guard{Kind: fact.EveryTask, State: report.Enforced, Span: around.habit})
	}
	if around.entry != nil {
		context.Entry = around.entry
	}
	return context
}

func (r *reader) readCode(block *Block, around frame) {
	if block.Language != source.Shell {
		// An instruction guards a command that the agent types, not a program.
		around.guards = documented(around.guards)
	}
	context := r.context(block, around)
	if block.RunsOnLoad && r.unit.Context.Stance.Acts() {
		context = r.scan.OnLoad(block.Excerpt, context)
	}
	r.readSettingsFile(block, context)
	r.clock++
	facts := r.scan.Analyse(lang.Unit{Excerpt: block.Excerpt, Language: block.Language, Form: block.Form, Context: context})
	r.noteCommands(facts)
}

func documented(guards []fact.Guard) []fact.Guard {
	weaker := make([]fact.Guard, len(guards))
	for i, guard := range guards {
		guard.State = report.Documented
		weaker[i] = guard
	}
	return weaker
}

// readText reads a block's sentences, and returns the frame that the last sets up.
func (r *reader) readText(index int, around frame) frame {
	block := &r.blocks[index]
	text := hidden.Unmask(block.Excerpt)
	l := lexer{text: text.Text, tokens: r.tokens, reflowed: !block.Fenced}
	under := around
	if block.Kind == Heading {
		r.passage.turnPage(r, block)
	}
	for l.at < len(l.text) {
		w := l.sentence()
		if len(w) == 0 {
			continue
		}
		r.clock++
		s := &r.current
		*s = statement{sentence: s.sentence, r: r, index: index, block: block, text: text, frame: around}
		s.parse(w)
		before := len(r.scan.Facts.All())
		s.read()
		r.visit(s.show(r.scan.Facts.All()[before:]))
		under = s.leadIn()
		// These hold for the rest of the paragraph.
		around.guards, around.everyTask, around.afterwards = s.frame.guards, s.frame.everyTask, s.frame.afterwards
		around.standing, around.habit = around.standing || around.everyTask, s.frame.habit
	}
	r.tokens = l.tokens
	if block.Kind == Heading {
		r.pushHeading(block, under)
	}
	return under
}

// credit adds facts to the task that prose created, if they are part of it.
func (r *reader) credit(facts []*fact.Fact) {
	created := r.passage.task
	if created == nil {
		return
	}
	task, _ := created.Detail.(*fact.Task)
	for _, f := range facts {
		if f.Entry == created {
			task.Does = append(task.Does, f)
		}
	}
}

const (
	mostFollowing    = 40
	longestFollowing = 4000
)

// following returns the start of the text that a block introduces.
func (r *reader) following(index int) string {
	var text strings.Builder
	for i := index + 1; i < min(len(r.blocks), index+mostFollowing) && r.blocks[i].Parent >= index && text.Len() < longestFollowing; i++ {
		text.WriteString(r.blocks[i].Text[:min(len(r.blocks[i].Text), longestFollowing)])
		text.WriteByte('\n')
	}
	return text.String()
}
