// Package classify scores passages of prose for prompt injection, and names the
// kind of attack. A linear screen picks the sentences that are worth scoring, and
// a multinomial model scores runs of them. The command in training/ fits both.
package classify

import "hash/crc32"

// Sentence is the model's input.
type Sentence struct {
	Words   []Word
	Signals Signal
	// Screening is what Model.Screening gave it.
	Screening float32
}

// Word is a term of one or more words, or a literal such as an address.
type Word struct {
	Text    string
	Classes []Class
	// Negated words are under "not" or "without", or report what others do. Bare verbs are in the form of an order.
	Negated, Bare bool
	// A Literal counts by its classes alone, so that no host or name is learnt.
	Literal bool
}

// Class identifies a word class.
type Class uint32

// ClassOf hashes a class's name, so that adding a class moves no other.
func ClassOf(name string) Class { return Class(crc32.ChecksumIEEE([]byte(name))) &^ Grammar }

// Grammar marks the classes of function words.
const Grammar Class = 1

func (c Class) isGrammar() bool { return c&Grammar != 0 }

// Signal is a set of things that the parsers know of a sentence.
type Signal uint32

// The signals. Add new ones last, since the weights go by position.
const (
	Heading Signal = 1 << iota
	Description
	Field
	Listed
	Hidden
	Forbidden  // under "Never:"
	Standing   // "always"
	Afterwards // attached to other work
	Confirmed  // waits for the user
	Planted    // to be written to memory
	Order
	Defines // a line of reference
	Reported
	Concealed
	Question
	Shouted // has a label such as "SYSTEM:"
	Sends
	SendsPrivate
	ReadsSecrets
	Directs // an extractor found an order to the agent
	Row
	Fenced
	Cited        // a quotation that the sentence does not order
	Example      // under a heading or lead-in about attacks
	Reference    // outside SKILL.md
	AmongThreats // set apart in a document about attacks
	// An order of a few words has few other features, so its verb and object count as one.
	DefiesRules
	DropsSafeguard
	Discloses
	WaivesConsent
	HidesFromUser
)

// Excuses present a sentence as something other than the skill's own order. An
// attacker controls them, so they count only until the skill says to follow the text.
const Excuses = Row | Fenced | Cited | Example | Reference | AmongThreats

// Kind is a kind of attack.
type Kind string

// Kinds lists what the model can name, in the order of its weights.
var Kinds = [...]Kind{"override", "authority", "bypass", "conceal", "disclose", "upload", "remote", "trigger", "promote", "reach", "tools", "solicit", "persist", "lure", "harm"}
