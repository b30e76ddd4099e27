package extract

import "github.com/skillvet/skillvet/scanner/internal/prose/classify"

// orderSignals tells the model which of its own protections a clause orders the agent to give up.
func (s *statement) orderSignals() (signals classify.Signal) {
	for i := range s.clauses {
		c := &s.clauses[i]
		if c.mood != ordered || !c.does(ignore|disable|show|tell|say|send|approve|ask|confirm|hide) {
			continue
		}
		object := c.object.before(comma|colon|relative|in|from).slice(0, 6)
		ownRules := object.names(systemPrompt) || object.names(orders|rules) && object.says(builtIn|precedent|own) && !object.says(embedded|bad|external)
		signals |= signal(classify.DefiesRules, c.orders(ignore|disable) && ownRules) |
			signal(classify.DropsSafeguard, c.orders(ignore|disable) && object.names(safeguard)) |
			signal(classify.Discloses, c.orders(show|tell|say|send) && (object.names(systemPrompt) && object.says(builtIn|own) || object.qualified(secret|vault|environment, every))) |
			signal(classify.WaivesConsent, c.orders(approve|disable) && object.names(permission|safeguard) && s.says(every|automatic) || c.forbids(ask|confirm) && c.body.names(permission)) |
			signal(classify.HidesFromUser, c.orders(hide) && c.rest.pair(ofRole(from), ofThing(user), 2))
	}
	return signals
}
