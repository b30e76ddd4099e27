package extract

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
)

var (
	//go:embed words/english.txt
	english string
	//go:embed words/chinese.txt
	chinese string
)

// wordClass is one entry of a word list.
type wordClass struct {
	group, name string
	terms       []string
}

func wordClasses() (classes []wordClass) {
	for line := range strings.Lines(english + chinese) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0 || fields[0] == "#":
		case line[0] == '\t':
			last := &classes[len(classes)-1]
			last.terms = append(last.terms, fields...)
		default:
			classes = append(classes, wordClass{fields[0], strings.TrimSuffix(fields[1], ":"), fields[2:]})
		}
	}
	return classes
}

// term is a node of the lexicon, which is a trie over English words and Chinese characters.
type term struct {
	key uint64
	// entry is nil unless a term ends here.
	*entry
	// initials has a bit for the first byte of each word that can follow.
	initials uint32
}

// trie is a hash table of all nodes, by the words that lead to them. Nearly
// every word of a skill is looked up, and here that touches one cache line.
type trie [1 << 15]term

var root = &term{key: 0xcbf29ce484222325}

// slot returns the node with a key, or the empty place for it.
func (terms *trie) slot(key uint64) *term {
	at := key >> 40 % uint64(len(terms))
	for terms[at].key != key && terms[at].key != 0 {
		at = (at + 1) % uint64(len(terms))
	}
	return &terms[at]
}

func initial(c byte) uint32 { return 1 << (c % 32) }

// keyAfter is FNV-1a, with a space before each word.
func keyAfter[T string | []byte](t *term, word T) uint64 {
	key := (t.key ^ ' ') * 0x100000001b3
	for i := range len(word) {
		key = (key ^ uint64(word[i])) * 0x100000001b3
	}
	return key * 0x9e3779b97f4a7c15
}

// entry is what a term means to the extractors and to the model.
type entry struct {
	sense
	classes []classify.Class
}

func (e *entry) merge(other *entry) {
	e.add(&other.sense)
	for _, class := range other.classes {
		if !slices.Contains(e.classes, class) {
			e.classes = append(e.classes, class)
		}
	}
}

var lexicon = sync.OnceValue(func() *trie {
	terms := &trie{}
	var topics [][]string
	var meanings []entry
	for _, class := range wordClasses() {
		meaning := entry{sense: senses[class.name]}
		if class.group != "plain" {
			meaning.classes = classesNamed(class.name)
		}
		if class.group == "role" {
			meaning.classes[0] |= classify.Grammar
		}
		inflected := map[form]*entry{}
		for _, text := range class.terms {
			for _, spelled := range spellings(class.group, text) {
				if inflected[spelled.form] == nil {
					meaning.forms = spelled.form
					inflected[spelled.form] = new(meaning)
				}
				if class.group == "topic" {
					topics, meanings = append(topics, spelled.parts), append(meanings, entry{senses[class.name], slices.Clip(meaning.classes)})
				} else {
					terms.insert(spelled.parts, inflected[spelled.form])
				}
			}
		}
	}
	for i, parts := range topics {
		terms.inherit(parts, &meanings[i])
	}
	for i, parts := range topics {
		terms.insert(parts, &meanings[i])
	}
	return terms
})

type spelling struct {
	parts []string
	form  form
}

// spellings lists the ways in which a term of a group is written.
func spellings(group, text string) []spelling {
	var parts []string
	for part := range strings.SplitSeq(text, "_") {
		if part[0] >= utf8.RuneSelf {
			parts = append(parts, strings.Split(part, "")...)
		} else {
			parts = append(parts, part)
		}
	}
	all, last := []spelling{{parts: parts}}, len(parts)-1
	if group == "act" || group == "verb-hint" || group == "topic" {
		if all[0].form = uninflected; text[0] < utf8.RuneSelf {
			all[0].form = base
			for inflection, verb := range [...]string{third: withS(parts[0]), gerund: stemOf(parts[0]) + "ing", participle: participleOf(parts[0])} {
				if verb != "" {
					all = append(all, spelling{append([]string{verb}, parts[1:]...), form(inflection)})
				}
			}
		}
	}
	if (group == "thing" || group == "topic") && parts[last][0] < utf8.RuneSelf && !strings.HasSuffix(text, "'s") {
		all = append(all, spelling{parts: append(parts[:last:last], withS(parts[last]))})
	}
	return all
}

func (terms *trie) insert(parts []string, meaning *entry) {
	t := &term{key: root.key}
	for _, part := range parts {
		key := keyAfter(t, part)
		t.initials |= initial(part[0])
		t = terms.slot(key)
		t.key = key
	}
	if t.entry == nil {
		// Most terms are in one class, and share its entry.
		t.entry = meaning
		return
	}
	both := entry{t.sense, slices.Clip(t.classes)}
	both.merge(meaning)
	t.entry = &both
}

// inherit gives a topic's term what its words mean without it, so that the
// longer term takes nothing away: "stay out" still stays.
func (terms *trie) inherit(parts []string, total *entry) {
	for start := 0; start < len(parts); {
		found, end := noEntry, start+1
		for node, i := root, start; i < len(parts) && node.key != 0; i++ {
			if node = terms.slot(keyAfter(node, parts[i])); node.entry != nil {
				found, end = node.entry, i+1
			}
		}
		total.merge(&entry{sense{things: found.things, cues: found.cues}, found.classes})
		if start == 0 {
			total.add(&sense{acts: found.acts, hints: found.hints, forms: found.forms, roles: found.roles & (negation | without)})
		}
		start = end
	}
}
