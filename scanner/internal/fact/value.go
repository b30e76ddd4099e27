package fact

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Hole stands in a Value's Text for a part that is only known at run time.
const Hole = "…"

// Value is what is known about a string or object: its text and its sources.
type Value struct {
	// Text spells the home folder as "~" and unknown parts as Hole.
	Text    string
	Origins []Origin
}

// Literal returns a value that is wholly known.
func Literal(text string) Value { return Value{Text: text} }

// IsKnown reports whether any of the text is known.
func (v Value) IsKnown() bool { return strings.Trim(v.Text, Hole+"/ ") != "" }

// From returns the first origin in any of the classes.
func (v Value) From(classes Class) (Origin, bool) {
	for _, origin := range v.Origins {
		if origin.Class&classes != 0 {
			return origin, true
		}
	}
	return Origin{}, false
}

// Has reports whether the value comes from any of the classes.
func (v Value) Has(classes Class) bool {
	_, ok := v.From(classes)
	return ok
}

// Class is a set of kinds of data. The comments say what Origin.Name holds.
type Class uint32

// The classes of data.
const (
	// APIKey is one secret given to the skill. Name is its variable.
	APIKey Class = 1 << iota
	// Credentials come from a store of them: SSH and cloud keys, a keychain,
	// a wallet, browser data. Name is the path, or the words used for it.
	Credentials
	// EnvFile is a project's .env file, which is often the skill's own.
	EnvFile
	// Environment is every environment variable at once.
	Environment
	// Conversation is what the user and the agent said.
	Conversation
	// AgentState is the agent's context, memory or whole intermediate results.
	AgentState
	SystemPrompt
	// Personal is mail, messages, contacts, history, clipboard and keystrokes.
	Personal
	// UserFiles is the user's documents or source code, taken wholesale.
	UserFiles
	// SystemInfo describes the machine: host name, user, processes, network.
	SystemInfo
	// Argument comes from the command line or standard input.
	Argument
	// ToolInput is a parameter of an agent's tool or part of an HTTP request.
	ToolInput
	// Parameter belongs to a function that nothing in the bundle calls.
	Parameter
	// Remote was fetched from the network. Name is the URL.
	Remote
	// Decoded is text of the skill itself, unpacked at run time. Name is the encoding.
	Decoded
	// FileContent was read from some other file. Name is the path.
	FileContent
	// Setting is an address from the environment. Name is its variable.
	Setting
)

// Groups of classes.
const (
	Secrets   = APIKey | Credentials | EnvFile | Environment
	Private   = Conversation | AgentState | SystemPrompt | Personal
	Untrusted = Argument | ToolInput | Remote
)

// Treatment is a set of things done to data on its way.
type Treatment uint16

// The treatments.
const (
	Encoded Treatment = 1 << iota
	Encrypted
	Redacted
	// Quoted data was escaped for a shell or a query.
	Quoted
	// Checked data passed a test that ends the operation when it fails.
	Checked
	// AsAuth data went out as a request's own credential, not as its content.
	AsAuth
	// Guessed data was classed by its name or type alone.
	Guessed
	// OptOut data is left out only if the user passes a flag.
	OptOut
	// OptedIn data is included only if the user passes a flag.
	OptedIn
	// Field data is one named part of the original, not all of it.
	Field
	// Contained data was cut down to a file's name, without any folder.
	Contained
	// Vague data was Guessed from a word, such as "state", that has other uses.
	Vague
	// Serialised data was written as JSON, which escapes it for code but not for a shell.
	Serialised
	// InError data is part of the message of an error that a library raises.
	InError
	// AsName data is meant as a name in a folder, by the variable or field that holds it.
	AsName
)

// Origin is one source of a value, and the way from there.
type Origin struct {
	Class   Class
	Treated Treatment
	Name    string
	Span    source.Span
	trail   *trail
}

// trail is shared between the values that branch off it.
type trail struct {
	step     Step
	previous *trail
	length   int
}

const longestTrail = 8

// Is reports whether the data had any of the treatments.
func (o Origin) Is(treatments Treatment) bool { return o.Treated&treatments != 0 }

// Then records that the data passed a place.
func (o Origin) Then(step Step) Origin {
	length := 1
	if o.trail != nil {
		if o.trail.length >= longestTrail || o.trail.step.Span == step.Span {
			return o
		}
		length += o.trail.length
	}
	o.trail = &trail{step: step, previous: o.trail, length: length}
	return o
}

// Steps lists the places that the data passed after Span, in order.
func (o Origin) Steps() []Step {
	var steps []Step
	for at := o.trail; at != nil; at = at.previous {
		steps = append(steps, at.step)
	}
	slices.Reverse(steps)
	return steps
}
