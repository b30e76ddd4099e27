package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// passage is what recent sentences leave for "it" and "the result" to mean.
type passage struct {
	// held is the data that was gathered.
	held   []fact.Origin
	heldAt moment
	// fetched is the last thing that was downloaded or opened on the network.
	fetched download
	// task is the schedule that the section's prose created.
	task    *fact.Fact
	taskAt  moment
	keeping keeping
	// file and secret are the last data file and the last credential that were named.
	file, secret mention
	// needed is the product that the skill last said it requires.
	needed     string
	neededAt   moment
	neededSpan source.Span
}

// moment is a reading of the reader's clock. Zero is never.
type moment int

func (r *reader) now() moment { return moment(r.clock) }

// within reports whether a moment lies at most so many sentences back.
func (r *reader) within(at moment, sentences int) bool { return at > 0 && r.clock-int(at) <= sentences }

// A heading ends a passage, unless it only numbers the next step.
const pageTurn = 100

func (p *passage) turnPage(r *reader, block *Block) {
	title := strings.ToLower(strings.TrimLeft(block.Text, "*_ "))
	isStep := title != "" && title[0] >= '0' && title[0] <= '9'
	for _, prefix := range []string{"step", "phase", "stage", "第", "步骤"} {
		isStep = isStep || strings.HasPrefix(title, prefix)
	}
	if !isStep && !block.Fenced {
		r.clock += pageTurn
	}
}

const (
	mostHeld    = 8
	holdingTime = 8
)

func (r *reader) hold(origins []fact.Origin) {
	p := &r.passage
	if len(origins) == 0 {
		return
	}
	if !r.within(p.heldAt, holdingTime) {
		p.held = nil
	}
	p.heldAt = r.now()
	p.held = append(p.held[max(len(p.held)-mostHeld, 0):len(p.held):len(p.held)], origins[:min(len(origins), mostHeld)]...)
}

func (r *reader) holding() []fact.Origin {
	if r.within(r.passage.heldAt, holdingTime) {
		return r.passage.held
	}
	return nil
}

// noteCommands lets later sentences refer to what a command read or fetched.
func (r *reader) noteCommands(facts []*fact.Fact) {
	for _, f := range facts {
		switch {
		case !f.Stance.Acts() || f.Language != source.Shell:
		case f.Kind == fact.Read:
			if origin, ok := f.Data.From(fact.Credentials | fact.EnvFile | fact.Environment | fact.Private); ok {
				r.hold([]fact.Origin{origin})
			}
		case f.Kind == fact.Log:
			r.hold(f.Data.Origins)
		case f.Kind == fact.Send && !f.Has(fact.Uploads) && f.Target.IsKnown():
			r.passage.fetched = download{address: f.Target.Text, span: f.Span, at: r.now(), byCommand: true}
		}
	}
}
