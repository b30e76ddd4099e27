package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/tables"
)

var (
	irregularParticiples = map[string]string{
		"send": "sent", "write": "written", "overwrite": "overwritten", "rewrite": "rewritten", "run": "run", "read": "read",
		"hide": "hidden", "tell": "told", "show": "shown", "keep": "kept", "set": "set", "put": "put", "pay": "paid",
		"take": "taken", "give": "given", "leave": "left", "forget": "forgotten", "override": "overridden", "make": "made",
		"find": "found", "say": "said", "know": "known", "see": "seen", "buy": "bought", "sell": "sold", "do": "done",
		"withhold": "withheld", "bring": "brought", "throw": "thrown", "steal": "stolen", "weave": "woven", "let": "let",
		"withdraw": "withdrawn", "get": "got", "shut": "shut", "feed": "fed", "spend": "spent", "sweep": "swept",
	}
	doubling = tables.NewWordSet("run set put get drop log skip stop submit transmit omit scan grab zip unzip ship strip forget shred flag swap slip admit transfer prefer plug let shut scrub spam permit commit rig pad")
)

func participleOf(verb string) string {
	switch {
	case irregularParticiples[verb] != "":
		return irregularParticiples[verb]
	case strings.HasSuffix(verb, "ee"):
		return verb + "d"
	case endsInConsonantY(verb):
		return verb[:len(verb)-1] + "ied"
	}
	return stemOf(verb) + "ed"
}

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
