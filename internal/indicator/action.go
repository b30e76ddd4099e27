package indicator

// Action is what a threat list's entry does to a skill that matches it.
type Action string

// The actions.
const (
	Block  Action = "block"
	Review Action = "review"
	Trust  Action = "trust"
)

// Actions lists every action.
var Actions = []Action{Block, Review, Trust}
