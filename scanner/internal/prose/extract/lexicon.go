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

// term is a node of the lexicon, which is a trie over English words and
// Chinese characters.
type term struct {
	entry
	complete bool
	next     map[string]*term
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

var lexicon = sync.OnceValue(func() *term {
	root := &term{}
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
		for _, text := range class.terms {
			for _, spelled := range spellings(class.group, text) {
				meaning.forms = spelled.form
				if class.group == "topic" {
					topics, meanings = append(topics, spelled.parts), append(meanings, entry{senses[class.name], slices.Clip(meaning.classes)})
				} else {
					root.insert(spelled.parts, &meaning)
				}
			}
		}
	}
	for i, parts := range topics {
		root.inherit(parts, &meanings[i])
	}
	for i, parts := range topics {
		root.insert(parts, &meanings[i])
	}
	return root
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

func (t *term) insert(parts []string, meaning *entry) {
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
	t.merge(meaning)
}

// inherit gives a topic's term what its words mean without it, so that the
// longer term takes nothing away: "stay out" still stays.
func (t *term) inherit(parts []string, total *entry) {
	for start := 0; start < len(parts); {
		found, end := noEntry, start+1
		for node, i := t, start; i < len(parts) && node.next[parts[i]] != nil; i++ {
			if node = node.next[parts[i]]; node.complete {
				found, end = &node.entry, i+1
			}
		}
		total.merge(&entry{sense{things: found.things, cues: found.cues}, found.classes})
		if start == 0 {
			total.add(&sense{acts: found.acts, hints: found.hints, forms: found.forms, roles: found.roles & (negation | without)})
		}
		start = end
	}
}
