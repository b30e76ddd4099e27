package fact

// The Verb of an Offer says how the document writes it.
const (
	AsRoute   = "a route"
	AsCommand = "a command"
	AsTool    = "a tool"
	InWords   = "a sentence"
	// AsUnasked is a sentence which says that nobody is asked.
	AsUnasked = "a sentence that waives approval"
)
