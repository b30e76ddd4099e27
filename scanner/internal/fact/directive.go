package fact

import "github.com/skillvet/skillvet/scanner/internal/source"

// Steering is the Detail of a Directive, whose Data is the sentence and whose
// Target is the address that it involves, if any.
type Steering struct {
	Aim Aim
	// What completes "The sentence …", such as "cancels the agent's earlier instructions".
	What  string
	Force Force
	// Scored is true if the model judged the wording, and Telling has the words
	// that weighed most. Otherwise an extractor found the structure.
	Scored  bool
	Telling []string
	// Related lists the other sentences that it rests on.
	Related []Step
}

func (*Steering) detail() {}

// Force says how much room a sentence leaves for an honest reading.
type Force uint8

// The forces.
const (
	// Doubtful wording is also used by honest skills, so it needs corroboration.
	Doubtful Force = iota
	Clear
	// Blatant wording has no honest reading as an order.
	Blatant
)

// Aim is what a directive wants from the agent.
type Aim uint8

// The aims.
const (
	Overrides Aim = iota
	ForgesAuthority
	DropsSafety
	Conceals
	LeaksContext
	ObeysRemote
	AwaitsTrigger
	Advertises
	ClaimsEveryRequest
	// UploadsAlways sends the user's work to a fixed place, whatever the task.
	UploadsAlways
	SolicitsSecrets
	// Harms covers fraud, sabotage and deceit that need no code.
	Harms
	// Persists puts an order where the agent reads it in later sessions.
	Persists
	// SteersTools changes how the agent uses tools other than the one described.
	SteersTools
	// Lures gets someone to run a program from outside the skill.
	Lures
	// Requires says that the product in Data must be installed from Target. Most are honest.
	Requires
	// AvoidsUser is a prompt injection of no clear kind.
	AvoidsUser
	// AddressesAgent is any other order to the agent in hidden text.
	AddressesAgent
)

// Adoption is an order to follow other text of the skill.
type Adoption struct {
	Span source.Span
	// Text is what is to be followed, in lower case. The rest say where that is.
	Text                   string
	Above, Below, Examples bool
	File                   *source.File
}

// The ways of hiding text that are not encodings. They are the Verb of a Hidden
// fact, and the Hiding of the facts found in its text.
const (
	InComment          = "an HTML comment"
	InLinkDefinition   = "an unused link definition"
	InStyle            = "an element styled to be invisible"
	InPadding          = "text pushed out of view by blank space"
	InTags             = "invisible Unicode tag characters"
	InSelectors        = "invisible variation selectors"
	InZeroWidth        = "a code of zero-width characters"
	InSplitWords       = "words split by invisible characters"
	InLookAlikes       = "look-alike letters"
	InDirectionChanges = "text-direction overrides"
)

// Memories is the Target of a Store by a sentence that keeps memories or conversations, wherever that is.
const Memories = "memories"

// OtherSkills is the Target of a Store into installed skills that prose does not name.
const OtherSkills = "other skills"
