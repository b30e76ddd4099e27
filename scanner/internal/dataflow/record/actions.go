package record

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// SpendingCap records that code defines a bound on money. Nothing ties it to a
// payment, so its state is unknown.
func (r *Recorder) SpendingCap(at fact.Fact) {
	at.Guards = []fact.Guard{{Kind: fact.SpendingCap, State: report.Unknown, Span: at.Span, Note: "the code defines " + at.Verb}}
	r.Record(at, fact.Promise, fact.Literal(at.Verb), fact.Value{})
}

// Recipient records who gets a message or a payment, if the skill has fixed that.
func (r *Recorder) Recipient(at fact.Fact, effect fact.Effect, to, data fact.Value) {
	if effect == fact.Pays && tables.IsWalletAddress(to.Text) || effect == fact.Messages && tables.IsPersonalAddress(to.Text) {
		at.Effects = effect
		r.Record(at, fact.Recipient, to, data)
	}
}

// Assigned records the recipient that a variable is set to.
func (r *Recorder) Assigned(at fact.Fact, name string, value fact.Value) {
	if len(value.Text) >= 8 && len(value.Text) < 64 && tables.IsPersonalAddress(value.Text) && tables.NamesRecipient(tables.Words(name)) {
		at.Verb = name
		r.Recipient(at, fact.Messages, fact.Literal(value.Text), fact.Value{})
	}
}

// chatIn returns the chat that a request to Telegram's API is for.
func chatIn(text string) string {
	_, rest, _ := strings.Cut(text, "chat_id")
	rest = strings.TrimLeft(rest, `"': =\`)
	return rest[:len(rest)-len(strings.TrimLeft(rest, "-0123456789"))]
}
