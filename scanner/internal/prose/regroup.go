package prose

import "strings"

var (
	conditionSense = &sense{roles: condition}
	particles      = setOf("out up off aside along over away")
)

// regroup gives words the meaning that only their order shows.
func (w words) regroup() {
	if len(w) > 3 && w[0].is(modal|be) && (strings.EqualFold(w[0].text, "should") || strings.EqualFold(w[0].text, "were")) && w.has(comma) {
		// "Should the user ask, …"
		w[0].sense = conditionSense
	}
	for i := 2; i < len(w); i++ {
		if len(w[i].text) > len("out of") || w[i].cited {
			continue
		}
		particle, _, _ := strings.Cut(w[i].text, " ")
		if particles[particle] && (i+1 == len(w) || w[i].is(from) || w[i+1].is(comma|colon|and|condition|timing|to|in|from|with)) {
			w.slice(i-6, i).lastPart().joinParticle(particle)
		}
	}
}

// joinParticle reads "leave the step out" as "leave out the step".
func (w words) joinParticle(particle string) {
	for i := len(w) - 2; i >= 0; i-- {
		if verb := lexicon().next[strings.ToLower(w[i].text)]; verb != nil && !w[i].cited && w[i+1].is(determiner|pronoun) {
			if whole := verb.next[particle]; whole != nil && whole.sense.acts != 0 {
				w[i].sense = &whole.sense
				return
			}
		}
	}
}
