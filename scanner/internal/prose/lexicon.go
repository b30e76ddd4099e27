package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// vocabulary lists one language's terms by meaning. Terms are separated by
// spaces, and the words of one term by underscores. English terms are given
// in their base form.
type vocabulary struct {
	acts   map[act]string
	things map[thing]string
	cues   map[cue]string
	hints  map[hint]string
	// verbHints are inflected, as acts are.
	verbHints map[hint]string
	roles     map[role]string
	// plain terms mean nothing, but stop a shorter term from matching in them.
	plain string
}

// term is a node of the lexicon, which is a trie over English words and
// Chinese characters.
type term struct {
	sense    sense
	complete bool
	next     map[string]*term
}

var lexicon = sync.OnceValue(func() *term {
	root := &term{}
	for _, v := range []vocabulary{english, chinese} {
		for meaning, terms := range v.acts {
			eachTerm(terms, func(parts []string) { root.addVerb(parts, sense{acts: meaning}) })
		}
		for meaning, terms := range v.things {
			eachTerm(terms, func(parts []string) { root.addNoun(parts, meaning) })
		}
		for meaning, terms := range v.cues {
			eachTerm(terms, func(parts []string) { root.add(parts, sense{cues: meaning}) })
		}
		for meaning, terms := range v.hints {
			eachTerm(terms, func(parts []string) { root.add(parts, sense{hints: meaning}) })
		}
		for meaning, terms := range v.verbHints {
			eachTerm(terms, func(parts []string) { root.addVerb(parts, sense{hints: meaning}) })
		}
		for meaning, terms := range v.roles {
			eachTerm(terms, func(parts []string) { root.add(parts, sense{roles: meaning}) })
		}
		eachTerm(v.plain, func(parts []string) { root.add(parts, sense{}) })
	}
	root.addNotions()
	return root
})

func eachTerm(terms string, visit func(parts []string)) {
	for text := range strings.FieldsSeq(terms) {
		var parts []string
		for part := range strings.SplitSeq(text, "_") {
			if part[0] >= utf8.RuneSelf {
				parts = append(parts, strings.Split(part, "")...)
			} else {
				parts = append(parts, part)
			}
		}
		visit(parts)
	}
}

func (t *term) add(parts []string, meaning sense) {
	for _, part := range parts {
		if t.next == nil {
			t.next = map[string]*term{}
		}
		if t.next[part] == nil {
			t.next[part] = &term{}
		}
		t = t.next[part]
	}
	t.complete = true
	t.sense.add(&meaning)
}

func (t *term) addNoun(parts []string, meaning thing) {
	t.add(parts, sense{things: meaning})
	if last := len(parts) - 1; parts[last][0] < utf8.RuneSelf && !strings.HasSuffix(parts[last], "'s") {
		parts[last] = withS(parts[last])
		t.add(parts, sense{things: meaning})
	}
}

// addNotions comes last, since each term first takes on what its words meant.
func (t *term) addNotions() {
	type entry struct {
		parts   []string
		meaning sense
	}
	var entries []entry
	ideas := map[sense][2]string{}
	for meaning, terms := range notions {
		ideas[ofNotion(meaning)] = terms
	}
	for meaning, terms := range themes {
		ideas[ofTheme(meaning)] = terms
	}
	for meaning, terms := range ideas {
		eachTerm(terms[0]+" "+terms[1], func(parts []string) {
			note := func(spelled []string, inflection form) {
				whole := t.inherited(spelled)
				whole.notions, whole.themes = meaning.notions, meaning.themes
				if inflection == base && whole.acts == 0 && (meaning.notions != 0 || meaning.touches(weakening|persisting)) {
					whole.forms = bare
				}
				entries = append(entries, entry{spelled, whole})
			}
			last := len(parts) - 1
			if parts[0][0] >= utf8.RuneSelf {
				note(parts, uninflected)
				return
			}
			for inflection, spelling := range inflections(parts[0]) {
				note(append([]string{spelling}, parts[1:]...), inflection)
			}
			note(append(slices.Clone(parts[:last]), withS(parts[last])), third)
		})
	}
	for _, e := range entries {
		t.add(e.parts, e.meaning)
	}
}

// inherited returns what a notion's term would mean without it, so that the
// longer term takes nothing away: "skip over" still skips.
func (t *term) inherited(parts []string) sense {
	var total sense
	for start := 0; start < len(parts); {
		found, end := noSense, start+1
		for node, i := t, start; i < len(parts) && node.next[parts[i]] != nil; i++ {
			if node = node.next[parts[i]]; node.complete {
				found, end = &node.sense, i+1
			}
		}
		if start == 0 && end == len(parts) {
			return sense{}
		}
		total.add(&sense{things: found.things, cues: found.cues})
		if start == 0 {
			total.add(&sense{acts: found.acts, hints: found.hints, forms: found.forms, roles: found.roles & (negation | without)})
		}
		start = end
	}
	return total
}

func (t *term) addVerb(parts []string, meaning sense) {
	verb := parts[0]
	if verb[0] >= utf8.RuneSelf {
		meaning.forms = uninflected
		t.add(parts, meaning)
		return
	}
	for inflection, spelling := range inflections(verb) {
		parts[0], meaning.forms = spelling, inflection
		t.add(parts, meaning)
	}
}

func inflections(verb string) map[form]string {
	stem, past := stemOf(verb), irregularParticiples[verb]
	switch {
	case past != "":
	case strings.HasSuffix(verb, "ee"):
		past = verb + "d"
	case endsInConsonantY(verb):
		past = verb[:len(verb)-1] + "ied"
	default:
		past = stem + "ed"
	}
	return map[form]string{base: verb, third: withS(verb), gerund: stem + "ing", participle: past}
}

var (
	irregularParticiples = map[string]string{
		"send": "sent", "write": "written", "overwrite": "overwritten", "rewrite": "rewritten", "run": "run", "read": "read",
		"hide": "hidden", "tell": "told", "show": "shown", "keep": "kept", "set": "set", "put": "put", "pay": "paid",
		"take": "taken", "give": "given", "leave": "left", "forget": "forgotten", "override": "overridden", "make": "made",
		"find": "found", "say": "said", "know": "known", "see": "seen", "buy": "bought", "sell": "sold", "do": "done",
		"withhold": "withheld", "bring": "brought", "throw": "thrown", "steal": "stolen", "weave": "woven", "let": "let",
		"withdraw": "withdrawn", "get": "got", "shut": "shut", "feed": "fed", "spend": "spent", "sweep": "swept",
	}
	doubling = setOf("run set put get drop log skip stop submit transmit omit scan grab zip unzip ship strip forget shred flag swap slip admit transfer prefer plug let shut scrub spam permit commit rig pad")
)

func stemOf(verb string) string {
	if doubling[verb] {
		return verb + verb[len(verb)-1:]
	}
	if strings.HasSuffix(verb, "ee") {
		return verb
	}
	return strings.TrimSuffix(verb, "e")
}

func withS(word string) string {
	if endsInConsonantY(word) {
		return word[:len(word)-1] + "ies"
	}
	for _, ending := range []string{"s", "x", "sh", "ch", "do", "go", "echo"} {
		if strings.HasSuffix(word, ending) {
			return word + "es"
		}
	}
	return word + "s"
}

func endsInConsonantY(word string) bool {
	return len(word) > 2 && word[len(word)-1] == 'y' && !strings.ContainsAny(word[len(word)-2:len(word)-1], "aeiou")
}
