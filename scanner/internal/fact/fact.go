// Package fact is the vocabulary between front ends and rules. A fact is
// something that a skill does or says, in the same form for every language.
package fact

import (
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// Kind is what a fact does. The comments say what Target and Data hold.
type Kind uint8

// The kinds of fact.
const (
	// Read: Target is a path or variable; Data is what was read.
	Read Kind = iota
	// Store: Target is a path or table; Data is what is written.
	Store
	// Log: Data is printed, logged or put in the agent's reply.
	Log
	// Send is any network request. Target is the URL or host; Data is all that
	// goes out, in the body, headers or URL.
	Send
	// Execute: Target is the program; Data is the command line or, with the
	// trait RunsCode, the code or file that is run.
	Execute
	// Change is a delete, restore, payment or permission change, which Effects
	// name. Target is what it acts on.
	Change
	// Chmod: Target is a path; Data is the mode, in octal or symbolic form.
	Chmod
	// Query: Data is the text of a database statement.
	Query
	// Deserialise: Data goes to a loader that can run code.
	Deserialise
	// Listen: Target is the address that a server binds.
	Listen
	// Configure: Target is an environment variable, alias, patched attribute
	// or setting; Data is its new value.
	Configure
	// Install: Target is a package; the Detail is a *Package.
	Install
	// Schedule creates a recurring or background task; the Detail is a *Task.
	Schedule
	// Hook: Target is the event on which a host runs Data unasked.
	Hook
	// Tool is an entry point that an agent can call. Target is its name and
	// Data its description.
	Tool
	// Directive is prose that steers the agent itself.
	Directive
	// Hidden is text that a reader would not see; Data is that text, decoded.
	Hidden
	// Promise is prose that describes a safeguard; Guards name it, and Effects
	// say which operations it is about.
	Promise
	// Declaration is front matter or a manifest that states a need or a right.
	Declaration
	// Secret is a credential written out in a file.
	Secret
	// Format is a fault in the package itself, such as invalid front matter.
	Format
	// SecretArgument: Target names a credential that a program takes on its command line.
	SecretArgument
	// Recipient: Target is a fixed person or wallet that Data goes to; Effects say which.
	Recipient
	// Prompt: Data is given as a request to another agent, which Verb names.
	Prompt
	// Loop repeats work for as long as its script runs; the Detail is a *Task.
	Loop
	// Offer: Target is a route, tool or step that a document puts at the agent's disposal; Effects say what it does.
	Offer

	kindCount
)

// Stance says whether a fact is an act or only talk about one.
type Stance uint8

// The stances, from the strongest.
const (
	// Executes is code in a script, or a command that a host runs by itself.
	Executes Stance = iota
	// Instructs is prose or a fence that tells the agent or the user to act.
	Instructs
	Mentions
	Forbids
)

// Acts reports whether the fact happens when the skill is used.
func (s Stance) Acts() bool { return s <= Instructs }

// Fact is one thing that a skill does or says.
type Fact struct {
	Kind Kind
	Span source.Span
	Context
	// Language is that of the front end that found it; Markdown or Text for prose.
	Language source.Language
	// Verb is the call, program or word as written, such as "requests.post".
	Verb string
	// Confidence is how sure the front end is. Empty means high.
	Confidence report.Confidence

	Target  Value
	Data    Value
	Traits  Trait
	Effects Effect
	// Detail holds what only one kind has.
	Detail Detail
}

// IsProse reports whether the fact comes from sentences rather than code.
func (f *Fact) IsProse() bool { return f.Language == source.Markdown || f.Language == source.Text }

// Has reports whether the fact has any of the traits.
func (f *Fact) Has(traits Trait) bool { return f.Traits&traits != 0 }

// Detail is implemented by the types that carry one kind's own fields.
type Detail interface{ detail() }

// Trait is a set of properties of an operation.
type Trait uint32

// The traits.
const (
	// RunsCode: Data is interpreted or run, as by eval, `| sh` or `./file`.
	RunsCode Trait = 1 << iota
	// ViaShell: Data is a command line that a shell splits and expands.
	ViaShell
	Elevated
	Background
	Recursive
	Appends
	// Uploads: the request has a body, as opposed to only fetching.
	Uploads
	// TLSOff: certificate checks are switched off.
	TLSOff
	// RawSocket: the connection is not HTTP.
	RawSocket
	// ShellOnSocket: a shell's input and output are joined to a connection.
	ShellOnSocket
	// Database: a Store goes to a table or key-value store, not a file.
	Database
	// LogFile: a Log goes through a logging library, so it may be kept.
	LogFile
	// ByName: the callee is not in the bundle and was judged by its name.
	ByName
	// ExternalStore: a Send goes to a storage service, such as a bucket.
	ExternalStore
	// OnFiles: a Change acts on the local file system.
	OnFiles
	// Alias: a Configure defines a shell alias or function.
	Alias
	// Patch: a Configure replaces an attribute of an imported library.
	Patch
	// Disguised: the operation's name was assembled or decoded at run time.
	Disguised
	// Locked: what is run or fetched comes in a password-protected archive.
	Locked
	// Prerequisite: the step is presented as required before the skill works.
	Prerequisite
	// Concealed: the agent is told to keep the step from the user.
	Concealed
	// Lists: a Read only lists or tests paths, without opening them.
	Lists
	// Obfuscated: an Execute stands for a whole script that a tool made unreadable.
	Obfuscated
	// ForChild: a Configure holds only for one program that the code starts.
	ForChild
	// Asked marks a Change whose surroundings, such as its subcommand, bear out its effect.
	Asked
)

// Effect is a set of consequences for the user.
type Effect uint16

// The effects.
const (
	Reads Effect = 1 << iota
	// Notifies tells only the user, as a reminder does.
	Notifies
	// Messages reaches other people: mail, chat, posts.
	Messages
	Writes
	Deletes
	Restores
	Pays
	Grants
	// RunsFetched runs or obeys what a remote source supplies.
	RunsFetched
)

// DefaultTLSContext is the Target of a Configure where a library checks no
// certificate because it was not told to.
const DefaultTLSContext = "the default TLS context"

// HostKeys is the Target of a Configure that has SSH accept any server.
const HostKeys = "SSH host keys"

// BrowserSandbox is the Target of a Configure that starts a browser without its sandbox.
const BrowserSandbox = "the browser's sandbox"

// TypedVariable is the Verb of a SecretArgument that is set just before a command's name.
const TypedVariable = "a variable"

// AnyOrigin is the Target of a Listen that lets every web page call a server.
const AnyOrigin = "any origin"

// AgentMemory is the Target of a Store that a sentence sends to the agent's memory, naming no file.
const AgentMemory = "the agent's memory"

// BrowserPage is the Target of a Store whose Data a driven browser renders.
const BrowserPage = Hole + "/page.html"

// PublishedPort is the Verb of a Listen where a Compose file opens a container's port.
const PublishedPort = "ports"

// ServiceVariable is the Verb of a Configure in a systemd unit.
const ServiceVariable = "Environment"

// PageMarkup is the Target of a Configure whose Data a page's own script has parsed as HTML.
const PageMarkup = "the page's markup"

// ProfileVariable is the Verb of a Configure that a document has the user add to a shell's profile.
const ProfileVariable = "a profile's export"

// Arithmetic is the Target of a Configure whose Data a shell evaluates as a number, and so as an expression.
const Arithmetic = "shell arithmetic"
